import time

import pytest

from cleargraph import InvalidRequest, Refused
from cleargraph.graph.log import Entry
from cleargraph.graph.pages import pack, unpack
from cleargraph_loaders.kinds.item import Version
from tests.items import concept
from tests.sync.checks import assert_in_step, label, one, set_label
from tests.sync.test_deletes import many


def test_the_log_says_what_changed_when_and_from_where(tree, make_tree, cypher):
    other = make_tree(name="laptop", shared=True)
    other.sync()
    other.edit("p1", label="Theirs").remove("l-1").sync()
    set_label(cypher, "p1", "Raw")
    tree.workspace.query("MATCH (n {id: 'p2'}) SET n.label = 'Mine'", write=True)

    log = tree.workspace.history.log()
    assert [[(c.id, c.action) for c in entry.changes] for entry in log[:3]] == [
        [("p2", "changed")],
        [("p1", "changed")],
        [("p1", "changed"), ("l-1", "deleted")],
    ]
    assert ("tree0" in log[0].author, log[1].author, "laptop" in log[2].author) == (True, "another Cypher client", True)
    assert str(tree.root.parent) not in log[0].author
    assert log[0].at >= log[3].at
    of_one = tree.json("log", "p1", "-n", "2")
    assert [entry["changes"][0]["differences"][0]["after"] for entry in of_one] == ["Raw", "Theirs"]
    assert '+ /label: "Raw"' in tree.cli("log", "p1").stdout


@pytest.mark.parametrize("side", ["file", "graph"])
@pytest.mark.parametrize("wiped", [False, True])
def test_whatever_is_overwritten_or_deleted_on_either_side_can_be_restored(tree, cypher, side, wiped):
    files = tree.files()
    if side == "file":
        tree.edit("p1", label="Mistake").remove("pump")
    else:
        cypher("MATCH (p {id: 'p1'}), (c {id: 'pump'}) SET p.label = 'Mistake' DETACH DELETE c")
    tree.sync()
    if wiped:
        cypher("MATCH (n) DETACH DELETE n")
    assert [tree.cli("restore", id).exit_code for id in ("p1", "pump")] == [0, 0]
    assert tree.files() == files
    assert_in_step(tree, cypher)


def test_older_versions_are_listed_and_a_restore_can_itself_be_undone(tree, cypher):
    for text in ("Second", "Third"):
        tree.edit("p1", label=text).sync()
    assert [v["differences"][0]["after"] for v in tree.json("restore", "p1", "--list")] == ["Second", "P1"]
    tree.cli("restore", "p1", "--version", "2")
    assert label(cypher, "p1") == "P1"
    tree.workspace.history.restore("p1")
    assert label(cypher, "p1") == "Third"
    for id, version in (("p1", 9), ("p2", 1)):
        with pytest.raises(InvalidRequest):
            tree.workspace.history.restore(id, version=version)


def test_restoring_a_broken_file_gives_its_last_good_version(tree):
    files = tree.files()
    assert tree.write({tree.path("p1"): "{"}).workspace.history.restore("p1").ok
    assert tree.files() == files


def test_restoring_one_of_many_held_deletes(make_tree, cypher):
    tree = make_tree(many())
    tree.sync()
    cypher("MATCH (e:Entity) DETACH DELETE e")
    assert len(tree.workspace.history.restore("e3").held) == 29
    assert label(cypher, "e3") == "E3"


def test_another_workspace_can_undo_a_whole_sync_and_later_changes_stay(tree, make_tree, cypher):
    files = tree.files()
    tree.edit("p1", label="Mistake").remove("v1", "f-1").write(concept("tank")).sync()
    (entry,) = tree.workspace.history.log(limit=1)
    tree.edit("p1", note="Later").sync()
    other = make_tree(shared=True)
    assert other.cli("restore", "--sync", str(entry.sync)).exit_code == 0
    tree.sync()
    assert (tree.read("p1")["label"], tree.read("p1")["note"]) == ("P1", "Later")
    assert tree.edit("p1", note=...).files() == files


@pytest.mark.parametrize("id", ["p1", "tank"])
def test_an_undo_never_overwrites_a_later_change(tree, id):
    tree.edit("p1", label="Mistake").edit("p2", label="Mistake").write(concept("tank")).sync()
    (entry,) = tree.workspace.history.log(limit=1)
    files = tree.edit(id, label="Later").files()
    with pytest.raises(Refused, match=f"{id} has changed again"):
        tree.workspace.history.undo(entry.sync)
    assert tree.files() == files
    tree.workspace.history.undo(entry.sync, id=id)
    tree.workspace.history.undo(entry.sync)
    assert (tree.read("p1")["label"], tree.read("p2")["label"], len(tree.files())) == ("P1", "P2", 14)


def test_a_sync_of_several_batches_is_one_entry_and_its_undo_asks_before_many_deletes(make_tree, monkeypatch):
    monkeypatch.setattr("cleargraph.sync.round.BATCH", 12)
    tree = make_tree(many())
    tree.sync()
    (entry,) = tree.workspace.history.log()
    with pytest.raises(Refused, match="31 items"):
        tree.workspace.history.undo(entry.sync)
    assert tree.workspace.history.undo(entry.sync, allow_deletes=True).ok
    assert tree.files() == {}


def test_history_is_bounded(tree, cypher, monkeypatch):
    for number in range(30):
        tree.edit("p1", label=f"Edit {number}").sync()
    assert one(cypher, "MATCH (n:_Log) RETURN count(n)") == 1
    later = time.time() + 31 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    tree.edit("p1", label="A month on").sync()
    assert (len(tree.workspace.history.log()), len(tree.workspace.history.versions("p1"))) == (1, 1)


@pytest.mark.parametrize("path", ["../escape.json", "models/run.json", "ontology/entities/../../../escape.json"])
def test_a_forged_log_cannot_make_a_restore_write_elsewhere(tree, cypher, path):
    tree.remove("v1").sync()
    entries = unpack(one(cypher, "MATCH (p:_Log) RETURN p._data"), list[Entry])
    entries[-1].changes[0].before = Version(path, b"{}")
    cypher("MATCH (p:_Log) SET p._data = $data", data=pack(entries))
    before = sorted(tree.root.rglob("*"))
    with pytest.raises(Refused, match="can be stored"):
        tree.workspace.history.undo(entries[-1].sync)
    assert sorted(tree.root.rglob("*")) == before
