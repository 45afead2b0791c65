import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cleargraph.sync.plan import Sides, plan
from cleargraph_loaders.kinds.catalogue import load_as
from cleargraph_loaders.kinds.item import Version
from tests.loaders.documents import versions

KEY = "entity:xx"


def version(folder="", indent=None, **keys):
    return Version(f"ontology/entities/{folder}xx.json", json.dumps({"type": "aa"} | keys, indent=indent).encode())


def outcome(sides, take=None):
    """The file and the graph once the plan is carried out, or None for a conflict."""
    made = plan({KEY: sides}, {KEY: take} if take else {})
    if made.conflicts:
        assert not (made.to_files or made.to_graph or made.bases)
        return None
    assert made.bases == {KEY: sides.file}
    file = made.to_files[KEY].after if made.to_files else sides.file
    graph = made.to_graph[KEY].after if made.to_graph else sides.graph
    return file, graph


A, B, C = (version(label=label) for label in "abc")


@pytest.mark.parametrize(
    ("sides", "both"),
    [
        (Sides(None, A, None), A),
        (Sides(None, None, A), A),
        (Sides(A, B, A), B),
        (Sides(A, A, B), B),
        (Sides(A, B, B), B),
        (Sides(A, None, A), None),
        (Sides(A, A, None), None),
        (Sides(A, None, None), None),
        (Sides(A, None, B), B),
        (Sides(A, B, None), B),
        (Sides(None, version(indent=4, label="a"), A), version(indent=4, label="a")),
        (Sides(None, A, None, deleted_once=True), A),
    ],
)
def test_both_sides_end_with(sides, both):
    assert outcome(sides) == (both, both)


@pytest.mark.parametrize(
    "sides",
    [
        Sides(A, B, C),
        Sides(None, A, B),
        Sides(None, A, version("up/", label="a")),
        Sides(None, None, A, deleted_once=True),
    ],
)
def test_conflicts_and_the_two_ways_out(sides):
    assert outcome(sides) is None
    assert outcome(sides, "file") == (sides.file, sides.file)
    assert outcome(sides, "graph") == (sides.graph, sides.graph)


@st.composite
def related(draw):
    """A base, and two sides that each take some keys, or their place, from another version."""
    base = draw(versions("ontology/entities"))

    def edited():
        other = draw(versions("ontology/entities"))
        old, new = json.loads(base.data), json.loads(other.data)
        keys = draw(st.sets(st.sampled_from(sorted(old | new)), max_size=3))
        document = {key: value for key, value in old.items() if key not in keys} | {
            k: new[k] for k in keys & new.keys()
        }
        path = other.path if draw(st.integers(0, 3)) == 0 else base.path
        return Version(path, json.dumps(document).encode()) if draw(st.integers(0, 9)) else None

    return Sides(base if draw(st.integers(0, 9)) else None, edited(), edited())


def leaves(value, steps=()):
    """Each scalar with the keys that lead to it, wherever it stands in a list."""
    if isinstance(value, dict):
        return {leaf for key, child in value.items() for leaf in leaves(child, (*steps, key))}
    if isinstance(value, list):
        return {leaf for child in value for leaf in leaves(child, steps)}
    return {(steps, isinstance(value, bool), value)}


def content(version):
    return leaves(json.loads(version.data)) if version else set()


@settings(max_examples=250)
@given(related())
def test_a_plan_converges_loses_nothing_and_invents_nothing(sides):
    if (result := outcome(sides)) is None:
        assert all(len(set(outcome(sides, side))) == 1 for side in ("file", "graph"))
        return
    file, graph = result
    assert file == graph
    assert file is None or load_as(KEY, file)
    assert (content(sides.file) | content(sides.graph)) - content(sides.base) <= content(file)
    assert content(file) <= content(sides.file) | content(sides.graph)
    # A crash before the file is written leaves the scanned file as the base.
    assert outcome(Sides(sides.file, sides.file, graph)) == (graph, graph)
    again = plan({KEY: Sides(file, file, graph)}, {})
    assert not (again.to_files or again.to_graph or again.conflicts)


@settings(max_examples=150)
@given(related())
def test_neither_side_is_favoured(sides):
    one, other = outcome(sides), outcome(Sides(sides.base, sides.graph, sides.file))
    assert (one is None) == (other is None)
    assert one is None or content(one[0]) == content(other[0])
