from textwrap import dedent

import pytest

from cleargraph.find.outline import Hierarchy
from cleargraph.graph.statements import statement
from tests.items import concept, entity


def drawn(tree, *arguments):
    result = tree.cli("tree", *arguments)
    assert result.exit_code == 0, result.stderr
    return "\n" + result.stdout


def test_concepts_with_their_entities(tree):
    assert drawn(tree, "machine", "--instances") == dedent("""
        machine  Machine
        ├─ pump  Pump
        │  ├─ booster  Booster
        │  │  └─ p2  P2  (entity)
        │  └─ p1  P1  (entity)
        └─ valve  Valve
           └─ v1  V1  (entity)
        """)


def test_parts_of_entities(tree):
    assert drawn(tree, "works") == "\nworks  WORKS\n├─ p1  P1\n└─ p2  P2\n"
    assert [(x["id"], x["parent"]) for x in tree.json("tree", "--entities")["lines"]] == [
        ("v1", None),
        ("works", None),
        ("p1", "works"),
        ("p2", "works"),
    ]


def test_limits_say_what_they_leave_out(tree):
    assert drawn(tree, "--depth", "1", "--limit", "1") == dedent("""
        machine  Machine
        ├─ pump  Pump  (+1)
        └─ ... 1 more
        ... 1 more
        """)


def test_several_parents_cycles_and_absent_parents(make_tree):
    files = concept("aa") | concept("zz") | concept("both", "zz", also_is_a=["aa"]) | concept("below", "zz/both")
    files |= concept("hen", "egg") | concept("egg", "hen") | concept("chick", "hen") | concept("orphan", "lost")
    assert drawn(make_tree(files)) == dedent("""
        aa  Aa
        └─ both  Both  (also listed elsewhere)
        lost  (no file)
        └─ orphan  Orphan
        zz  Zz
        └─ both  Both
           └─ below  Below
        hen  Hen
        ├─ chick  Chick
        └─ egg  Egg
           └─ hen  Hen  (cycle)
        """)


@pytest.mark.parametrize("name", ["concepts", "entities"])
def test_the_work_grows_with_the_items_and_not_with_their_square(make_tree, name):
    tree = make_tree(concept("top") | entity("whole", "top"))
    for n in range(200):
        tree.write(concept(f"c{n}", "top") | entity(f"e{n}", "top", parents="whole"))
    steps = tree.workspace.query("PROFILE " + statement(f"find/{name}"))
    assert 200 < sum(step["db_hits"] for step in steps) < 200 * 30


def test_a_chain_may_be_longer_than_the_stack():
    rows = [(f"c{n}", None, [(f"c{n - 1}", True)] if n else []) for n in range(5000)]
    assert [line.depth for line in Hierarchy("concept", rows, None).lines(None, 1, {})] == list(range(5000))


@pytest.mark.parametrize("arguments", [["feeds"], ["pump", "--entities"], ["--depth", "-1"], ["--limit", "0"]])
def test_bad_usage(tree, arguments):
    result = tree.cli("tree", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
