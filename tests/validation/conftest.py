import pytest

from tests.items import plant


@pytest.fixture
def tree(make_tree):
    """`plant()`, which has no findings. The first validation carries it into the graph."""
    return make_tree(plant())
