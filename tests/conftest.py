"""One real Neo4j serves the whole suite, and is wiped before each test that uses it."""

import os
import signal

import neo4j
import pytest
from hypothesis import HealthCheck, settings

from tests.items import plant
from tests.servers import running_server
from tests.trees import Tree

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("random", settings.get_profile("seeded"), derandomize=False)
settings.load_profile(os.environ.get("CLEARGRAPH_TEST_PROFILE", "seeded"))

# A run in the background inherits an ignored SIGINT, and would pass that on to the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

_KEPT_VARIABLES = ("CLEARGRAPH_CACHE", "CLEARGRAPH_MIRROR", "CLEARGRAPH_TEST_")


@pytest.fixture(autouse=True)
def _own_environment(monkeypatch, tmp_path):
    """No test reaches the graphs or the state of whoever runs the suite."""
    for name in list(os.environ):
        if name.startswith("CLEARGRAPH_") and not name.startswith(_KEPT_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("CLEARGRAPH_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def address(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest.fixture(scope="session")
def driver(address):
    auth = (address.user, address.password)
    with neo4j.GraphDatabase.driver(address.uri, auth=auth, notifications_min_severity="OFF") as driver:
        yield driver


@pytest.fixture
def cypher(driver, address):
    """Another Cypher client, on an empty database. It returns rows as dicts."""

    def run(statement, /, **parameters):
        result = driver.execute_query(statement, parameters, database_=address.database, bookmark_manager_=None)
        return [record.data() for record in result.records]

    run("MATCH (n) DETACH DELETE n")
    return run


@pytest.fixture
def make_tree(cypher, address, tmp_path):
    """Makes workspaces on the suite's server. They treat it as their private graph unless `shared`."""
    trees = []

    def make(files=None, name=None, shared=False):
        environment = {
            "CLEARGRAPH_HOME": str(tmp_path / "home"),
            "CLEARGRAPH_URI": address.uri,
            "CLEARGRAPH_USER": address.user,
            "CLEARGRAPH_PASSWORD": address.password,
            "CLEARGRAPH_DATABASE": address.database or "",
            "CLEARGRAPH_PRIVATE": "" if shared else "1",
        }
        trees.append(Tree(tmp_path / (name or f"tree{len(trees)}"), environment).write(files or {}))
        return trees[-1]

    yield make
    for tree in trees:
        tree.workspace.close()


@pytest.fixture
def tree(make_tree):
    """`plant()`, synced with a private graph."""
    tree = make_tree(plant())
    assert tree.sync().ok
    return tree
