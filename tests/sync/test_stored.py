"""What a released version stored still opens. The files in `stored/` are never regenerated, only added to."""

import base64
import json
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

from cleargraph.progress import silent
from cleargraph.site import Site
from tests.sync.checks import assert_in_step, counts, label

STORED = sorted((Path(__file__).parent / "stored").glob("*.json"))


def decoded(value):
    return base64.b64decode(value["base64"]) if value.keys() == {"base64"} else value


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_a_stored_graph_and_state_open_whole(make_tree, cypher, monkeypatch, path):
    """In each, `v1` was deleted and `p1` relabelled; an edit of `p2` waits in the graph, and one of `f-1` is held."""
    stored = json.loads(path.read_bytes(), object_hook=decoded)
    monkeypatch.setattr(time, "time", lambda: stored["time"])
    make_tree().sync()  # For the constraints.
    cypher("MATCH (n) DETACH DELETE n")
    cypher(
        """UNWIND $nodes AS node CREATE (n:$(node[0])) SET n = node[1] WITH collect(n) AS nodes
        UNWIND $edges AS edge WITH edge, nodes[edge[0]] AS source, nodes[edge[3]] AS target
        CREATE (source)-[r:$(edge[1])]->(target) SET r = edge[2]""",
        nodes=stored["nodes"],
        edges=stored["edges"],
    )
    tree = make_tree(stored["files"])
    site = Site(tree.workspace.root, tree.settings, silent)
    site.folder.mkdir(parents=True)
    for name, file in (("base", site.base_path()), ("kept", site.folder / "kept.sqlite")):
        with closing(sqlite3.connect(file)) as database:
            database.executescript("\n".join(stored[name]))

    assert counts(tree.edit("pump", label="File").sync()) == (1, 1, [], ["f-1"])
    assert (tree.read("p2")["label"], len(tree.workspace.history.log())) == ("Waiting", 4)
    assert tree.workspace.resolve("f-1", take="file").ok
    assert_in_step(tree, cypher)
    for id in ("v1", "p1"):
        tree.workspace.history.restore(id)
    assert (label(cypher, "v1"), label(cypher, "p1")) == ("V1", "P1")
