import json

import pytest

from cleargraph import InvalidRequest, Refused
from tests.items import concept, edge
from tests.sync.checks import assert_in_step, counts, label, one, picture, set_label


def test_edits_to_different_fields_and_elements_merge(tree, cypher):
    tree.edit("p1", label="File", aliases=["f"], relations=[*tree.read("p1")["relations"], edge("feeds", "p2")])
    cypher("MATCH (n {id: 'p1'})-[:power]->(v) SET n.note = 'Graph', n.aliases = ['g'], v.value = 6")
    assert counts(tree.sync()) == (1, 1, [], [])
    merged = tree.read("p1")
    assert (merged["label"], merged["note"], merged["aliases"]) == ("File", "Graph", ["f", "g"])
    assert merged["relations"] == [edge("feeds", "v1"), edge("power", value=6), edge("feeds", "p2")]
    assert_in_step(tree, cypher)


def test_a_moved_file_merges_with_an_edit_in_the_graph(tree, cypher):
    (tree.clear / tree.path("valve")).rename(tree.clear / "ontology/concepts/valve.json")
    set_label(cypher, "valve", "Tap")
    assert tree.sync().ok
    assert (tree.path("valve"), tree.read("valve")["label"]) == ("ontology/concepts/valve.json", "Tap")
    assert_in_step(tree, cypher)


def test_a_move_in_the_graph_merges_with_edits_in_the_moved_folder(tree, cypher):
    cypher("MATCH ({id: 'pump'})-[r:IS_A]->() DELETE r")
    tree.edit("booster", label="File").write(concept("jockey", "machine/pump"))
    assert tree.sync().ok
    assert (tree.path("booster"), label(cypher, "booster")) == ("ontology/concepts/pump/booster.json", "File")
    assert one(cypher, "MATCH ({id: 'jockey'})-[:IS_A]->(p:Concept) RETURN p.id") == "pump"
    assert_in_step(tree, cypher)


def test_an_edit_beats_a_delete_both_ways(tree, cypher):
    tree.remove("p1").edit("v1", label="File")
    cypher("MATCH (p {id: 'p1'}), (v {id: 'v1'}) SET p.label = 'Graph' DETACH DELETE v")
    assert tree.sync().ok
    assert (tree.read("p1")["label"], label(cypher, "v1")) == ("Graph", "File")
    assert_in_step(tree, cypher)


@pytest.fixture
def clashing(tree, cypher):
    tree.edit("p1", label="File", note="from the file").edit("p2", label="Other")
    cypher("MATCH (n {id: 'p1'}) SET n.label = 'Graph', n.aliases = ['from the graph']")
    assert counts(tree.sync()) == (1, 0, ["p1"], [])
    return tree


def test_a_conflict_overwrites_neither_side_and_stays(clashing, cypher):
    before = clashing.files(), picture(cypher)
    (conflict,) = clashing.sync().conflicts
    assert [clash.model_dump() for clash in conflict.clashes] == [
        {"pointer": "/label", "base": "P1", "file": "File", "graph": "Graph"}
    ]
    assert (clashing.files(), picture(cypher)) == before
    shown = clashing.cli("resolve", "p1")
    assert shown.exit_code == 1
    assert all(words in shown.stdout for words in ('base  "P1"', 'file  "File"', 'graph "Graph"', "--take"))
    answer = clashing.cli("query", "RETURN 1")
    assert (answer.exit_code, "p1 is in conflict" in answer.stderr) == (0, True)


@pytest.mark.parametrize(("side", "winner", "loser"), [("file", "File", "Graph"), ("graph", "Graph", "File")])
def test_taking_a_side_keeps_what_did_not_clash_and_the_loser_can_be_restored(clashing, cypher, side, winner, loser):
    assert clashing.cli("resolve", "p1", "--take", side).exit_code == 0
    merged = clashing.read("p1")
    assert (merged["label"], merged["note"], merged["aliases"]) == (winner, "from the file", ["from the graph"])
    assert_in_step(clashing, cypher)
    versions = clashing.workspace.history.versions("p1")
    assert loser in [d.after for version in versions for d in version.differences]


def test_an_edited_file_settles_a_conflict(clashing, cypher):
    (clashing.root / "mine.json").write_text('{"label": 1}')
    with pytest.raises(Refused, match="must be text"):
        clashing.workspace.resolve("p1", take=clashing.root / "mine.json")
    (clashing.root / "mine.json").write_text(json.dumps(clashing.read("p1") | {"label": "Both"}))
    assert clashing.cli("resolve", "p1", "--edited", "mine.json").exit_code == 0
    assert clashing.files()[clashing.path("p1")] == (clashing.root / "mine.json").read_bytes()
    assert label(cypher, "p1") == "Both"
    assert_in_step(clashing, cypher)


def test_making_the_sides_agree_settles_it_too(clashing, cypher):
    with pytest.raises(Refused, match="in conflict"):
        clashing.workspace.query("MATCH (n {id: 'p1'}) SET n.label = 'Third'", write=True)
    clashing.workspace.query("MATCH (n {id: 'p1'}) SET n.label = 'File'", write=True)
    assert_in_step(clashing, cypher)


def test_only_what_is_unsettled_can_be_resolved(clashing):
    with pytest.raises(InvalidRequest, match="neither in conflict nor held"):
        clashing.workspace.resolve("pump", take="file")


def test_the_same_item_made_on_both_sides(tree, cypher):
    tree.write(concept("tank") | concept("fan"))
    cypher("CREATE (:Concept {id: 'tank', label: 'Tank', gloss: 'A tank'}), (:Concept {id: 'fan', label: 'Blower'})")
    files = tree.files()
    assert counts(tree.sync())[1:] == (0, ["fan"], [])
    assert tree.files() == files


def test_status_and_diff_show_both_directions(tree, cypher):
    tree.edit("p1", aliases=["a"]).remove("l-1")
    set_label(cypher, "pump", "Graph")
    changes = tree.json("diff")["changes"]
    assert [(c["id"], c["to"], c["action"]) for c in changes] == [
        ("p1", "graph", "changed"),
        ("l-1", "graph", "deleted"),
        ("pump", "files", "changed"),
    ]
    assert changes[2]["differences"] == [{"pointer": "/label", "before": "Pump", "after": "Graph"}]
    assert tree.cli("diff", "pump").stdout.splitlines()[2:] == ['    - /label: "Pump"', '    + /label: "Graph"']
    assert "Would go to the graph: 2 items" in tree.cli("status").stdout
    assert tree.json("sync") == {"to_graph": 2, "to_files": 1, "conflicts": [], "held": []}


def test_reading_carries_files_to_a_private_graph_and_writes_no_file(tree, cypher):
    tree.edit("p1", label="File").remove("v1")
    cypher("MATCH (n {id: 'p1'}) SET n.note = 'Graph'")
    files = tree.files()
    rows = tree.workspace.query("MATCH (e:Entity) WHERE e.id IN ['p1', 'v1'] RETURN e.label AS label, e.note AS note")
    assert (list(rows), tree.files()) == ([{"label": "File", "note": "Graph"}], files)
    assert counts(tree.sync()) == (0, 1, [], [])
    assert_in_step(tree, cypher)
