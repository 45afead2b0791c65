import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cleargraph.graph.connection import Transaction
from tests.items import assertion, concept, edge, entity, fact, lesson, negative, plant, relation
from tests.loaders.documents import DOCUMENTS, versions
from tests.sync.checks import NOTHING, assert_in_step, counts, label, one, picture


def edges(cypher, pattern):
    rows = cypher(f"MATCH {pattern} RETURN a.id AS a, b.id AS b")
    return sorted(f"{row['a']}>{row['b']}" for row in rows)


def test_the_graph_has_the_documented_shape(tree, cypher):
    assert edges(cypher, "(a:Concept)-[:IS_A {primary: true}]->(b)") == [
        "booster>pump",
        "pump>machine",
        "valve>machine",
    ]
    assert edges(cypher, "(a:Relation)-[:DOMAIN]->(b)") == ["feeds>machine", "power>pump"]
    assert edges(cypher, "(a:Entity)-[:PART_OF]->(b)") == ["p1>works", "p2>works"]
    assert edges(cypher, "(a)-[:feeds {evidence_kind: 'named', evidence_ref: 'site survey'}]->(b)") == [
        "p1>v1",
        "p2>p1",
    ]
    assert edges(cypher, "(a:Fact)-[:ASSERTS]->(:Assertion {value: 7, unit: 'kW'})-[:SUBJECT]->(b)") == ["f-1>p2"]
    assert edges(cypher, "(a)-[:SUPPORTED_BY]->(b:Evidence)") == ["f-1>e-1"]
    assert edges(cypher, "(a)-[:ABOUT]->(b)") == ["f-1>p2", "l-1>pump", "n-1>v1"]
    assert one(cypher, "MATCH ({id: 'p1'})-[:power]->(v:Value) RETURN [v.value, v.unit, v.base_value]") == [
        5,
        "kW",
        5000,
    ]
    assert one(cypher, "MATCH (n) WHERE labels(n)[0] STARTS WITH '_' RETURN [count(n), sum(COUNT { (n)--() })]") == [
        3,
        0,
    ]
    assert_in_step(tree, cypher)


def test_defaults_are_in_the_graph_and_never_in_the_files(tree, cypher):
    assert one(cypher, "MATCH (c {id: 'pump'}), (r {id: 'feeds'}) RETURN [c.status, c.aliases, r.functional]") == [
        "active",
        [],
        False,
    ]
    cypher("MATCH (n:Concept|Relation) SET n.note = 'seen'")
    tree.sync()
    assert not (tree.read("pump") | tree.read("feeds")).keys() & {"status", "aliases", "functional"}


def test_a_dangling_reference_has_a_stand_in_until_its_target_appears(tree, cypher):
    tree.write(entity("t1", "tank", edge("feeds", "t2")) | fact("f-2", definitions={"holds": "fnv:0"})).sync()
    stand_ins = "MATCH (m:Missing) WITH m ORDER BY m.id RETURN collect([m.id, m.kind])"
    assert one(cypher, stand_ins) == [["holds", "concept"], ["t2", "entity"], ["tank", "concept"]]
    tree.write(concept("tank") | entity("t2", "tank") | relation("holds", "tank")).sync()
    assert one(cypher, stand_ins) == []
    assert edges(cypher, "(a)-[:RELIES_ON]->(b:Relation)") == ["f-2>holds"]
    tree.remove("t2").sync()
    assert edges(cypher, "(a)-[:feeds]->(b:Missing)") == ["t1>t2"]
    assert_in_step(tree, cypher)


def test_values_inherit_the_ranges_unit_and_follow_it(tree, cypher):
    tree.write(entity("p3", "pump", edge("power", value=9, unit="hp"))).sync()
    tree.edit("power", range={"form": "quantity", "unit": "W"})
    assert counts(tree.sync()) == (1, 0, [], [])
    assert one(cypher, "MATCH (e)-[:power]->(v) WITH * ORDER BY e.id RETURN collect(v.unit)") == ["W", "hp"]
    assert_in_step(tree, cypher)


def test_a_facts_status_is_the_true_one_and_follows_negative_results(tree, cypher):
    status = "MATCH (f:Fact {id: 'f-1'})-[:ASSERTS]->(a) RETURN [f.status, a.status]"
    tree.write(negative("n-2", touches=["f-1"])).sync()
    assert one(cypher, status) == ["pending", "pending"]
    tree.edit("n-2", status="ruled_out").sync()
    assert one(cypher, status) == ["established", "established"]
    tree.edit("f-1", status="established", review={"decision": "retracted"}).sync()
    assert one(cypher, status) == ["retracted", "retracted"]
    assert_in_step(tree, cypher)


def test_an_old_facts_scope_is_its_refutation_condition(make_tree, cypher):
    make_tree(fact("f-old", scope="It fails again", refute_when=...) | fact("f-new", scope="In winter")).sync()
    rows = cypher("MATCH (f:Fact) RETURN f.scope AS scope, f.refute_when AS refute ORDER BY f.id")
    assert rows == [
        {"scope": "In winter", "refute": "A reading says otherwise"},
        {"scope": None, "refute": "It fails again"},
    ]


def test_there_is_one_evidence_node_for_an_id(tree, cypher):
    records = [{"id": "e-1", "verdict": "support"}, {"id": "e-1", "basis": "Two readings"}]
    tree.write(fact("f-2", evidence=["e-1"], evidence_records=records)).sync()
    assert cypher("MATCH (e:Evidence) RETURN e") == [
        {"e": {"id": "e-1", "verdict": "support", "basis": "Two readings"}}
    ]
    tree.remove("f-2").sync()
    assert cypher("MATCH (e:Evidence) RETURN e") == [{"e": {"id": "e-1"}}]
    assert_in_step(tree, cypher)


def test_about_links_exact_ids_and_names_and_makes_no_stand_in(tree, cypher):
    tree.write(lesson("l-1", about=["tank", "Valve", "some free text"])).sync()
    assert (edges(cypher, "(a:Lesson)-[:ABOUT]->(b)"), cypher("MATCH (m:Missing) RETURN m")) == (["l-1>valve"], [])
    tree.write(concept("tank") | entity("tank", "tank")).edit("valve", label="Tap").sync()
    assert edges(cypher, "(a:Lesson)-[:ABOUT]->(b)") == ["l-1>tank", "l-1>tank"]
    tree.remove("l-1", "v1").sync()
    assert_in_step(tree, cypher)


@pytest.mark.parametrize("value", [2**63, {"a": [1]}, [1, "a"], [[1]], [True, 1], None, [2**60, 0.5], "x\ud83d"])
def test_what_a_property_cannot_hold_survives_an_edit_of_its_neighbour(make_tree, cypher, value):
    ((path, document),) = entity("p1", "pump", edge("reads", value=value)).items()
    tree = make_tree({path: json.dumps(document)})
    tree.sync()
    if not isinstance(value, str):
        assert json.loads(one(cypher, "MATCH (v:Value) RETURN coalesce(v.value_json, 'null')")) == value
    cypher("MATCH ()-[r:reads]->() SET r.note = 'checked'")
    assert counts(tree.sync()) == (0, 1, [], [])
    assert repr(tree.read("p1")["relations"]) == repr([edge("reads", value=value, note="checked")])


def test_odd_text_is_data_in_every_position(make_tree, cypher):
    odd = "`}) DETACH DELETE n // '\"$x \\u0060 {a}"
    files = concept("pump", label=odd, properties={odd: odd}) | lesson("l-1", about=[odd], **{odd: 1})
    files |= {
        "knowledge/facts/f.json": {"id": odd, "text": odd, "assertions": [assertion(odd, odd, odd, "instance", odd)]}
    }
    tree = make_tree(files | concept("child", "My folder 泵 'x'"))
    assert counts(tree.sync()) == (4, 0, [], [])
    assert one(cypher, "MATCH (:Lesson)-[:ABOUT]->(c) RETURN c[$odd]", odd=odd) == odd
    assert_in_step(tree, cypher)


@settings(max_examples=25)
@given(st.tuples(*map(versions, DOCUMENTS)))
def test_any_item_of_any_kind_is_read_back_as_it_was_written(make_tree, cypher, drawn):
    tree = make_tree(name="one")
    files = {version.path: version.data for version in drawn}
    # A relation cannot share the concept's id. This one gives some of the entity's values their unit.
    files["ontology/relations/aa.json"] = files.pop("ontology/relations/xx.json").replace(b'"xx"', b'"aa"')
    tree.write(dict.fromkeys(tree.files()) | files)
    assert counts(tree.sync())[1:] == NOTHING[1:]
    assert_in_step(tree, cypher)


def test_a_load_in_small_batches_and_pages_gives_the_same_graph(make_tree, cypher, monkeypatch):
    tree = make_tree(plant())
    with monkeypatch.context() as patch:
        patch.setattr("cleargraph.sync.round.BATCH", 3)
        patch.setattr("cleargraph.graph.records.PAGE_BYTES", 200)
        assert counts(tree.sync()) == (14, 0, [], [])
        other = make_tree()
        assert counts(other.sync()) == (0, 14, [], [])
        assert one(cypher, "MATCH (p:_Records) RETURN count(p)") > 5
        tree.remove("p1", "p2", "v1", "works", "f-1").sync()
        assert counts(other.sync()) == (0, 5, [], [])
    assert other.files() == tree.files()
    assert_in_step(tree, cypher)


def test_the_number_of_statements_does_not_grow_with_the_tree(make_tree, cypher, monkeypatch):
    run, names = Transaction.column, []
    monkeypatch.setattr(Transaction, "column", lambda tx, name, **given: names.append(name) or run(tx, name, **given))

    def statements(tree):
        names.clear()
        tree.sync()
        return list(names)

    tree, seen = make_tree(plant()), []
    for size in (1, 300):
        tree.write({path: d for n in range(size) for path, d in entity(f"x{n}", "pump").items()}).sync()
        seen.append((statements(tree), statements(tree.edit("p1", label=f"of {size}"))))
    assert seen[0] == seen[1]
    assert label(cypher, "p1") == "of 300"
    assert "sync/read_items" not in seen[0][0]


def test_a_dry_run_changes_nothing(tree, cypher):
    tree.edit("p1", label="File")
    cypher("MATCH (n {id: 'p2'}) SET n.label = 'Graph' CREATE (:Concept {id: 'tank'})")
    before = tree.files(), picture(cypher)
    assert counts(tree.sync(dry_run=True)) == counts(tree.workspace.status()) == (1, 2, [], [])
    assert (tree.files(), picture(cypher)) == before
    assert counts(tree.sync()) == (1, 2, [], [])
