import pytest

from cleargraph import InvalidRequest
from tests.items import concept, edge, entity


def ids(some):
    return [thing.id for thing in some.first]


def test_an_entity_with_its_edges_and_facts(tree):
    tree.edit("p1", relations=[edge("power", value=5), edge("feeds", "ghost")])
    p1, p2 = map(tree.workspace.find.show, ["p1", "p2"])
    assert (p1.path, p1.properties["label"], ids(p1.parents)) == (
        "clear/ontology/entities/works/p1.json",
        "P1",
        ["works"],
    )
    assert [(end.kind, end.id) for end in p1.edges_out["feeds"].first] == [("missing", "ghost")]
    assert [(end.value, end.unit, end.edge["evidence_kind"]) for end in p1.edges_out["power"].first] == [
        (5, "kW", "named")
    ]
    assert ids(p1.edges_in["feeds"]) == ["p2"]
    (fact,) = p2.facts.first
    assert (fact.id, fact.status, [(a.predicate, a.value) for a in fact.assertions]) == (
        "f-1",
        "established",
        [("power", 7)],
    )
    text = tree.cli("show", "p2").stdout
    assert "  feeds        p1  P1\n" in text
    assert "  f-1  [established] Claim f-1\n         p2 power 7 kW\n" in text


def test_every_other_kind(tree):
    show = tree.workspace.find.show
    pump, power = show("pump"), show("power")
    assert (ids(pump.parents), ids(pump.children), ids(pump.lessons)) == (["machine"], ["booster"], ["l-1"])
    assert {type: ids(some) for type, some in pump.edges_in.items()} == {"DOMAIN": ["power"], "INSTANCE_OF": ["p1"]}
    assert ([(s.subject, s.value) for s in power.statements.first], ids(power.facts)) == ([("p1", 5)], ["f-1"])
    assert [(s.subject, s.value) for s in show("f-1").statements.first] == [("p2", 7)]
    assert (ids(show("v1").negatives), ids(show("n-1").edges_out["ABOUT"])) == (["n-1"], ["v1"])
    assert tree.json("show", "l-1")["path"] == "clear/knowledge/lessons/l-1.json"


def test_long_lists_are_cut_and_counted(tree):
    for n in range(30):
        tree.write(concept(f"sub{n:02}", "site"))
    children = tree.workspace.find.show("site", limit=2).children
    assert (children.total, ids(children)) == (30, ["sub00", "sub01"])
    assert "... 10 more" in tree.cli("show", "site").stdout


def test_a_held_edit_of_any_shape_is_shown(tree, cypher):
    cypher("MATCH (c:Concept {id: 'pump'}) SET c.label = [1, 2], c.aliases = 5, c.at = point({x: 1, y: 2})")
    result = tree.cli("show", "booster")
    assert "  pump  [1, 2]" in result.stdout
    assert "pump.json is held" in result.stderr
    assert [tree.cli(*arguments).exit_code for arguments in (["show", "pump"], ["tree"], ["show", "x"])] == [0, 0, 2]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("pump", "Say concept:pump or entity:pump"),
        ("boster", r"Did you mean booster\?"),
        ("风机", r"Did you mean fan\?"),
        ("nothing", "has no file"),
        ("relation:valve", "of the kind concept"),
        ("'}) DETACH DELETE n //\ud800", "is not in the graph"),
        ("", "is not in the graph"),
    ],
)
def test_a_name_that_is_not_one_item(tree, name, reason):
    tree.write(entity("pump", "nothing") | concept("fan", aliases=["风机"]))
    with pytest.raises(InvalidRequest, match=reason):
        tree.workspace.find.show(name)
    assert tree.workspace.find.show("entity:pump").kind == "entity"
