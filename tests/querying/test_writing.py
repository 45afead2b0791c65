import pytest

from cleargraph import InvalidRequest, Refused, Unavailable
from tests.items import concept, entity, plant

RELABEL = "MATCH (c:Concept {id: 'pump'}) SET c.label = 'Edited' "


def test_a_write_is_in_the_files_when_it_returns(tree):
    result = tree.workspace.query(RELABEL + "RETURN c.label AS label", write=True)
    assert (result.rows, result.counters, result.sync.to_files) == ([{"label": "Edited"}], {"properties_set": 1}, 1)
    assert tree.read("pump")["label"] == "Edited"
    assert tree.sync().changes == []


def test_a_write_sees_the_files_and_carries_earlier_edits(tree, cypher):
    cypher("MATCH (c:Concept {id: 'valve'}) SET c.label = 'Tap'")
    tree.write(concept("fan"))
    result = tree.cli("query", "--write", "MATCH (c:Concept {id: 'fan'}) SET c.label = 'Blower'")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "changed  clear/ontology/concepts/fan.json" in result.stderr
    assert "synced first: 1 to the graph, 1 to the files" in result.stderr
    assert (tree.read("fan")["label"], tree.read("valve")["label"]) == ("Blower", "Tap")


@pytest.mark.parametrize(
    ("rest", "error", "reason"),
    [
        ("SET c.parent = 'site'", Refused, "rolled back"),
        ("CREATE (:Concept {id: 'valve'})", Refused, "already exists"),
        ("DELETE c", Refused, "DETACH DELETE"),
        ("WITH c MATCH (e:Entity {id: 'p1'}) FOREACH (x IN [e] | DELETE x)", Refused, "DETACH DELETE"),
        ("CREATE (a)-[:LINK]->(b) DELETE a, b", Refused, "DETACH DELETE"),
        ("WITH c MATCH (n) DETACH DELETE n", Refused, "bookkeeping"),
        ("RETURN 1 / (size(c.id) - 4)", InvalidRequest, "by zero"),
        ("SET c.nested = {a: 1}", InvalidRequest, "primitive"),
        ("WITH c UNWIND range(1, 10000000000) AS n RETURN sum(n)", Unavailable, "time limit of 2 s"),
    ],
)
def test_a_failed_write_changes_nothing(tree, cypher, rest, error, reason):
    before = tree.files()
    with pytest.raises(error, match=reason):
        tree.workspace.query(RELABEL + rest, write=True, timeout=2)
    assert cypher("MATCH (c:Concept {id: 'pump'}) RETURN c.label AS label") == [{"label": "Pump"}]
    assert (tree.sync().changes, tree.files()) == ([], before)


def test_a_delete_that_takes_the_edges_too_needs_no_detach(tree):
    tree.workspace.query("MATCH (:Entity {id: 'p1'})-[r:power]->(v) DELETE r, v", write=True)
    assert [edge["predicate"] for edge in tree.read("p1")["relations"]] == ["feeds"]


@pytest.mark.parametrize(("arguments", "code"), [([RELABEL], 1), (["--write", RELABEL + "RETRUN c"], 2)])
def test_a_statement_that_cannot_run_syncs_nothing(make_tree, cypher, arguments, code):
    assert make_tree(plant()).cli("query", *arguments).exit_code == code
    assert cypher("MATCH (n) RETURN n") == []


def test_many_deletes_need_allowing(make_tree):
    tree = make_tree(concept("pump") | {k: v for n in range(20) for k, v in entity(f"p{n}", "pump").items()})
    arguments = ["query", "--write", "MATCH (e:Entity) DETACH DELETE e"]
    refused = tree.cli(*arguments)
    assert (refused.exit_code, len(tree.files())) == (1, 21)
    assert "--allow-deletes" in refused.stderr
    assert (tree.cli(*arguments, "--allow-deletes").exit_code, len(tree.files())) == (0, 1)


def test_an_index_of_ones_own_comes_and_goes(tree):
    query = tree.workspace.query
    try:
        created = query("CREATE FULLTEXT INDEX words FOR (c:Concept) ON EACH [c.gloss]", write=True)
        assert created.counters == {"indexes_added": 1}
        query("CALL db.awaitIndexes()")
        assert query("CALL db.index.fulltext.queryNodes('words', 'valve') YIELD node RETURN node.id AS id").rows == [
            {"id": "valve"}
        ]
    finally:
        assert query("DROP INDEX words", write=True).counters == {"indexes_removed": 1}
