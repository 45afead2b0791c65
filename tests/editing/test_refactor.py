import errno

import pytest

from cleargraph import InvalidRequest, Refused
from cleargraph.sync import apply
from tests.items import concept, edge, entity, fact
from tests.sync.checks import assert_in_step, one, picture, set_label


@pytest.fixture
def relied_on(tree, cypher):
    """Has a fact for each term, which records that term's fingerprint."""
    tree.write(concept("mover", "machine", gloss="A pump", aliases=["Driver"]) | concept("tap", gloss="Other")).sync()
    for row in cypher("MATCH (n:Concept|Relation) RETURN n.id AS id, n.fingerprint AS fingerprint"):
        tree.write(fact(f"on-{row['id']}", text=f"About the {row['id']}", definitions={row["id"]: row["fingerprint"]}))
    tree.sync()
    return tree


def stale(tree):
    return sorted(f.id for f in tree.workspace.validate().findings if f.code == "definition_changed")


@pytest.mark.parametrize(
    ("old", "new"), [("pump", "lifter"), ("machine", "device"), ("power", "rating"), ("p2", "P2"), ("works", "w")]
)
def test_a_rename_leaves_no_reference_behind_and_flags_no_fact(relied_on, cypher, old, new):
    texts = one(cypher, "MATCH (f:Fact) WITH f ORDER BY f.id RETURN collect(f.text)")
    edges = one(cypher, "MATCH ()-[r]->() RETURN count(r)")
    result = relied_on.workspace.edit.rename(old, new)
    assert (result.ok, result.flagged_facts, stale(relied_on)) == (True, [], [])
    assert cypher("MATCH (n) WHERE n:Missing OR n.id = $old RETURN n", old=old) == []
    assert one(cypher, "MATCH ()-[r]->() WHERE type(r) <> $old RETURN count(r)", old=old) == edges
    assert one(cypher, "MATCH (f:Fact) WITH f ORDER BY f.id RETURN collect(f.text)") == texts
    assert_in_step(relied_on, cypher)


def test_a_renamed_node_keeps_what_others_attached_to_it_and_takes_up_dangling_references(tree, cypher):
    tree.write(entity("v2", "valve", edge("feeds", "tap"))).sync()
    cypher("MATCH (v {id: 'v1'}) SET v:Mine CREATE (:Firm)-[:OWNS]->(v)")
    tree.workspace.edit.rename("v1", "tap")
    assert one(cypher, "MATCH (:Firm)-[:OWNS]->(v:Mine:Entity) RETURN [v.id, COUNT { (v)<-[:feeds]-() }]") == ["tap", 2]


def test_a_dry_run_shows_the_same_changes_and_makes_none(tree, cypher):
    set_label(cypher, "pump", "Not synced yet")
    before = tree.files(), picture(cypher)
    preview = tree.json("rename", "pump", "lifter", "--dry-run")
    assert (tree.files(), picture(cypher)) == before
    assert preview == tree.json("rename", "pump", "lifter")
    assert tree.read("lifter")["label"] == "Not synced yet"


def test_a_move_takes_the_folder_along_and_flags_only_that_concepts_facts(relied_on, cypher):
    relied_on.edit("pump", also_is_a=["site"])
    assert relied_on.workspace.edit.move("pump", "site").ok
    assert (relied_on.path("booster"), "also_is_a" in relied_on.read("pump")) == (
        "ontology/concepts/site/pump/booster.json",
        False,
    )
    assert relied_on.json("move", "valve", "--top")["flagged_facts"] == ["on-valve"]
    assert stale(relied_on) == ["on-pump", "on-valve"]
    assert_in_step(relied_on, cypher)


@pytest.mark.parametrize(
    ("into", "flagged"), [("mover", []), ("tap", ["on-pump"]), ("booster", ["on-booster", "on-pump"])]
)
def test_merging_concepts_flags_a_fact_only_if_its_meaning_changed(relied_on, cypher, into, flagged):
    result = relied_on.workspace.edit.merge("pump", into)
    assert result.flagged_facts == stale(relied_on) == flagged
    assert (relied_on.read("p1")["type"], "Pump" in relied_on.read(into)["aliases"]) == (into, True)
    assert relied_on.path("booster").endswith("/machine/booster.json" if into == "booster" else f"/{into}/booster.json")
    assert cypher("MATCH (n) WHERE n:Missing OR n.id = 'pump' RETURN n") == []
    assert_in_step(relied_on, cypher)


def test_merging_entities_joins_their_edges_and_properties(tree, cypher):
    tree.edit("p2", properties={"a": 2, "b": 2}, relations=[edge("feeds", "v1"), edge("feeds", "works")])
    tree.edit("p1", properties={"a": 1}).edit("l-1", about=["p1", "p2"])
    assert tree.cli("merge", "p2", "p1").exit_code == 0
    merged = tree.read("p1")
    assert merged["relations"] == [edge("feeds", "v1"), edge("power", value=5), edge("feeds", "works")]
    assert (merged["properties"], merged["type"], tree.read("l-1")["about"]) == ({"a": 1, "b": 2}, "pump", ["p1"])
    assert tree.read("f-1")["assertions"][0]["subject"]["id"] == "p1"
    assert_in_step(tree, cypher)


def test_deprecating(relied_on, cypher):
    assert relied_on.json("deprecate", "pump", "--replaced-by", "mover")["flagged_facts"] == []
    assert one(cypher, "MATCH (c {id: 'pump'}) RETURN [c.status, c.replaced_by]") == ["deprecated", "mover"]


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ("rename pump feeds", 1, "taken by the relation"),
        ("rename pump ../x", 1, "not an id"),
        ("rename p1 V1", 1, "taken by the entity v1"),
        ("rename pmup x1", 2, "Did you mean pump"),
        ("rename f-1 f-2", 2, "no concept, relation or entity"),
        ("move machine booster", 1, "cycle"),
        ("move pump pump", 1, "cycle"),
        ("move pump works", 2, "is no concept"),
        ("move feeds --top", 1, "has no parent"),
        ("merge machine booster", 1, "cycle"),
        ("merge pump pump", 1, "itself"),
        ("deprecate p1", 2, "no concept or relation"),
        ("deprecate pump --replaced-by feeds", 2, "is no concept"),
    ],
)
def test_a_bad_request_changes_nothing(tree, arguments, code, words):
    files, result = tree.files(), tree.cli(*arguments.split())
    assert (result.exit_code, words in result.stderr, tree.files()) == (code, True, files)


def test_an_id_that_names_two_items_needs_its_kind(tree):
    tree.write(entity("pump", "pump"))
    with pytest.raises(InvalidRequest, match="concept:pump or entity:pump"):
        tree.workspace.edit.rename("pump", "lifter")
    tree.workspace.edit.rename("concept:pump", "lifter")
    assert (tree.read("pump")["type"], tree.read("l-1")["about"]) == ("lifter", ["pump", "lifter"])


def test_a_referrer_that_cannot_be_read_stops_the_edit(tree):
    files = tree.write({tree.path("p1"): "{"}).files()
    with pytest.raises(Refused, match="touches p1"):
        tree.workspace.edit.rename("pump", "lifter")
    assert tree.files() == files


@pytest.mark.parametrize("failing", range(3))
def test_an_edit_that_fails_midway_is_undone(tree, cypher, monkeypatch, failing):
    files, calls, swap = tree.files(), [], apply.swap

    def fail_once(*paths):
        calls.append(paths)
        if len(calls) == failing + 1:
            raise OSError(errno.EIO, "Input/output error")
        swap(*paths)

    monkeypatch.setattr(apply, "swap", fail_once)
    with pytest.raises(Refused, match="Input/output error"):
        tree.workspace.edit.rename("pump", "lifter")
    assert tree.files() == files
    assert_in_step(tree, cypher)
