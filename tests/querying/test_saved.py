import pytest

from cleargraph import InvalidRequest
from tests.items import concept, entity


def saved(tree, name, **parameters):
    return tree.workspace.query(name, parameters, saved=True, timeout=20).rows


def lattice(layers):
    """Two concepts a layer, each below both of the layer above: the paths double with every layer."""
    files = concept("a0") | concept("b0") | entity("7", f"a{layers - 1}")
    for n in range(1, layers):
        for side in "ab":
            files |= concept(f"{side}{n}", also_is_a=[f"a{n - 1}", f"b{n - 1}"])
    return files


def test_hierarchies(tree):
    assert saved(tree, "instances", concept="pump") == [
        {"id": "p1", "label": "P1", "type": "pump"},
        {"id": "p2", "label": "P2", "type": "booster"},
    ]
    assert [row["id"] for row in saved(tree, "descendants", concept="machine")] == ["booster", "pump", "valve"]
    assert [(row["id"], row["distance"]) for row in saved(tree, "ancestors", concept="booster")] == [
        ("pump", 1),
        ("machine", 2),
    ]


def test_all_that_is_said_about_an_entity(tree):
    def said(id):
        return [tuple(row.values())[:6] for row in saved(tree, "about", entity=id)]

    assert said("p2") == [
        ("edge", "p2", "p2", "INSTANCE_OF", "booster", None),
        ("edge", "p2", "p2", "PART_OF", "works", None),
        ("edge", "p2", "p2", "feeds", "p1", None),
        ("fact", "f-1", "p2", "power", 7, "kW"),
    ]
    assert {("edge", "p1", "p1", "feeds", "v1", None), ("negative", "n-1", "v1", None, None, None)} < set(said("v1"))


def test_no_rows_for_a_wrong_id_is_an_error(tree):
    assert saved(tree, "descendants", concept="valve") == []
    with pytest.raises(InvalidRequest, match=r"Did you mean pump\?"):
        saved(tree, "instances", concept="pumps")


def test_neither_saved_queries_nor_idioms_enumerate_paths(make_tree):
    tree = make_tree(lattice(40))
    assert len(saved(tree, "descendants", concept="a0")) == 78
    assert saved(tree, "ancestors", concept="a39")[-1] == {"id": "b0", "label": "B0", "distance": 39}
    assert [row["id"] for row in saved(tree, "instances", concept="a0")] == ["7"]
    assert saved(tree, "about", entity=7)[0]["object"] == "a39"
    down, up = (idiom.statement for idiom in tree.workspace.schema().idioms[:2])
    assert len(tree.workspace.query(down, {"concept": "a0"})) == 1
    assert len(tree.workspace.query(up, {"concept": "a39"})) == 78
    assert len(tree.workspace.find.tree().lines) == 2 + 39 * 4


def test_schema_lists_what_is_in_use(tree, cypher):
    cypher("CREATE (:Note {text: 'mine'})")
    schema = tree.workspace.schema()
    labels, types = {x.label: x for x in schema.labels}, {x.type: x for x in schema.types}
    assert " ".join(labels) == "Assertion Concept Entity Evidence Fact Lesson Negative Note Relation Value"
    assert (labels["Relation"].nodes, labels["Relation"].properties["range_unit"]) == (2, 1)
    assert (types["feeds"].edges, types["power"].sources, types["power"].targets) == (2, ["Entity"], ["Value"])
    assert "  IS_A (3)" in tree.cli("schema").stdout


def test_every_idiom_finds_something(tree):
    tree.write(entity("lost", "nothing"))
    for idiom in tree.workspace.schema().idioms:
        result = tree.workspace.query(idiom.statement, {"concept": "pump"})
        assert result.rows and not result.notices, idiom.statement
