"""A rename in the graph, against edits of the files that were made meanwhile."""

import pytest

from tests.items import concept, edge, entity, plant
from tests.sync.checks import assert_in_step, counts, label, one
from tests.sync.test_deletes import many


@pytest.fixture(params=["another client", "another workspace", "a reader in between"])
def renaming(request, make_tree, cypher):
    """A tree, and a way to rename in its graph."""
    tree = make_tree(plant())
    tree.sync()

    def rename(old, new):
        if request.param == "another workspace":
            make_tree(shared=True).workspace.edit.rename(old, new)
            return
        cypher("MATCH (n {id: $old}) SET n.id = $new", old=old, new=new)
        if request.param == "a reader in between":
            tree.workspace.query("RETURN 1")

    return tree, rename


def test_edits_follow_the_rename(renaming, cypher):
    tree, rename = renaming
    tree.edit("v1", label="Edited").edit("p1", relations=[edge("feeds", "v1", note="Edited")])
    tree.write(concept("jockey", "machine/pump") | entity("p3", "pump", edge("feeds", "v1")))
    for old, new in (("v1", "v2"), ("v2", "tap"), ("pump", "lifter")):
        rename(old, new)
    assert tree.sync().ok
    assert (tree.read("tap")["label"], tree.read("p1")["relations"]) == (
        "Edited",
        [edge("feeds", "tap", note="Edited")],
    )
    assert tree.path("jockey") == "ontology/concepts/machine/lifter/jockey.json"
    assert cypher("MATCH (n) WHERE n:Missing OR n.id IN ['v1', 'v2', 'pump'] RETURN n") == []
    assert_in_step(tree, cypher)


@pytest.mark.parametrize(("side", "winner"), [("file", "File"), ("graph", "Graph")])
def test_a_clash_in_a_renamed_item_is_one_conflict(renaming, cypher, side, winner):
    tree, rename = renaming
    tree.edit("v1", label="File")
    cypher("MATCH (n {id: 'v1'}) SET n.label = 'Graph'")
    rename("v1", "tap")
    for _ in range(2):
        assert (counts(tree.sync())[2:], tree.read("v1")["label"], len(tree.files())) == ((["v1"], []), "File", 14)
    assert tree.workspace.resolve("v1", take=side).ok
    assert (tree.read("tap")["label"], label(cypher, "v1"), len(tree.files())) == (winner, None, 14)
    assert_in_step(tree, cypher)


def test_many_renames_are_no_deletes(make_tree, cypher):
    tree, other = make_tree(many(), shared=True), make_tree(shared=True)
    tree.sync()
    other.sync()
    tree.workspace.query("MATCH (e:Entity) SET e.id = 'new_' + e.id", write=True)
    assert (other.sync().ok, other.files(), len(tree.files())) == (True, tree.files(), 31)


def test_a_rename_that_replaces_every_property_is_still_one(tree, cypher):
    cypher("MATCH (n {id: 'p2'}) SET n = {id: 'p9', label: 'New'}")
    assert tree.sync().ok
    assert tree.read("f-1")["assertions"][0]["subject"]["id"] == "p9"


def test_a_node_whose_edit_is_held_follows_a_rename_and_a_new_unit(tree, cypher):
    cypher("MATCH (n {id: 'p1'}), (r {id: 'feeds'}) SET n.type = 'x', r.id = 'supplies'")
    assert counts(tree.sync())[3] == ["p1"]
    tree.edit("power", range={"form": "quantity", "unit": "W"}).sync()
    tree.workspace.query("MATCH (n {id: 'v1'}) SET n.label = 'Unrelated'", write=True)
    cypher("MATCH (n {id: 'p1'}) REMOVE n.type SET n.note = 'Released'")
    assert tree.sync().ok
    assert tree.read("p1")["relations"] == [edge("supplies", "v1"), edge("power", value=5)]
    assert one(cypher, "MATCH (v:Value) RETURN v.unit") == "W"
    assert_in_step(tree, cypher)
