import os
import shutil
import time

import pytest

from cleargraph import Refused, Unavailable
from cleargraph.sync.guards import too_many
from tests.items import concept, entity
from tests.sync.checks import NOTHING, assert_in_step, counts, label, one, set_label

ENTITIES = "MATCH (e:Entity) RETURN count(e)"


def many(count=30):
    return concept("pump") | {path: d for n in range(count) for path, d in entity(f"e{n}", "pump").items()}


@pytest.mark.parametrize(
    ("deletes", "items", "stopped"),
    [(10, 10, False), (11, 54, True), (11, 55, False), (500, 10**6, False), (501, 10**6, True)],
)
def test_the_limits(deletes, items, stopped):
    assert too_many(deletes, items) == stopped


@pytest.mark.parametrize(
    ("way_out", "left"), [(["sync", "--allow-deletes"], 0), (["resolve", "--deletes", "--take", "file"], 30)]
)
def test_many_deletes_in_the_graph_are_held_and_both_ways_out_work(make_tree, cypher, way_out, left):
    tree = make_tree(many())
    tree.sync()
    cypher("MATCH (e:Entity) DETACH DELETE e")
    set_label(cypher, "pump", "Graph")
    held = tree.cli("sync")
    assert (held.exit_code, len(tree.files()), tree.read("pump")["label"]) == (1, 31, "Graph")
    assert f"`cleargraph {' '.join(way_out)}`" in held.stdout
    assert tree.cli(*way_out).exit_code == 0
    assert (len(tree.files()) - 1, one(cypher, ENTITIES)) == (left, left)
    assert_in_step(tree, cypher)


def test_a_write_that_deletes_many_is_rolled_back_unless_allowed(make_tree, cypher):
    tree = make_tree(many())
    with pytest.raises(Refused, match="--allow-deletes"):
        tree.workspace.query("MATCH (e:Entity) DETACH DELETE e", write=True)
    assert one(cypher, ENTITIES) == 30
    tree.workspace.query("MATCH (e:Entity) DETACH DELETE e", write=True, allow_deletes=True)
    assert len(tree.files()) == 1


def test_deletes_add_up_within_ten_minutes_and_then_stay_held(make_tree, cypher, monkeypatch):
    tree = make_tree(many(), shared=True)
    tree.sync()
    assert counts(tree.remove(*(f"e{n}" for n in range(9))).sync()) == (9, 0, [], [])
    assert len(tree.remove(*(f"e{n}" for n in range(9, 18))).sync().held) == 9
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    result = tree.remove("e29").sync()
    assert (result.to_graph, len(result.held), one(cypher, ENTITIES)) == (1, 9, 20)
    assert counts(tree.workspace.resolve(None, take="graph")) == (0, 9, [], [])


def test_a_private_graph_follows_the_files_without_a_stop(make_tree, cypher):
    tree = make_tree(many())
    tree.sync()
    shutil.rmtree(tree.clear / "ontology/entities")
    assert list(tree.workspace.query("MATCH (e:Entity) RETURN count(e) AS n")) == [{"n": 0}]
    tree.workspace.history.restore("e7")
    assert label(cypher, "e7") == "E7"


def test_a_missing_or_empty_tree_deletes_no_node(tree, cypher):
    files = tree.files()
    shutil.rmtree(tree.clear)
    with pytest.raises(Unavailable, match="Nothing was deleted"):
        tree.sync()
    tree.clear.mkdir()
    assert len(tree.sync().held) == 14
    with pytest.raises(Refused, match="Every file"):
        tree.workspace.query("RETURN 1")
    assert one(cypher, ENTITIES) == 4
    assert tree.cli("resolve", "--all", "--take", "graph").exit_code == 0
    assert tree.files() == files


def test_an_unreadable_folder_is_not_deleted(tree, cypher, monkeypatch):
    listing, denied = os.scandir, (tree.clear / "ontology/entities/works").stat()

    # Stands in for a folder without permissions, which would not stop root.
    def refuse(place):
        if os.path.samestat(os.stat(place), denied):
            raise PermissionError(13, "Permission denied")
        return listing(place)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        (held,) = tree.sync().held
    assert (held.path, "Permission denied" in held.reason) == ("clear/ontology/entities/works", True)
    assert (one(cypher, ENTITIES), counts(tree.sync())) == (4, NOTHING)


def test_an_identical_file_that_comes_back_is_synced_again(tree, cypher):
    files = tree.files()
    tree.remove("p1").sync()
    assert label(cypher, "p1") is None
    assert counts(tree.write(files).sync()) == (1, 0, [], [])
    assert_in_step(tree, cypher)


def test_a_wiped_graph_is_filled_again_and_no_file_changes(tree, cypher):
    files = tree.files()
    cypher("MATCH (n) DETACH DELETE n")
    assert (counts(tree.sync()), tree.files()) == ((14, 0, [], []), files)


@pytest.mark.parametrize(
    "damage",
    [
        "MATCH (n) WHERE NOT (n)--() DELETE n",
        "MATCH (n:_Head) DELETE n",
        "MATCH (n:_Records) DELETE n",
        "MATCH (n:_Records) SET n._data = 'x'",
        "MATCH (n:_Head) SET n = {}",
        "MATCH (n:_Head) SET n._held = 1",
    ],
)
def test_a_graph_that_lost_its_bookkeeping_is_adopted(tree, cypher, damage):
    files = tree.files()
    cypher(damage)
    set_label(cypher, "p1", "Graph")
    assert (counts(tree.sync()), tree.files()) == ((0, 0, ["p1"], []), files)
    tree.workspace.resolve("p1", take="graph")
    assert_in_step(tree, cypher)


def test_an_older_copy_of_the_graph_overwrites_and_revives_nothing(make_tree, tree, cypher):
    older = tree.files()
    tree.edit("p1", label="Newer").remove("l-1").write(concept("tank")).sync()
    files = tree.remove("n-1").files()
    cypher("MATCH (n) DETACH DELETE n")
    make_tree(older).sync()
    for to_graph in (1, 0):
        assert (counts(tree.sync()), tree.files()) == ((to_graph, 0, ["p1", "l-1", "n-1"], []), files)
    assert tree.workspace.resolve(None, take="file").ok
    assert tree.files() == files
    assert_in_step(tree, cypher)


def test_lost_state_overwrites_nothing(tree, cypher):
    shutil.rmtree(tree.settings.home)
    tree.edit("p1", label="File")
    assert counts(tree.sync()) == (0, 0, ["p1"], [])
    assert label(cypher, "p1") == "P1"


def test_damaged_state_gets_a_way_out(tree):
    (path,) = tree.settings.home.rglob("base-*.sqlite")
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(Unavailable, match="Move it aside"):
        tree.sync()
    path.unlink()
    assert counts(tree.sync()) == NOTHING
