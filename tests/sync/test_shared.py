"""Several workspaces on one graph."""

import pytest

from cleargraph.graph import nodes
from tests.items import concept, plant
from tests.sync.checks import NOTHING, assert_in_step, counts, label, picture, set_label


@pytest.fixture
def pair(make_tree):
    first, second = make_tree(plant(), shared=True), make_tree(shared=True)
    first.sync()
    second.sync()
    return first, second


def test_files_arrive_byte_for_byte_and_then_all_is_quiet(pair):
    first, second = pair
    first.write({first.path("v1"): '\ufeff{"type":\t"valve",\r\n"note": "\\u00e9", "properties": {"n": 1.0}}'}).sync()
    assert counts(second.sync()) == (0, 1, [], [])
    assert first.files() == second.files()
    assert [counts(tree.sync()) for tree in (first, second, first)] == [NOTHING] * 3


def test_an_edit_travels_without_anyone_reading_the_whole_graph(pair, cypher, monkeypatch):
    first, second = pair
    if cypher("MATCH (h:_Head) WHERE h._seal IS NULL RETURN h"):
        pytest.skip("this server's transaction ids are not trusted")
    monkeypatch.setattr("cleargraph.sync.suspects.digest_all", None)
    first.edit("p1", note="New", aliases=["a"]).write(concept("tank")).remove("v1").sync()
    assert counts(second.sync()) == (0, 3, [], [])
    second.edit("p1", label="Back").sync()
    assert counts(first.sync()) == (0, 1, [], [])
    monkeypatch.setattr("cleargraph.sync.suspects.digest_all", nodes.digest_all)
    set_label(cypher, "p2", "Graph")
    assert counts(first.sync()) == (0, 1, [], [])


def test_without_a_probe_every_sync_reads_the_graph_back(pair, cypher, monkeypatch):
    first, second = pair
    monkeypatch.setattr("cleargraph.graph.connection.Graph.latest_bookmark", lambda *_: "another format")
    first.edit("p1", label="File").sync()
    cypher("MATCH (n {id: 'v1'}) DETACH DELETE n")
    assert counts(second.sync()) == (0, 2, [], [])
    assert_in_step(second, cypher)


def test_a_workspace_that_was_away_reverts_and_revives_nothing(pair, cypher, monkeypatch):
    first, second = pair
    monkeypatch.setattr("cleargraph.graph.log.KEPT_DAYS", -1)
    first.edit("p1", label="Newer").remove("v1").sync()
    for number in range(3):
        first.edit("p2", label=f"Edit {number}").sync()
    assert len(first.workspace.history.log()) == 1
    assert counts(second.edit("p1", note="Away").sync()) == (1, 3, [], [])
    assert (label(cypher, "p1"), label(cypher, "v1"), second.read("p1")["note"]) == ("Newer", None, "Away")


def test_a_conflict_belongs_to_the_workspace_that_came_second(pair):
    first, second = pair
    first.edit("p1", label="First").sync()
    assert counts(second.edit("p1", label="Second").edit("p2", label="Fine").sync()) == (1, 0, ["p1"], [])
    assert counts(first.sync()) == (0, 1, [], [])
    second.workspace.resolve("p1", take="file")
    first.sync()
    assert first.files() == second.files()


def test_a_held_edit_shows_in_every_workspace(pair, cypher):
    cypher("MATCH (n:Fact) SET n.text = 'Other'")
    assert [counts(tree.sync()) for tree in pair] == [(0, 0, [], ["f-1"])] * 2


def test_reading_publishes_nothing_and_says_what_is_unsynced(pair, cypher):
    first, _ = pair
    graph = picture(cypher)
    answer = first.edit("p1", label="Draft", type="nothing").cli("query", "MATCH (n {id: 'p1'}) RETURN n.label")
    assert ("P1" in answer.stdout, "Unsynced changes" in answer.stderr) == (True, True)
    assert "entity_type_unknown" in [finding.code for finding in first.workspace.validate().findings]
    assert picture(cypher) == graph


def test_after_a_wipe_the_workspaces_refill_the_graph_and_lose_nothing(pair, cypher):
    first, second = pair
    first.edit("p1", label="Newer").write(concept("tank")).sync()
    cypher("MATCH (n) DETACH DELETE n")
    second.sync()
    assert counts(first.sync()) == (1, 0, ["p1"], [])
    assert (first.read("p1")["label"], label(cypher, "tank")) == ("Newer", "Tank")
