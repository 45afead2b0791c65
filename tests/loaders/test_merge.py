import json
from itertools import pairwise

import pytest

from cleargraph_loaders.changes.merge import merge
from cleargraph_loaders.changes.place import LONGEST_FOLDER, place
from cleargraph_loaders.kinds.item import Version
from tests.items import edge

POWER, FEEDS = edge("power", value=5), edge("feeds", "v1")
OTHER = {"kind": "url", "ref": "https://example.org"}


def entity(keys, folder=""):
    return Version(f"ontology/entities/{folder}p1.json", json.dumps({"type": "pump"} | keys).encode())


def lists(key, *sides):
    return [{} if side is None else {key: list(side)} for side in sides]


@pytest.mark.parametrize(
    ("base", "file", "graph", "merged"),
    [
        ({}, {"label": "a"}, {"note": "b"}, {"label": "a", "note": "b"}),
        ({"label": "a"}, {"label": "b"}, {"label": "b"}, {"label": "b"}),
        ({"label": "a"}, {}, {"label": "b"}, {"label": "b"}),
        ({"label": "a"}, {}, {"label": "a", "note": "n"}, {"note": "n"}),
        ({}, {"properties": {"a": 1}}, {"properties": {"b": 2}}, {"properties": {"a": 1, "b": 2}}),
        ({"properties": {"a": 1}}, {}, {"properties": {"a": 1, "b": 2}}, {"properties": {"b": 2}}),
        lists("aliases", "a", "ab", "ac", "abc"),
        lists("aliases", None, "b", "c", "bc"),
        lists("aliases", "ab", "b", "abc", "bc"),
        lists("aliases", "a", "ab", "ab", "ab"),
        lists("aliases", "a", None, "ab", "b"),
        lists("aliases", "ab", "abc", "ba", "bac"),
        lists("aliases", "aa", "a", "aab", "ab"),
        lists("relations", [POWER], [POWER, FEEDS], [POWER | {"value": 6}], [POWER | {"value": 6}, FEEDS]),
        lists("relations", [FEEDS], [], [FEEDS | {"evidence": OTHER}], [FEEDS | {"evidence": OTHER}]),
        lists(
            "relations",
            [POWER],
            [POWER | {"value": 6}],
            [POWER | {"evidence": OTHER}],
            [POWER | {"value": 6, "evidence": OTHER}],
        ),
    ],
)
def test_changes_to_different_things_merge(base, file, graph, merged):
    version, clashes = merge(entity(base), entity(file), entity(graph))
    assert (json.loads(version.data), clashes) == ({"type": "pump"} | merged, [])


@pytest.mark.parametrize(
    ("sides", "pointer"),
    [
        ([{"label": "a"}, {"label": "b"}, {"label": "c"}], "/label"),
        ([{}, {"label": "b"}, {"label": "c"}], "/label"),
        ([{"properties": {"n": n}} for n in (1, 2, True)], "/properties/n"),
        ([{"properties": {"v": [1, n, 3]}} for n in (2, 5, 7)], "/properties/v"),
        ([{"relations": [POWER | {"value": n}]} for n in (5, 6, 7)], "/relations/0/value"),
        ([{"relations": [POWER | {"value": v}]} for v in (["a"], ["a", "b"], ["a", "c"])], "/relations/0/value"),
    ],
)
def test_changes_to_the_same_thing_clash_and_either_side_can_be_preferred(sides, pointer):
    base, file, graph = map(entity, sides)
    assert [clash.pointer for clash in merge(base, file, graph).clashes] == [pointer]
    assert (merge(base, file, graph, "file").version, merge(base, file, graph, "graph").version) == (file, graph)


def test_changes_that_are_invalid_together_clash():
    def concept(**keys):
        return Version("ontology/concepts/flow.json", json.dumps(keys).encode())

    version, clashes = merge(concept(unit="L"), concept(), concept(unit="L", kind="measure"))
    assert (version, [clash.pointer for clash in clashes]) == (None, [""])


@pytest.mark.parametrize(
    ("base", "file", "graph", "merged"),
    [
        ("a/", "b/", "a/", "b/"),
        ("a/", "a/", "", ""),
        ("a/", "x/a/", "b/", "b/"),
        ("a/", "b/", "x/a/", "b/"),
        ("a/", "b/", "c/", None),
    ],
)
def test_a_move_merges_with_an_edit_but_not_with_another_move(base, file, graph, merged):
    version, clashes = merge(entity({}, base), entity({"label": "L"}, file), entity({"note": "N"}, graph))
    assert bool(clashes) == (merged is None)
    assert version == entity({"label": "L", "note": "N"}, file if merged is None else merged)


def placed(paths, parents=None, ids=None):
    def keyed(mapping):
        return {f"concept:{id}": value for id, value in (mapping or {}).items()}

    given = keyed({path.rpartition("/")[2]: f"ontology/concepts/{path}.json" for path in paths})
    return {path[18:-5] for path in (given | place(given, keyed(parents), keyed(ids))).values()}


def test_a_folder_travels_with_its_item():
    paths = ["a", "a/b", "a/b/c", "a/b/ghost/d", "z", "elsewhere/b/e"]
    assert placed(paths, parents={"b": "z"}) == {"a", "z", "z/b", "z/b/c", "z/b/ghost/d", "elsewhere/b/e"}
    assert placed(paths, ids={"b": "n"}) == {"a", "z", "a/n", "a/n/c", "a/n/ghost/d", "elsewhere/n/e"}


def test_a_cycle_can_be_written_down():
    parents = {path.split("/")[-1]: path.split("/")[-2] for path in placed(["a", "a/b"], parents={"a": "b"})}
    assert parents == {"a": "b", "b": "a"}


def test_a_long_chain_keeps_its_parents_and_stays_short():
    names = [f"concept_{n:04}" for n in range(2000)]
    chain = dict(pairwise(names))
    paths = placed(names, parents=chain)
    assert {path.split("/")[-1]: path.split("/")[-2] for path in paths if "/" in path} == chain
    assert max(map(len, paths)) < LONGEST_FOLDER
