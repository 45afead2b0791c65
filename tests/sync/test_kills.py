"""The client is killed after each of its writes in turn."""

import shutil
from itertools import count

import pytest

from tests.items import concept, plant
from tests.sync import children
from tests.sync.checks import NOTHING, counts, label, picture

GRAPH_EDITS = """
    MATCH (p {id: 'p1'}), (v {id: 'v1'}), (m {id: 'p2'})-[r:PART_OF]->()
    SET p.note = 'Graph', m.label = 'Moved' DELETE r DETACH DELETE v CREATE (:Concept {id: 'fan'})
"""


@pytest.fixture
def interrupted(make_tree, cypher):
    """Yields a tree for each write of an action, killed there, and last one that was left to finish."""

    def trees(action, prepare):
        for step in count():
            cypher("MATCH (n) DETACH DELETE n")
            tree = make_tree(plant())
            prepare(tree)
            before = tree.files()
            code = children.run(children.die_at, step, tree.root, tree.environment, action)
            assert code in (0, children.KILLED)
            yield tree, before
            tree.workspace.close()
            shutil.rmtree(tree.root)
            if code == 0:
                assert step > 5
                return

    return trees


def test_a_sync_both_ways(interrupted, cypher):
    def prepare(tree):
        tree.sync()
        cypher(GRAPH_EDITS)
        tree.edit("p1", label="File").remove("l-1").write(concept("tank"))

    endings, halfway, whole = [], [], set()
    for tree, before in interrupted("sync", prepare):
        whole.update(before.values())
        halfway.append({path: data for path, data in tree.files().items() if path.endswith(".json")})
        assert tree.sync().ok
        assert counts(tree.sync(full=True)) == NOTHING
        endings.append((tree.files(), picture(cypher)))
    assert all(ending == endings[-1] for ending in endings)
    whole.update(endings[-1][0].values())
    assert all(data in whole for files in halfway for data in files.values())
    assert (label(cypher, "p1"), label(cypher, "p2"), label(cypher, "v1")) == ("File", "Moved", None)


def test_an_edit_after_the_kill_is_no_conflict_and_a_revert_is_not_undone(interrupted, cypher):
    def prepare(tree):
        tree.sync()
        tree.edit("p1", label="First").edit("p2", label="First")

    for tree, _ in interrupted("sync", prepare):
        assert tree.edit("p1", label="Second").edit("p2", label="P2").sync().ok
        assert (label(cypher, "p1"), label(cypher, "p2"), tree.read("p2")["label"]) == ("Second", "P2", "P2")


def test_a_rename_is_finished_or_never_began(interrupted, cypher):
    changed = []
    for tree, before in interrupted("rename", lambda tree: tree.sync()):
        assert tree.sync().ok
        assert cypher("MATCH (m:Missing) RETURN m") == []
        changed.append(before.items() ^ tree.files().items())
    assert all(files in (set(), changed[-1]) for files in changed)
    assert changed[-1]
