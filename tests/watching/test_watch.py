import json
import shutil
import signal
import sys
import threading
import time

import pytest

from cleargraph import Workspace
from cleargraph.sync import survey
from tests.items import concept, entity, plant
from tests.sync.checks import assert_in_step, label, one, picture, set_label

PATIENCE = 60


def until(condition):
    """Waits on the outcome, not on the clock: the limit is only there to end a failing test."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Watching:
    def __init__(self, tree, findings=True):
        self.events, self._stop = [], threading.Event()
        self._workspace = Workspace(tree.root, settings=tree.settings)
        self._thread = threading.Thread(target=self._run, args=[findings])

    def _run(self, findings):
        for event in self._workspace.watch(stop=self._stop, findings=findings):
            self.events.append(event)

    def until(self, condition):
        until(lambda: condition() or not self._thread.is_alive())
        assert self._thread.is_alive()

    def codes(self, part):
        return [finding.code for event in self.events for finding in getattr(event, part)]

    def __enter__(self):
        self._thread.start()
        self.until(lambda: self.events)
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._thread.join()
        self._workspace.close()


def test_both_sides_stay_in_step_and_findings_come_and_go(tree, cypher):
    with Watching(tree) as watching:
        tree.edit("p1", type="pmup")
        watching.until(lambda: "entity_type_unknown" in watching.codes("new"))
        cypher("CREATE (:Concept {id: 'pmup'})")
        watching.until(lambda: "entity_type_unknown" in watching.codes("fixed"))
        watching.until(lambda: list(tree.clear.rglob("pmup.json")))
    assert_in_step(tree, cypher)


def test_an_edit_goes_from_one_watched_workspace_to_another(make_tree):
    first, second = make_tree(plant(), shared=True), make_tree(shared=True)
    with Watching(first, findings=False), Watching(second, findings=False) as watching:
        first.edit("p1", label="First").write(concept("tank", "new/folder"))
        second.edit("p1", note="Second").remove("l-1")
        watching.until(lambda: len(watching.events) > 1 and settled(first, second))
    assert (first.read("p1")["label"], first.read("p1")["note"], len(first.files())) == ("First", "Second", 14)


def settled(first, second):
    try:
        return first.files() == second.files()
    except FileNotFoundError:
        return False


def test_an_editors_way_of_saving_publishes_no_delete(make_tree, cypher):
    tree = make_tree(plant(), shared=True)
    with Watching(tree, findings=False) as watching:
        path = tree.clear / tree.path("p1")
        text = path.read_text()
        (path.parent / "4913").touch()
        (path.parent / ".p1.json.swp").write_text("x")
        (path.parent / "4913").unlink()
        path.rename(f"{path}~")
        time.sleep(0.1)
        path.write_text(text.replace('"P1"', '"Saved"'))
        watching.until(lambda: label(cypher, "p1") == "Saved")
    assert [change.action for entry in tree.workspace.history.log("p1") for change in entry.changes] == [
        "changed",
        "added",
    ]


@pytest.mark.parametrize("shared", [False, True])
def test_a_checkout_of_thousands_of_files(make_tree, cypher, shared):
    tree = make_tree(plant(), shared=shared).commit()
    tree.git("switch", "-c", "large")
    tree.write(
        {path: d for n in range(3000) for path, d in entity(f"x{n}", "pump", parents=f"f{n % 50}").items()}
    ).commit()
    tree.git("switch", "main")
    with Watching(tree, findings=False) as watching:
        graph = picture(cypher)
        tree.git("switch", "large")
        if shared:
            watching.until(lambda: watching.events[-1].problem)
            assert "from main to large" in watching.events[-1].problem
        else:
            watching.until(lambda: one(cypher, "MATCH (e:Entity) RETURN count(e)") == 3004)
        tree.git("switch", "main")
        watching.until(lambda: watching.events[-1].sync and one(cypher, "MATCH (e:Entity) RETURN count(e)") == 4)
    assert (picture(cypher), tree.git("status", "--porcelain")) == (graph, "")


def test_it_waits_out_a_tree_that_goes_and_comes_back(tree, cypher):
    files = tree.files()
    with Watching(tree, findings=False) as watching:
        shutil.rmtree(tree.clear)
        watching.until(lambda: watching.events[-1].problem)
        assert label(cypher, "p1") == "P1"
        tree.write(files)
        watching.until(lambda: watching.events[-1].sync)
        tree.edit("p1", label="Back")
        watching.until(lambda: label(cypher, "p1") == "Back")


def test_a_long_running_workspace_is_fresh_without_scanning(tree, cypher, monkeypatch):
    with Workspace(tree.root, settings=tree.settings, watch=True) as workspace:

        def labels():
            return {
                row["id"]: row["label"]
                for row in workspace.query("MATCH (n:Entity) RETURN n.id AS id, n.label AS label")
            }

        labels()
        with monkeypatch.context() as patch:
            patch.setattr(survey, "scan", None)
            tree.edit("p1", label="File").remove("v1").write({tree.path("p2"): "{"})
            until(
                lambda: labels() == {"p1": "File", "p2": "P2", "works": "WORKS"} and workspace.query("RETURN 1").notices
            )
            set_label(cypher, "p1", "Graph")
            workspace.query("MATCH (n {id: 'works'}) SET n.label = 'Own'", write=True)
            assert (tree.read("p1")["label"], labels()["works"]) == ("Graph", "Own")
            assert "p2.json is held" in workspace.query("RETURN 1").notices[0]
        (tree.clear / "ontology/entities/works").rename(tree.clear / "elsewhere")
        until(lambda: labels() == {"works": "Own"})
        cypher("MATCH (n) DETACH DELETE n")
        assert labels() == {"works": "Own"}


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_prints_a_line_for_each_event_and_stops_cleanly(tree):
    with tree.spawn("watch", "--format", "json", "--no-findings") as process:
        assert json.loads(process.stdout.readline()) == {"to_graph": 0, "to_files": 0, "conflicts": [], "held": []}
        tree.edit("p1", label="File")
        assert json.loads(process.stdout.readline())["to_graph"] == 1
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[0], process.returncode) == ("", 0)


def test_a_broken_rule_is_told_once_and_does_not_stop_syncing(tree, cypher):
    (tree.root / "cleargraph.toml").write_text("[validate")
    with Watching(tree) as watching:
        watching.until(lambda: watching.events[-1].problem)
        tree.edit("p1", label="File")
        watching.until(lambda: label(cypher, "p1") == "File")
    assert len([event for event in watching.events if event.problem]) == 1
