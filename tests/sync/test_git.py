"""Everyday git never silently rewrites a team's graph."""

import pytest

from cleargraph import Refused
from tests.items import concept, plant
from tests.sync.checks import NOTHING, counts, label, picture, set_label


@pytest.fixture
def shared(make_tree):
    tree = make_tree(plant(), shared=True).commit()
    tree.sync()
    return tree


def branch_off(tree):
    """Leaves the tree on `draft`, which has one more item, one less and one changed."""
    tree.git("switch", "-c", "draft")
    return tree.write(concept("tank")).remove("v1").edit("p1", label="Draft").commit()


def test_after_a_switch_a_shared_sync_stops_and_both_ways_out_work(shared, cypher):
    graph = picture(cypher)
    stopped = branch_off(shared).cli("sync")
    assert (stopped.exit_code, "from main to draft" in stopped.stderr, picture(cypher)) == (1, True, graph)
    assert "--confirm" in shared.workspace.status().stop
    with pytest.raises(Refused):
        shared.workspace.query("CREATE (:Concept {id: 'fan'})", write=True)
    shared.git("switch", "main")
    assert counts(shared.sync()) == NOTHING
    shared.git("switch", "draft")
    assert shared.cli("sync", "--confirm").exit_code == 0
    assert (label(cypher, "p1"), counts(shared.sync())) == ("Draft", NOTHING)


def test_a_private_graph_follows_the_branch(tree, cypher):
    graph = picture(cypher)
    tree.commit().sync()
    assert counts(branch_off(tree).sync()) == (3, 0, [], [])
    tree.git("switch", "main")
    tree.workspace.query("RETURN 1")
    assert (picture(cypher), counts(tree.sync()), tree.git("status", "--porcelain")) == (graph, NOTHING, "")


def test_edits_waiting_in_a_private_graph_do_not_cross_branches_unasked(tree, cypher):
    tree.commit().sync()
    cypher("MATCH (n {id: 'p1'}) SET n.note = 'Meant for main'")
    branch_off(tree)
    answer = tree.workspace.query("MATCH (n {id: 'tank'}) RETURN n.label AS label")
    assert (list(answer), "p1 is held" in answer.notices[0]) == ([{"label": "Tank"}], True)
    with pytest.raises(Refused, match="edits that no file has"):
        tree.sync()
    assert tree.git("status", "--porcelain") == ""
    tree.git("switch", "main")
    assert tree.sync().ok
    assert (tree.read("p1")["note"], label(cypher, "p1")) == ("Meant for main", "P1")


@pytest.fixture
def received(shared, cypher):
    set_label(cypher, "p1", "Once")
    shared.sync()
    cypher("MATCH (p {id: 'p1'}), (v {id: 'v1'}) SET p.label = 'Team' DETACH DELETE v CREATE (:Concept {id: 'tank'})")
    assert counts(shared.sync()) == (0, 3, [], [])
    return shared


@pytest.mark.parametrize(
    ("command", "undone"),
    [
        ("checkout -- .", ["p1", "v1"]),
        ("reset --hard", ["p1", "v1"]),
        ("stash", ["p1", "v1"]),
        ("stash --include-untracked", ["tank", "p1", "v1"]),
        ("clean -fd", ["tank"]),
    ],
)
def test_what_git_puts_back_is_held_and_can_be_received_again(received, cypher, command, undone):
    files, graph = received.files(), picture(cypher)
    received.git(*command.split())
    for _ in range(2):
        assert (counts(received.sync()), picture(cypher)) == ((0, 0, [], undone), graph)
    assert received.workspace.resolve(None, take="graph").ok
    assert received.files() == files


def test_or_confirmed(received, cypher):
    received.commit().git("revert", "--no-edit", "HEAD")
    assert len(received.sync().held) == 3
    assert counts(received.sync(confirm=True)) == (3, 0, [], [])
    assert label(cypher, "p1") == "P1"


def test_a_stash_that_is_popped_needs_nobody(received):
    received.git("stash")
    received.sync()
    received.git("stash", "pop")
    assert counts(received.sync()) == NOTHING


def test_undoing_by_hand_or_undoing_ones_own_edit_is_an_edit(received, cypher):
    received.commit().edit("p2", label="Mine").sync()
    received.git("checkout", "--", ".")
    assert counts(received.edit("p1", label="Once").remove("tank").sync()) == (3, 0, [], [])


def clone(tree, make_tree, **options):
    tree.git("clone", ".", str(tree.root.parent / "clone"))
    return make_tree(name="clone", **options)


def test_a_pull_that_lacks_a_received_change_is_held_and_one_that_has_it_is_not(shared, make_tree, cypher):
    other = clone(shared, make_tree, shared=True)
    assert counts(other.sync()) == NOTHING
    set_label(cypher, "p1", "Team")
    other.sync()
    shared.edit("p1", note="Not synced").commit()
    other.git("checkout", "--", ".")
    other.git("pull", "--ff-only")
    assert (counts(other.sync()), label(cypher, "p1")) == ((0, 0, [], ["p1"]), "Team")
    shared.sync()
    shared.commit()
    other.git("pull", "--ff-only")
    assert (counts(other.sync()), other.files()) == (NOTHING, shared.files())


def test_a_write_after_a_pull_does_not_export_a_stale_graph(make_tree, cypher):
    origin = make_tree(plant()).commit()
    tree = clone(origin, make_tree)
    tree.sync()
    origin.edit("p1", label="Pulled").commit()
    tree.git("pull", "--ff-only")
    tree.workspace.query("MATCH (n {id: 'p1'}) SET n.note = 'Written'", write=True)
    assert (tree.read("p1")["label"], tree.read("p1")["note"]) == ("Pulled", "Written")


def test_a_revert_reaches_a_private_graph(tree):
    tree.commit().edit("p1", label="Mistake").commit().sync()
    tree.git("revert", "--no-edit", "HEAD")
    assert list(tree.workspace.query("MATCH (n {id: 'p1'}) RETURN n.label AS label")) == [{"label": "P1"}]


def test_a_worktree_has_its_own_base_and_branch(shared, make_tree, cypher):
    shared.git("worktree", "add", "-b", "side", str(shared.root.parent / "side"))
    side = make_tree(name="side", shared=True)
    assert counts(side.edit("p1", label="Side").sync()) == (0, 0, ["p1"], [])
    side.git("switch", "-c", "other")
    with pytest.raises(Refused, match="from side to other"):
        side.sync()
    assert (counts(shared.sync()), label(cypher, "p1")) == (NOTHING, "P1")


def test_the_documented_workflow_needs_no_confirmation(shared, make_tree, cypher):
    other = clone(shared, make_tree, shared=True)
    other.sync()
    shared.edit("p1", label="Published").sync()
    shared.commit()
    # A branch that was worked on beside a private graph, and merged through git alone.
    shared.edit("v1", label="Merged").commit()

    assert other.edit("p2", label="Mine").sync().ok
    other.commit().git("pull", "--no-rebase", "--no-edit")
    assert counts(other.sync()) == (1, 0, [], [])
    assert [label(cypher, id) for id in ("p1", "p2", "v1")] == ["Published", "Mine", "Merged"]


def test_an_edit_after_git_put_the_file_back_is_held_and_then_merged(received, cypher):
    received.git("checkout", "--", f"clear/{received.path('p1')}")
    assert counts(received.edit("p1", note="Mine").sync()) == (0, 0, [], ["p1"])
    assert received.workspace.resolve("p1", take="graph").ok
    assert (received.read("p1")["label"], received.read("p1")["note"], label(cypher, "p1")) == ("Team", "Mine", "Team")


def test_undoing_a_received_change_by_hand_before_it_is_committed_is_an_edit(received):
    assert counts(received.edit("p1", label="P1", note="On purpose").sync()) == (1, 0, [], [])


def test_reading_on_another_branch_leaves_waiting_edits_for_their_own(tree, cypher):
    tree.commit()
    branch_off(tree).sync()
    cypher("MATCH (p {id: 'p1'}), (t {id: 'tank'}) DETACH DELETE p SET t.label = 'Graph'")
    tree.git("switch", "main")
    assert len(tree.workspace.query("RETURN 1").notices) == 2
    tree.git("switch", "draft")
    assert tree.sync().ok
    assert (list(tree.clear.rglob("p1.json")), tree.read("tank")["label"]) == ([], "Graph")
