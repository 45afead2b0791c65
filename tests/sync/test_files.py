"""Files as editors, git and operating systems really leave them."""

import errno
import os
import sys
import unicodedata
from pathlib import Path

import pytest

from cleargraph import Unavailable, Workspace
from cleargraph.graph.pages import pack, unpack
from cleargraph.graph.records import Record
from cleargraph.sync import apply
from cleargraph_loaders.kinds.item import Version
from cleargraph_loaders.tree import atomic
from cleargraph_loaders.tree.layout import FOLDERS
from cleargraph_loaders.tree.scan import scan
from tests.items import concept, entity, fact, relation
from tests.sync.checks import NOTHING, assert_in_step, counts, label, one, set_label

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links, modes and open files")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that keeps names apart")


@pytest.mark.parametrize("text", ["", '{"label": "Ha', "<<<<<<< HEAD\n{}\n=======\n{}\n>>>>>>> x\n", '{"type": 5}'])
def test_an_unreadable_file_is_not_deleted_or_overwritten_and_the_others_sync(tree, cypher, text):
    path, good = tree.path("p1"), tree.read("p1")
    tree.write({path: text}).edit("p2", label="Other")
    cypher("MATCH (n {id: 'p1'}) SET n.note = 'Graph'")
    result = tree.cli("sync")
    assert (result.exit_code, f"clear/{path}" in result.stdout) == (1, True)
    assert (label(cypher, "p1"), label(cypher, "p2"), tree.files()[path]) == ("P1", "Other", text.encode())
    assert f"clear/{path} is held" in tree.cli("query", "RETURN 1").stderr
    assert tree.write({path: good | {"label": "Mended"}}).sync().ok
    assert (tree.read("p1")["note"], label(cypher, "p1")) == ("Graph", "Mended")


def test_the_graphs_version_can_replace_an_unreadable_file(tree, cypher):
    files = tree.files()
    tree.write({tree.path("f-1"): "{oops"})
    assert tree.workspace.resolve("f-1", take="graph").ok
    assert tree.files() == files
    assert_in_step(tree, cypher)
    tree.workspace.history.restore("f-1")
    assert tree.files()[tree.path("f-1")] == b"{oops"


def test_a_file_that_is_moved_and_broken_at_once_is_not_deleted(tree, cypher):
    tree.remove("p1").write({"ontology/entities/p1.json": "{"})
    assert (counts(tree.sync()), label(cypher, "p1")) == ((0, 0, [], ["p1"]), "P1")


def test_editors_and_systems_leftovers_are_ignored_and_left(tree):
    names = [".p1.json.swp", "p1.json~", ".DS_Store", "._p1.json", "#p1.json#", "4913", "p1.json.orig", "notes.md"]
    others = ["models/m.json", "reports/报告.html", "ontology/SCHEMA.json", "knowledge/facts/INDEX.md", "goals/g-1.md"]
    files = tree.write(dict.fromkeys([*(f"ontology/entities/{name}" for name in names), *others], "{")).files()
    assert (counts(tree.sync()), tree.files()) == (NOTHING, files)
    assert not [finding for finding in tree.workspace.validate().findings if finding.code.startswith("file_")]


def test_what_looks_like_an_item_is_never_skipped_silently(tree):
    paths = ["knowledge/facts/old/f.json", "ontology/concept/a.json", "ontology/concepts/b.JSON", "ontology/c.json"]
    findings = tree.write(dict.fromkeys(paths, "{}")).workspace.validate().findings
    assert len([finding for finding in findings if finding.code == "file_skipped"]) == 4


@posix
def test_stamps_spare_reading_and_still_catch_an_edit_of_the_same_size_and_time(tree, cypher, monkeypatch):
    monkeypatch.setattr("cleargraph_loaders.tree.scan.SETTLING_NANOSECONDS", 0)
    tree.sync()
    with monkeypatch.context() as patch:
        patch.setattr("cleargraph.sync.survey.read", None)
        assert counts(tree.sync()) == NOTHING
    path = tree.clear / tree.path("p1")
    old = path.stat()
    tree.edit("p1", label="Q1")
    os.utime(path, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert (path.stat().st_size, tree.sync().to_graph, label(cypher, "p1")) == (old.st_size, 1, "Q1")


def test_a_young_file_is_read_again_whatever_its_stamp(tree, cypher, monkeypatch):
    monkeypatch.setattr("cleargraph_loaders.tree.scan.hash", lambda _: 1, raising=False)
    monkeypatch.setattr("cleargraph_loaders.tree.scan.SETTLING_NANOSECONDS", 10**12)
    tree.sync()
    assert tree.edit("p1", label="Q1").sync().to_graph == 1


def test_a_second_sync_touches_no_file(tree, cypher):
    set_label(cypher, "p1", "Graph")
    tree.sync()
    times = {path: path.stat().st_mtime_ns for path in tree.clear.rglob("*")}
    tree.sync(full=True)
    assert {path: path.stat().st_mtime_ns for path in tree.clear.rglob("*")} == times


def test_of_two_files_with_one_id_the_first_counts_and_neither_is_written(tree, cypher):
    tree.write(entity("v1", "valve", parents="works", label="Copy") | relation("pump", "site"))
    set_label(cypher, "v1", "Graph")
    files, result = tree.files(), tree.sync()
    assert {held.path for held in result.held} >= {
        "clear/ontology/entities/works/v1.json",
        "clear/ontology/relations/pump.json",
    }
    assert tree.files() == files
    assert tree.write({"ontology/entities/works/v1.json": None, "ontology/relations/pump.json": None}).sync().ok
    assert tree.read("v1")["label"] == "Graph"


def test_a_facts_id_is_the_one_inside_its_file(tree, cypher):
    tree.write({"knowledge/facts/f-1.json": fact("f-other")["knowledge/facts/f-other.json"]}).sync()
    assert one(cypher, "MATCH (f:Fact) RETURN collect(f.id)") == ["f-other"]
    assert_in_step(tree, cypher)


@linux
def test_names_that_differ_in_case_or_form_do_not_collide(make_tree, cypher):
    composed, decomposed = (unicodedata.normalize(form, "é") for form in ("NFC", "NFD"))
    files = (
        entity("A", "con") | entity("a", "con") | concept("con") | concept("aa", composed) | concept("bb", decomposed)
    )
    first, second = make_tree(files, shared=True), make_tree(shared=True)
    first.write({f"ontology/entities/{composed}.json": "{}", "ontology/concepts/\udcff/cc.json": "{}"})
    assert (first.cli("sync").exit_code, len(first.json("sync")["held"]), second.sync().to_files) == (1, 2, 5)
    assert second.files() == {path: data for path, data in first.files().items() if path in files}
    assert "id_case_clash" in [finding.code for finding in second.workspace.validate().findings]


@posix
def test_links_are_not_followed_for_reading_or_writing(tree, cypher, tmp_path):
    outside = tmp_path / "outside"
    (tree.clear / "ontology/entities/works").rename(outside)
    (tree.clear / "ontology/entities/works").symlink_to(outside)
    (tree.clear / "ontology/concepts/tank.json").symlink_to(outside / "tank.json")
    before = {path: path.read_bytes() for path in outside.iterdir()}
    cypher(
        """MATCH (p {id: 'p1'}), (w {id: 'works'}), (c {id: 'pump'}) SET p.label = 'Graph'
        CREATE (e:Entity {id: 'p3'})-[:PART_OF]->(w), (e)-[:INSTANCE_OF]->(c), (:Concept {id: 'tank'})"""
    )
    assert {"p3", "tank"} <= {held.id for held in tree.sync().held}
    assert ({path: path.read_bytes() for path in outside.iterdir()}, label(cypher, "p2")) == (before, "P2")


@posix
def test_the_tree_itself_cannot_be_a_link(tree, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/clear").symlink_to(tree.clear)
    with pytest.raises(Unavailable, match="symbolic link"):
        Workspace(tmp_path / "other")


@pytest.mark.parametrize(
    "path",
    [
        "../v1.json",
        "ontology/entities/../../../v1.json",
        "{outside}/v1.json",
        "ontology/entities/.git/v1.json",
        "goals/v1.json",
    ],
)
def test_a_forged_record_cannot_make_it_write_elsewhere(tree, cypher, tmp_path, path):
    records = unpack(one(cypher, "MATCH (p:_Records) RETURN p._data"), dict[str, Record])
    record = records["entity:v1"]
    record.version, record.revision = Version(path.format(outside=tmp_path), record.version.data), 99
    cypher("MATCH (p:_Records) SET p._data = $data, p._mark = 99", data=pack(records))
    before = sorted(tmp_path.rglob("v1.json"))
    assert (counts(tree.sync()), sorted(tmp_path.rglob("v1.json"))) == ((0, 0, [], ["v1"]), before)
    assert tree.workspace.resolve("v1", take="file").ok


@posix
def test_a_rewritten_file_keeps_its_mode(tree, cypher):
    (tree.clear / tree.path("p1")).chmod(0o640)
    set_label(cypher, "p1", "Graph")
    tree.sync()
    assert (tree.clear / tree.path("p1")).stat().st_mode & 0o777 == 0o640


def test_a_full_disk_leaves_the_old_file_whole(tree, cypher, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    files = tree.files()
    set_label(cypher, "p1", "Graph")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        (held,) = tree.sync().held
    assert ("No space left" in held.reason, tree.files()) == (True, files)
    assert counts(tree.sync()) == (0, 1, [], [])


def once_before(monkeypatch, owner, name, action):
    real, waiting = getattr(owner, name), [action]

    def wrapped(*arguments, **options):
        if waiting:
            waiting.pop()()
        return real(*arguments, **options)

    monkeypatch.setattr(owner, name, wrapped)


@pytest.mark.parametrize("by_rename", [False, True])
@pytest.mark.parametrize("moment", ["write", "_exchange"])
@pytest.mark.parametrize("edit", ["SET n.note = 'Graph'", "DETACH DELETE n", "DELETE r SET n.note = 'Graph'"])
def test_a_save_between_planning_and_writing_is_merged(tree, cypher, monkeypatch, edit, moment, by_rename):
    path = tree.clear / tree.path("p2")

    def save():
        target = Path(f"{path}.tmp") if by_rename else path
        target.write_bytes(path.read_bytes().replace(b'"P2"', b'"Saved"'))
        target.replace(path)

    cypher(f"MATCH (n {{id: 'p2'}})-[r:PART_OF]->() {edit}")
    once_before(monkeypatch, apply.Applier, moment, save)
    assert tree.sync().ok
    assert (tree.read("p2")["label"], tree.read("p2").get("note")) == ("Saved", "Graph" if "note" in edit else None)
    assert_in_step(tree, cypher)


def test_a_file_that_appears_at_the_last_moment_is_not_overwritten(tree, cypher, monkeypatch):
    cypher("CREATE (:Concept {id: 'tank', label: 'Graph'})")
    once_before(monkeypatch, apply.Applier, "_exchange", lambda: tree.write(concept("tank")))
    assert (counts(tree.sync()), tree.read("tank")["label"]) == ((0, 0, ["tank"], []), "Tank")


@posix
@pytest.mark.parametrize("edited_again", [False, True])
def test_a_save_through_a_handle_that_was_open_during_the_sync(tree, cypher, edited_again):
    with (tree.clear / tree.path("p1")).open("r+b") as editor:
        text = editor.read()
        cypher("MATCH (n {id: 'p1'}) SET n.note = 'Graph'")
        tree.sync()
        editor.seek(0)
        editor.write(text.replace(b'"P1"', b'"Saved late"'))
    if edited_again:
        (held,) = tree.edit("p1", aliases=["again"]).sync().held
        assert "restore" in held.remedy
        assert "Saved late" in [d.after for v in tree.workspace.history.versions("p1") for d in v.differences]
    else:
        assert tree.sync().ok
        assert (label(cypher, "p1"), tree.read("p1")["note"]) == ("Saved late", "Graph")
    assert_in_step(tree, cypher)


def test_writing_works_without_an_atomic_exchange(tree, cypher, monkeypatch):
    monkeypatch.setattr(atomic, "_rename", lambda *_, **__: False)
    cypher("MATCH (n {id: 'p1'})-[r:PART_OF]->() DELETE r SET n.label = 'Graph' CREATE (:Concept {id: 'tank'})")
    assert counts(tree.sync()) == (0, 2, [], [])
    assert len(tree.files()) == 15
    assert_in_step(tree, cypher)


class Earlier:
    """A scan from before the lock was taken."""

    def __init__(self, tree):
        self.found = [scan(tree.clear, FOLDERS)]

    def take(self, _):
        return self.found.pop() if self.found else None


@pytest.mark.parametrize(
    "edit",
    ["CREATE (:Concept {id: 'tank'})", "MATCH (n {id: 'v1'}) DETACH DELETE n", "MATCH (n {id: 'p1'}) SET n.note = 'x'"],
)
def test_a_scan_from_before_another_sync_undoes_nothing(tree, cypher, edit):
    with Workspace(tree.root, settings=tree.settings, _early_scan=Earlier(tree)) as waiting:
        cypher(edit)
        assert tree.sync().to_files == 1
        assert counts(waiting.sync()) == NOTHING


def test_the_real_command_sees_edits_and_what_it_skips(tree, cypher):
    tree.edit("p1", label="File").write({"ontology/concepts/b.JSON": "{}"})
    with tree.spawn("validate") as process:
        assert "file_skipped" in process.communicate()[0]
    assert label(cypher, "p1") == "File"
