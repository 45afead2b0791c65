"""Three workspaces and a raw Cypher client take seeded random turns on one graph."""

import contextlib
import os
import random
import re

import pytest
from neo4j.exceptions import ConstraintError

from cleargraph import InvalidRequest, Refused
from tests.items import concept, edge, entity
from tests.sync.checks import NOTHING, assert_in_step, counts, picture

IDS = ["e0", "e1", "e2", "e3", "e4", "e5"]
TOKEN = re.compile(r"token\d+")
SEEDS = range(int(os.environ.get("CLEARGRAPH_TEST_SEEDS", "6")))
GRAPH_EDITS = [
    "MATCH (n:Entity {id: $id}) SET n.label = $token",
    "MATCH (n:Entity {id: $id}) SET n.aliases = coalesce(n.aliases, []) + $token",
    "MATCH (n:Entity {id: $id}) SET n.aliases = n.aliases[1..], n.size = $token",
    "MATCH (n:Entity {id: $id}), (o:Entity {id: $other}) CREATE (n)-[:feeds {note: $token}]->(o)",
    "MATCH (n:Entity {id: $id}) CREATE (n)-[:reads]->(:Value {value: $token})",
    "MATCH (n:Entity {id: $id})-[:reads]->(v) WITH v LIMIT 1 SET v.value = $token",
    "MATCH (n:Entity {id: $id})-[r:feeds|reads]->() WITH r LIMIT 1 DELETE r",
    """MATCH (n:Entity {id: $id}), (o:Entity {id: $other}) OPTIONAL MATCH (n)-[r:PART_OF]->() DELETE r
       CREATE (n)-[:PART_OF]->(o)""",
    "MATCH (n:Entity {id: $id}) DETACH DELETE n",
    "MATCH (n:Entity {id: $id}) SET n.id = $other",
    "MATCH (c:Concept {id: 'pump'}) CREATE (:Entity {id: $id, label: $token})-[:INSTANCE_OF]->(c)",
]


class World:
    def __init__(self, seed, trees, cypher):
        self.rng, self.trees, self.cypher = random.Random(seed), trees, cypher
        self.tokens = 0
        self.seen = set()
        """Every value that was in a file or in the graph when a sync ran."""
        self.appended = set()
        """The values added to a list that nobody removes from."""

    def token(self):
        self.tokens += 1
        return f"token{self.tokens}"

    def edit_file(self):
        tree, id, other, token = self.rng.choice(self.trees), *self.rng.sample(IDS, 2), self.token()
        if not list(tree.clear.rglob(f"{id}.json")):
            tree.write(entity(id, "pump", label=token))
            return
        now, path = tree.read(id), tree.path(id)
        edges = now.get("relations", [])
        self.rng.choice(
            [
                lambda: tree.edit(id, label=token),
                lambda: tree.edit(id, note=token),
                lambda: tree.edit(id, aliases=[*now.get("aliases", []), token]),
                lambda: tree.edit(id, relations=[*edges, edge("feeds", other, note=token)]),
                lambda: tree.edit(id, relations=[*edges[1:], edge("reads", value=token)]),
                lambda: tree.write({path: None}).write({f"ontology/entities/{other}/{id}.json": now}),
                lambda: tree.remove(id),
            ]
        )()

    def edit_graph(self):
        id, other = self.rng.sample(IDS, 2)
        with contextlib.suppress(ConstraintError):
            self.cypher(self.rng.choice(GRAPH_EDITS), id=id, other=other, token=self.token())

    def append(self):
        tree, token = self.rng.choice([*self.trees, None]), self.token()
        self.appended.add(token)
        if tree:
            tree.edit("pump", aliases=[*tree.read("pump").get("aliases", []), token])
        else:
            self.cypher("MATCH (c:Concept {id: 'pump'}) SET c.aliases = c.aliases + $token", token=token)

    def sync(self, tree=None):
        tree = tree or self.rng.choice(self.trees)
        graph = self.cypher("MATCH (n:Entity) RETURN n, [(n)-[r]->(t) | [properties(r), t.value]] AS edges")
        local = set(TOKEN.findall(str(tree.files())))
        result = tree.sync(allow_deletes=True)
        assert result.held == []
        self.seen |= set(TOKEN.findall(str(graph)))
        # What is in a conflict is still the user's own, to overwrite or to keep.
        in_conflict = [(tree.root / c.path).read_text() for c in result.conflicts if (tree.root / c.path).exists()]
        self.seen |= local - set(TOKEN.findall(str(in_conflict)))
        return result

    def resolve(self, tree=None):
        tree = tree or self.rng.choice(self.trees)
        if self.sync(tree).conflicts:
            self.seen |= set(TOKEN.findall(str(tree.files())))
            assert tree.workspace.resolve(None, take=self.rng.choice(["file", "graph"])).ok

    def refactor(self):
        tree = self.rng.choice(self.trees)
        self.sync(tree)
        with contextlib.suppress(Refused, InvalidRequest):
            self.rng.choice([tree.workspace.edit.rename, tree.workspace.edit.move])(*self.rng.sample(IDS, 2))

    def check(self):
        graph = picture(self.cypher)
        self.rng.choice(self.trees).workspace.status()
        assert picture(self.cypher) == graph

    def restorable(self):
        found = set()
        for tree in self.trees:
            for id in IDS:
                with contextlib.suppress(InvalidRequest):
                    found |= set(TOKEN.findall(str(tree.workspace.history.versions(id))))
        return found


@pytest.mark.parametrize("seed", SEEDS)
def test_all_converge_and_every_value_seen_is_present_or_restorable(make_tree, cypher, seed):
    trees = [make_tree(shared=True) for _ in range(3)]
    trees[0].write(concept("pump") | {path: d for id in IDS[:4] for path, d in entity(id, "pump").items()})
    world = World(seed, trees, cypher)
    for tree in trees:
        tree.sync()
    turns = {world.edit_file: 8, world.edit_graph: 6, world.append: 2, world.sync: 6, world.resolve: 1}
    turns |= {world.refactor: 1, world.check: 1}
    for turn in world.rng.choices(list(turns), list(turns.values()), k=150):
        turn()
    for tree in trees * 2:
        world.resolve(tree)

    assert [counts(tree.sync()) for tree in trees] == [NOTHING] * 3
    assert trees[0].files() == trees[1].files() == trees[2].files()
    assert set(trees[0].read("pump")["aliases"]) == world.appended
    assert len(world.seen) > 20
    assert world.seen - set(TOKEN.findall(str(trees[0].files()))) - world.restorable() == set()
    assert_in_step(trees[0], cypher)
