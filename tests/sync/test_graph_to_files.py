"""Each kind of edit, by another Cypher client and by `query --write`."""

import re

import pytest

from cleargraph import Refused
from tests.items import SOURCE, concept, edge, entity, fact
from tests.sync.checks import NOTHING, assert_in_step, counts, one, picture

CONCEPTS, ENTITIES = "ontology/concepts", "ontology/entities"


@pytest.fixture(params=["another client", "query --write"])
def edit(request, tree, cypher):
    """Makes an edit that syncs, and returns the paths that it changed."""

    def run(statement):
        before = tree.files()
        if request.param == "another client":
            cypher(statement)
            assert tree.sync().ok
        else:
            tree.workspace.query(statement, write=True)
        after = tree.files()
        assert_in_step(tree, cypher)
        return {path.rpartition("/")[2][:-5] for path in before | after if before.get(path) != after.get(path)}

    return run


def test_setting_and_removing_properties(tree, edit):
    assert edit(
        "MATCH (c {id: 'pump'}) SET c.label = '泵', c.aliases = ['a'], c.status = 'deprecated' REMOVE c.gloss"
    ) == {"pump"}
    assert tree.read("pump") == {"id": "pump", "label": "泵", "aliases": ["a"], "status": "deprecated"}


def test_other_properties_go_to_properties_and_dates_become_text(tree, edit):
    edit("MATCH (e {id: 'p1'}) SET e.serial = 7, e.fitted = date('2026-03-01'), e.lasts = [duration('P1D')]")
    assert tree.read("p1")["properties"] == {"fitted": "2026-03-01", "lasts": ["P1D"], "serial": 7}
    edit("MATCH (e {id: 'p1'}) REMOVE e.serial, e.fitted, e.lasts")
    assert "properties" not in tree.read("p1")


def test_creating_each_kind(tree, edit):
    assert edit("""
        MATCH (m:Concept {id: 'machine'}), (w:Entity {id: 'works'})
        CREATE (c:Concept {id: 'fan', label: 'Fan'})-[:IS_A]->(m), (:Concept {id: 'axial'})-[:IS_A]->(c),
          (:Relation {id: 'speed', range_form: 'quantity', range_unit: 'rpm', functional: true})-[:DOMAIN]->(c),
          (:Relation {id: 'cools'})-[:RANGE]->(m),
          (e:Entity {id: 'F-1', provenance_kind: 'url', provenance_ref: 'u'})-[:INSTANCE_OF]->(c), (e)-[:PART_OF]->(w),
          (e)-[:speed]->(:Value {value: 900}), (e)-[:cools {evidence_ref: 'r'}]->(w)
    """) == {"fan", "axial", "speed", "cools", "F-1"}
    assert (tree.path("axial"), tree.path("F-1")) == (
        f"{CONCEPTS}/machine/fan/axial.json",
        f"{ENTITIES}/works/F-1.json",
    )
    assert tree.files()[tree.path("fan")] == b'{\n  "id": "fan",\n  "label": "Fan"\n}\n'
    assert tree.read("speed") == {
        "id": "speed",
        "range": {"form": "quantity", "unit": "rpm"},
        "domain": "fan",
        "functional": True,
    }
    assert tree.read("cools")["range"] == "machine"
    assert tree.read("F-1")["relations"] == [
        {"predicate": "cools", "object": "works", "evidence": {"ref": "r"}},
        {"predicate": "speed", "value": 900},
    ]


def test_replacing_a_parent_moves_the_file_and_its_folder(tree, edit):
    tree.write({f"{CONCEPTS}/machine/pump/notes.md": "mine"})
    data = tree.files()[tree.path("booster")]
    edit("MATCH ({id: 'pump'})-[r:IS_A]->(), (p {id: 'pump'}), (s {id: 'site'}) DELETE r CREATE (p)-[:IS_A]->(s)")
    assert tree.files()[f"{CONCEPTS}/site/pump/booster.json"] == data
    assert tree.files()[f"{CONCEPTS}/machine/pump/notes.md"] == b"mine"
    edit("MATCH (:Entity)-[r:PART_OF]->() DELETE r")
    assert (tree.path("p1"), (tree.clear / ENTITIES / "works").exists()) == (f"{ENTITIES}/p1.json", False)


def test_adding_a_parent_moves_nothing(tree, edit):
    path = tree.path("pump")
    assert edit("MATCH (p {id: 'pump'}), (s:Concept) WHERE s.id IN ['site', 'valve'] CREATE (p)-[:IS_A]->(s)") == {
        "pump"
    }
    assert (tree.path("pump"), tree.read("pump")["also_is_a"]) == (path, ["site", "valve"])
    edit("MATCH ({id: 'pump'})-[r:IS_A {primary: true}]->() DELETE r")
    assert (tree.path("pump"), tree.read("pump")["also_is_a"]) == (f"{CONCEPTS}/site/pump.json", ["valve"])


def test_a_cycle_reaches_the_files(tree, edit, cypher):
    edit("MATCH (m {id: 'machine'}), (b {id: 'booster'}) CREATE (m)-[:IS_A]->(b)")
    assert one(cypher, "MATCH (m:Concept {id: 'machine'}) RETURN EXISTS { (m)-[:IS_A*3]->(m) }")


def test_an_edited_edge_keeps_its_place(tree, edit):
    edit("MATCH ({id: 'p1'})-[r:feeds]->(), ({id: 'p1'})-[:power]->(v) SET r.note = 'n', v.value = 5500, v.unit = 'W'")
    assert tree.read("p1")["relations"] == [edge("feeds", "v1", note="n"), edge("power", value=5500, unit="W")]
    edit("MATCH (v:Value) DETACH DELETE v")
    assert tree.read("p1")["relations"] == [edge("feeds", "v1", note="n")]


def test_a_shared_value_is_split_and_an_orphan_is_removed(tree, edit, cypher):
    assert edit("MATCH (v:Value), (e {id: 'p2'}) CREATE (e)-[:power]->(v), (:Value {value: 1})") == {"p2"}
    assert one(cypher, "MATCH (v:Value) RETURN collect(COUNT { (v)<--() })") == [1, 1]


def test_a_change_of_range_unit_changes_one_file(tree, edit, cypher):
    assert edit("MATCH (r {id: 'power'}) SET r.range_unit = 'MW'") == {"power"}
    assert one(cypher, "MATCH (v:Value) RETURN v.unit") == "MW"


def test_a_relation_can_change_between_a_concept_and_a_form(tree, edit):
    edit("MATCH (r {id: 'feeds'})-[e:RANGE]->() DELETE e SET r.range_form = 'statement'")
    edit("MATCH (r {id: 'power'}), (c {id: 'site'}) REMOVE r.range_form, r.range_unit CREATE (r)-[:RANGE]->(c)")
    assert (tree.read("feeds")["range"], tree.read("power")["range"]) == ({"form": "statement"}, "site")


@pytest.mark.parametrize("id", ["pump", "v1", "p2", "works", "power"])
def test_deleting_a_node_deletes_that_item_alone(edit, id):
    assert edit(f"MATCH (n {{id: '{id}'}}) DETACH DELETE n") == {id}


def test_a_node_that_is_created_again_gets_its_edges_back(tree, edit, cypher):
    assert edit("MATCH (n {id: 'pump'}) DETACH DELETE n CREATE (:Concept {id: 'pump', label: 'New'})") == {
        "pump",
        "booster",
    }
    assert tree.path("booster") == f"{CONCEPTS}/pump/booster.json"
    assert one(cypher, "MATCH (:Concept {id: 'pump'})<-[r]-() RETURN count(r)") == 4


def test_so_it_does_on_a_reused_element_id(tree, cypher):
    # What Neo4j leaves when it gives the new node the id of the old one.
    cypher("MATCH (n {id: 'v1'})<-[r]-() DELETE r SET n = {id: 'v1', label: 'New', aliases: ['new']}")
    cypher("MATCH (n {id: 'v1'}), (w {id: 'works'}) CREATE (w)-[:feeds]->(n)")
    assert counts(tree.sync()) == (0, 2, [], [])
    assert edge("feeds", "v1") in tree.read("p1")["relations"]


def test_a_stand_in_can_be_deleted_or_filled_and_an_edge_to_it_removed(tree, edit, cypher):
    tree.write(entity("t1", "tank", edge("feeds", "ghost"))).sync()
    assert edit("MATCH (m:Missing) DETACH DELETE m") == set()
    assert edit("MATCH ()-[r:feeds]->(:Missing) DELETE r") == {"t1"}
    assert edit("MATCH (m:Missing {id: 'tank'}) SET m:Concept, m.label = 'Tank'") == {"tank"}


def test_derived_properties_are_never_read_back(edit):
    assert edit("MATCH (c:Concept), (v:Value) SET c.fingerprint = 'x', v.base_value = 1") == set()
    assert edit("MATCH ()-[r:ABOUT]->() DELETE r") == set()


def test_changing_an_id_is_a_rename(tree, edit, cypher):
    current = {row["n"]["id"]: row["n"]["fingerprint"] for row in cypher("MATCH (n:Concept|Relation) RETURN n")}
    tree.write(fact("f-2", definitions=current, text="A pump has power") | concept("old", replaced_by="pump")).sync()
    edit("MATCH (c {id: 'pump'}), (r {id: 'power'}), (e {id: 'p2'}) SET c.id = 'mover', r.id = 'rating', e.id = 'P-2'")
    assert (tree.path("booster"), tree.read("old")["replaced_by"]) == (
        f"{CONCEPTS}/machine/mover/booster.json",
        "mover",
    )
    assert (tree.read("p1")["type"], tree.read("p1")["relations"][1]["predicate"]) == ("mover", "rating")
    assert (tree.read("rating")["domain"], tree.read("l-1")["about"]) == ("mover", ["mover"])
    assert (tree.read("f-1")["assertions"][0]["subject"]["id"], tree.read("f-2")["text"]) == ("P-2", "A pump has power")
    assert one(cypher, "MATCH ()-[r:RELIES_ON]->(t) RETURN collect(r.fingerprint = t.fingerprint)") == [True] * 7


def test_a_lessons_status_can_be_edited(tree, edit):
    assert edit("MATCH (l:Lesson) SET l.status = 'retracted'") == {"l-1"}
    assert tree.read("l-1")["status"] == "retracted"


def test_a_file_keeps_its_layout(make_tree, cypher):
    text = (
        '\ufeff{\r\n "type":"pump",\r\n "aliases":["a", "\\u00e9"],\r\n "label":"Old",\r\n "properties":{"n":1.50}\r\n}'
    )
    tree = make_tree({f"{ENTITIES}/p1.json": text})
    tree.sync()
    cypher("MATCH (e:Entity) SET e.label = 'New', e.aliases = e.aliases + 'c'")
    tree.sync()
    assert tree.files() == {f"{ENTITIES}/p1.json": text.replace("Old", "New").replace('"]', '", "c"]').encode()}


def test_other_labels_nodes_and_edges_are_left_alone_and_listed(tree, cypher):
    cypher("MATCH (p {id: 'p1'}), (v {id: 'v1'}) SET p:Merge CREATE (p)-[:NEAR]->(v), (p)-[:owned_by]->(:Firm), ()")
    assert counts(tree.sync()) == NOTHING
    tree.edit("p1", label="New", relations=[], provenance=SOURCE).sync()
    assert tree.workspace.status().left_alone.model_dump() == {
        "labels": {"Merge": 1, "Firm": 1},
        "unlabelled": 1,
        "edge_types": {"NEAR": 1, "owned_by": 1},
    }


HELD = [
    ("MATCH (n {id: 'p1'}) SET n.type = 'valve'", "p1", "CREATE (n)-[:INSTANCE_OF]->(target)"),
    ("MATCH (n {id: 'pump'}) SET n.type = 'x'", "pump", "property named type"),
    ("MATCH (n {id: 'p1'}), (c {id: 'valve'}) CREATE (n)-[:INSTANCE_OF]->(c)", "p1", "pump, valve"),
    ("MATCH ({id: 'p1'})-[r:INSTANCE_OF]->() DELETE r", "p1", "needs an INSTANCE_OF"),
    ("MATCH (n {id: 'p1'}), (c {id: 'valve'}) CREATE (n)-[:feeds]->(c)", "p1", "from Entity to Concept"),
    ("MATCH (n {id: 'pump'}), (c {id: 'site'}) CREATE (n)-[:PART_OF]->(c)", "pump", "PART_OF edge"),
    ("MATCH (n {id: 'pump'}), (c {id: 'site'}) CREATE (n)-[:IS_A {primary: true}]->(c)", "pump", "Only one"),
    ("MATCH ({id: 'p1'})-[r:feeds]->() SET r.weight = 2", "p1", "weight"),
    ("MATCH (n {id: 'p1'}) SET n.at = point({x: 1, y: 2})", "p1", "JSON cannot hold"),
    ("MATCH (n {id: 'p1'}) SET n.x = 0.0 / 0.0", "p1", "nan"),
    ("MATCH (n {id: 'p1'}) SET n.history_json = '[{'", "p1", "valid JSON"),
    ("MATCH (n {id: 'pump'}) SET n.label = 5", "pump", "must be text"),
    ("MATCH (n {id: 'pump'}) SET n.kind = 'measure'", "pump", "needs a unit"),
    ("MATCH (n {id: 'pump'}) SET n:Entity", "pump", "both"),
    ("MATCH (n {id: 'valve'}) REMOVE n:Concept", "valve", "lost its label"),
    ("MATCH (n {id: 'valve'}) REMOVE n.id", "valve", "id is missing"),
    ("MATCH (n {id: 'valve'}) SET n.id = '../../../escape'", "valve", "not an id"),
    ("MATCH (n {id: 'valve'}) SET n.id = 'feeds'", "valve", "taken by the relation"),
    (
        "MATCH (c {id: 'valve'})-[r]->() DELETE r CREATE (c)-[:IS_A]->(:Missing {id: '..', kind: 'concept'})",
        "valve",
        "parent",
    ),
    ("CREATE (:Concept {id: '../x'})", "../x", "not an id"),
    ("CREATE (:Concept {id: 'con'})", "con", "Windows"),
    ("MATCH (c {id: 'pump'}) CREATE (:Entity {id: 'P1'})-[:INSTANCE_OF]->(c)", "P1", "taken by the entity p1"),
    ("CREATE (:Relation {id: 'cools'})", "cools", "range"),
    ("CREATE (:Fact {id: 'f-9', text: 'Free lunch'})", "f-9", "cannot be created"),
    ("MATCH (n:Fact) SET n.status = 'retracted'", "f-1", "status"),
    ("MATCH (n:Fact) SET n.id = 'f-2'", "f-1", "cannot be renamed"),
    ("MATCH (n:Fact) DETACH DELETE n", "f-1", "cannot be deleted"),
    ("MATCH (n:Assertion) SET n.value = 8", "f-1", "ASSERTS"),
    ("MATCH (n:Evidence) SET n.verdict = 'support'", "f-1", "SUPPORTED_BY"),
    ("MATCH (n:Fact), (c {id: 'site'}) CREATE (n)-[:ABOUT]->(c)", "f-1", "ABOUT"),
    ("MATCH (n:Lesson) SET n.text = 'Other'", "l-1", "text"),
    ("MATCH (n:Lesson) SET n.status = 'maybe'", "l-1", "active or retracted"),
]


@pytest.mark.parametrize(("statement", "id", "words"), HELD, ids=[row[0] for row in HELD])
def test_what_no_file_can_hold_is_rolled_back_or_held_and_can_be_undone(tree, cypher, statement, id, words):
    files, graph = tree.files(), picture(cypher)
    with pytest.raises(Refused, match=re.escape(words)):
        tree.workspace.query(statement, write=True)
    assert (tree.files(), picture(cypher)) == (files, graph)

    cypher(statement)
    for _ in range(2):
        assert words in {held.id: held.reason for held in tree.sync().held}[id]
    with pytest.raises(Refused):
        tree.workspace.resolve(id, take="graph")
    assert tree.workspace.resolve(id, take="file").ok
    assert (tree.files(), picture(cypher)) == (files, graph)
    assert [path.name for path in tree.root.iterdir()] == ["clear"]


@pytest.mark.parametrize(
    ("id", "change", "key", "value"),
    [
        ("p1", "type = 'valve'", "type", "valve"),
        ("feeds", "domain = 'site'", "domain", "site"),
        ("pump", "also_is_a = ['site']", "also_is_a", ["site"]),
        ("v1", "power = 3", "relations", [{"predicate": "power", "value": 3}]),
        ("v1", "feeds = 'p2'", "relations", [{"predicate": "feeds", "object": "p2"}]),
    ],
)
def test_the_statement_that_was_meant_works(tree, cypher, id, change, key, value):
    cypher(f"MATCH (n {{id: '{id}'}}) SET n.{change}")
    (held,) = tree.sync().held
    cypher(held.reason.partition("meant: ")[2])
    assert tree.sync().ok
    assert tree.read(id)[key] == value


def test_a_held_edit_holds_up_only_its_own_item_and_loses_neither_side(tree, cypher):
    cypher("MATCH (n {id: 'p1'}), (v {id: 'v1'}) SET n.parent = 'v1', n.note = 'graph' DETACH DELETE v")
    tree.edit("p1", label="File").edit("p2", label="Other")
    assert counts(tree.sync()) == (1, 1, [], ["p1"])
    tree.write(entity("v2", "valve", edge("feeds", "v1"))).sync()
    cypher("MATCH (n {id: 'p1'}) REMOVE n.parent")
    assert tree.sync().ok
    assert (tree.read("p1")["label"], tree.read("p1")["note"], len(tree.read("p1")["relations"])) == (
        "File",
        "graph",
        2,
    )
    assert_in_step(tree, cypher)


def test_a_node_without_an_id_is_held_by_its_element_id(tree, cypher):
    cypher("CREATE (:Concept {label: 'Nameless'}), (:Concept {id: 5})")
    assert len(tree.sync().held) == 2
    assert tree.workspace.resolve(None, take="file").ok
    assert_in_step(tree, cypher)


def test_a_write_that_touches_the_bookkeeping_is_rolled_back(tree, cypher):
    graph = picture(cypher)
    for statement in ("MATCH (n) DETACH DELETE n", "MATCH (n:_Records) DELETE n", "MATCH (n:_Records) SET n._data = 1"):
        with pytest.raises(Refused, match="bookkeeping"):
            tree.workspace.query(statement, write=True)
    assert picture(cypher) == graph


def test_within_one_write_a_node_with_new_properties_is_the_same_node(tree):
    tree.workspace.query("MATCH (n {id: 'v1'})<-[r:feeds]-() DELETE r SET n = {id: 'v1'}", write=True)
    assert tree.read("p1")["relations"] == [edge("power", value=5)]


def test_a_held_edit_that_is_undone_is_written_down(tree, cypher):
    cypher("MATCH (n {id: 'pump'}) SET n.gloss = 'Long work', n.parent = date() CREATE (:Entity {id: 'typeless'})")
    assert len(tree.workspace.resolve(None, take="file", only_deletes=True).held) == 2
    written = tree.workspace.resolve(None, take="file").discarded.read_text()
    assert ("Long work" in written, "typeless" in written) == (True, True)
