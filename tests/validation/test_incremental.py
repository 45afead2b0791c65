"""An incremental run gives what a full one gives."""

import random
from collections import Counter

import pytest

from tests.items import assertion, concept, edge, entity, fact, plant, relation
from tests.validation.support import found, put

ENTITIES = ["e1", "e2", "e3", "e4", "E4", "e5"]
TYPES = ["machine", "pump", "booster", "valve", "site", "engine", "unknown"]
VOCABULARY = (
    {path: document for path, document in plant().items() if "/concepts/" in path or "/relations/" in path}
    | concept("engine", "machine", status="deprecated")
    | relation("located", "site", functional=True)
    | relation("drives", "machine", status="deprecated")
)
SETTINGS = "[validate]\npacks = ['core', 'quality']\n[jobs.whole]"


def random_entity(rng, id):
    edges = [
        edge("power", value=rng.choice([1, 1000, "high"]), unit=rng.choice(["kW", "W", "kg"]))
        if rng.random() < 0.4
        else edge(rng.choice(["feeds", "located", "located", "drives", "undefined"]), rng.choice(ENTITIES))
        for _ in range(rng.randrange(4))
    ]
    parents, label = rng.choice(["", "", *ENTITIES[:3]]), rng.choice(["Label", "Label ", ...])
    return entity(id, rng.choice(TYPES), *edges, parents=parents, label=label)


def random_fact(rng, id):
    """Few subjects and many objects, so that facts meet at the one and are alone with the other."""
    assertions = []
    for _ in range(rng.choice([0, 1, 1, 1, 2])):
        subject = rng.choice(ENTITIES[:2]), rng.choice(TYPES)
        if rng.random() < 0.4:
            assertions.append(assertion("power", *subject, "quantity", rng.choice([1, 2]), unit="kW"))
        else:
            assertions.append(
                assertion(rng.choice(["located"] * 4 + ["drives"]), *subject, "instance", rng.choice(ENTITIES))
            )
    keys = rng.choice([{}, {}, {"review": {"decision": "retracted"}}, {"scope_spec": {"conditions": {"run": id}}}])
    return fact(id, *assertions, text=rng.choice("AB"), **keys)


def change(tree, rng, cypher):
    """Any entity or fact comes, goes, moves or changes: mostly in a file, sometimes in the graph."""
    id, luck = rng.choice([*ENTITIES, *(f"f-{n}" for n in range(6))]), rng.random()
    if luck < 0.08:
        cypher("MATCH (e:Entity {id: $id}) DETACH DELETE e", id=id)
    elif luck < 0.16:
        cypher(
            "MATCH (a:Entity {id: $a}), (b:Entity {id: $b}) CREATE (a)-[:located]->(b)", a=id, b=rng.choice(ENTITIES)
        )
    else:
        tree.write({path: None for path in tree.files() if path.endswith(f"/{id}.json")})
        files = random_fact(rng, id) if id.startswith("f") else random_entity(rng, id)
        tree.write({} if luck < 0.35 else dict.fromkeys(files, "{") if luck < 0.4 else files)


@pytest.mark.parametrize(("seed", "shared"), [(1, False), (2, False), (3, True)])
def test_incremental_runs_equal_full_ones(make_tree, cypher, seed, shared):
    rng, tree = random.Random(seed), make_tree(VOCABULARY, shared=shared)
    put(tree, "cleargraph.toml", SETTINGS).sync()
    codes, incremental = Counter(), 0
    for _ in range(50):
        for _ in range(rng.choice([1, 1, 1, 3])):
            change(tree, rng, cypher)
            if rng.random() < 0.4:
                tree.sync(allow_deletes=True)
        # The full run is another job's, so that errors in what is remembered would pile up.
        quick, full = tree.workspace.validate(), tree.workspace.validate(job="whole", full=True)
        assert (quick.findings, quick.checked, quick.failures) == (full.findings, full.checked, [])
        assert full.rechecked is None
        incremental += quick.rechecked is not None
        codes.update(finding.code for finding in full.findings)
    assert incremental >= 15
    assert len(codes) >= 14


def test_only_an_edit_s_neighbours_are_checked_again(tree):
    for n in range(30):
        tree.write(entity(f"x{n}", "valve"))
    tree.sync()
    assert [tree.workspace.validate().rechecked for _ in range(2)] == [None, 0]
    result = tree.edit("v1", type="site").workspace.validate()
    # v1, its old and its new type, and p1, which feeds it.
    assert (result.rechecked, [(finding.code, finding.id) for finding in result.findings]) == (
        4,
        [("relation_invalid", "p1")],
    )
    assert tree.edit("feeds", range="site").workspace.validate().rechecked is None


def test_a_held_edit_and_its_undoing_are_both_seen(tree, cypher):
    assert found(tree) == []
    cypher("MATCH (e:Entity {id: 'v1'}) SET e.type = 'pump' REMOVE e.label")
    assert found(tree) == [("label_missing", "v1")]
    cypher("MATCH (e:Entity {id: 'v1'}) SET e.label = 'V1' REMOVE e.type")
    assert found(tree) == []


def test_rows_from_another_graph_are_not_built_on(tree, cypher):
    assert found(tree.edit("v1", label=...)) == [("label_missing", "v1")]
    cypher("MATCH (n) DETACH DELETE n")
    result = tree.edit("v1", label="V1").workspace.validate()
    assert (result.findings, result.rechecked) == ([], None)


@pytest.mark.parametrize("shared", [False, True])
def test_a_full_run_answers_for_the_files_and_not_for_the_graph_that_it_started_on(make_tree, cypher, shared):
    tree = make_tree(plant(), shared=shared)
    tree.sync()
    assert found(tree, full=True) == []
    assert found(tree.edit("v1", label=...), full=True) == [("label_missing", "v1")]
    tree.edit("v1", label="V1").sync()
    cypher("MATCH (e:Entity {id: 'p1'}) REMOVE e.label")
    assert found(tree, full=True) == [("label_missing", "p1")]
