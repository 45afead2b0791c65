"""Other processes, threads and Cypher clients at work during a sync."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from cleargraph.graph import nodes
from cleargraph.sync import draw, exchange, suspects
from tests.items import edge, plant
from tests.sync import children
from tests.sync.checks import assert_in_step, counts, label, one, set_label
from tests.sync.test_files import once_before


def test_eight_processes_write_fifty_times_each_and_there_are_400_results(make_tree, cypher):
    tree = make_tree(plant(), shared=True)
    tree.sync()
    jobs = [(children.write_in_cypher, tree.root)] * 4
    jobs += [(children.write_in_files, make_tree(shared=True).root) for _ in range(4)]
    processes = [
        children.PROCESSES.Process(target=work, args=(root, tree.environment, f"w{number}", 50))
        for number, (work, root) in enumerate(jobs)
    ]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0] * 8

    assert tree.sync().ok
    written = sorted(f"w{process}_{number}" for process in range(8) for number in range(50))
    assert sorted(tree.read("p1")["aliases"]) == written
    assert sorted(path.stem for path in tree.clear.glob("ontology/concepts/w*.json")) == written
    assert_in_step(tree, cypher)


def test_raw_writers_and_syncing_workspaces_lose_nothing(make_tree, cypher):
    trees = [make_tree(plant(), shared=True), make_tree(shared=True)]
    for tree in trees:
        tree.sync()
    done = threading.Event()

    def raw(name):
        rng, written = random.Random(name), []
        while not done.wait(rng.random() / 50):
            written.append(f"{name}{len(written)}")
            cypher(
                """MATCH (n:Entity {id: 'p1'}) SET n.aliases = n.aliases + $text
                CREATE (n)-[:tagged]->(:Value {value: $text})""",
                text=written[-1],
            )
        return written

    def files(number):
        tree, written = trees[number], [f"file{number}-{n}" for n in range(15)]
        for text in written:
            now = tree.read("p1")
            tree.edit(
                "p1", aliases=[*now.get("aliases", []), text], relations=[*now["relations"], edge("tagged", value=text)]
            )
            assert tree.sync().ok
        return written

    with ThreadPoolExecutor(4) as pool:
        writers = [pool.submit(raw, name) for name in "ab"]
        try:
            written = [text for texts in pool.map(files, range(2)) for text in texts]
        finally:
            done.set()
        written = sorted(written + [text for writer in writers for text in writer.result()])
    for tree in trees * 2:
        assert tree.sync().ok
    assert sorted(trees[0].read("p1")["aliases"]) == written
    assert sorted(e["value"] for e in trees[0].read("p1")["relations"] if e["predicate"] == "tagged") == written
    assert trees[0].files() == trees[1].files()
    assert_in_step(trees[0], cypher)


@pytest.mark.parametrize(("owner", "moment"), [(exchange, "probe"), (exchange, "decide"), (draw, "read_nodes")])
@pytest.mark.parametrize("edit", ["n.note = 'Raced'", "v.value = 99", "r.note = 'Raced'"])
def test_an_edit_just_before_sync_writes_the_same_item_is_merged(tree, cypher, monkeypatch, owner, moment, edit):
    once_before(monkeypatch, owner, moment, lambda: cypher(f"MATCH (n {{id: 'p1'}})-[r:power]->(v) SET {edit}"))
    assert tree.edit("p1", label="File").sync().ok
    assert (label(cypher, "p1"), edit.split()[-1].strip("'") in str(tree.read("p1"))) == ("File", True)


def test_an_edit_just_before_the_commit_is_not_sealed_in(tree, cypher, monkeypatch):
    once_before(monkeypatch, exchange, "next_seal", lambda: set_label(cypher, "site", "Raced"))
    tree.edit("p1", label="File").sync()
    assert counts(tree.sync()) == (0, 1, [], [])


def test_a_transaction_that_was_open_during_a_sync_is_noticed_once_it_commits(tree, driver, address):
    with driver.session(database=address.database) as session, session.begin_transaction() as tx:
        tx.run("MATCH (n:Concept {id: 'site'}) SET n.label = 'Late'").consume()
        assert counts(tree.edit("p1", label="File").sync()) == (1, 0, [], [])
        tx.commit()
    assert counts(tree.sync()) == (0, 1, [], [])


@pytest.mark.parametrize("seen_deleted", ["entity:v1", "entity:p1"])
def test_a_delete_that_tears_the_read_still_removes_no_reference(tree, cypher, monkeypatch, seen_deleted):
    def torn(tx):
        early = list(nodes.digest_all(tx))
        cypher("MATCH (n {id: 'v1'}) DETACH DELETE n")
        late = list(nodes.digest_all(tx))
        return [row for row in early if row[0] != seen_deleted] + [row for row in late if row[0] == seen_deleted]

    with monkeypatch.context() as patch:
        patch.setattr(suspects, "digest_all", torn)
        assert counts(tree.sync(full=True)) == (0, 1, [], [])
    assert_in_step(tree, cypher)
    assert edge("feeds", "v1") in tree.read("p1")["relations"]


def test_an_open_transaction_holds_up_only_the_items_that_it_locks(tree, cypher, driver, address, monkeypatch):
    monkeypatch.setattr("cleargraph.sync.attempt.WAIT_SECONDS", 1)
    tree.edit("p1", label="File").edit("site", label="Free")
    with driver.session(database=address.database) as session, session.begin_transaction() as tx:
        tx.run("MATCH (n:Entity {id: 'p1'}) SET n.note = 'Open'").consume()
        assert counts(tree.sync()) == (1, 0, [], ["p1"])
        tx.commit()
    assert tree.sync().ok
    assert one(cypher, "MATCH (n {id: 'p1'}) RETURN [n.label, n.note]") == ["File", "Open"]


def test_one_workspace_serves_many_threads(tree, cypher):
    def work(number):
        tree.workspace.query("CREATE (:Concept {id: $id})", {"id": f"c{number}"}, write=True)
        return tree.workspace.query("MATCH (c:Concept {id: $id}) RETURN c.id AS id", {"id": f"c{number}"})[0]["id"]

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(12))) == [f"c{number}" for number in range(12)]
    assert_in_step(tree, cypher)


def test_first_syncs_at_once_do_not_race_on_the_constraints(make_tree, cypher):
    for row in cypher("SHOW CONSTRAINTS YIELD name WHERE name STARTS WITH 'cleargraph_'"):
        cypher(f"DROP CONSTRAINT {row['name']}")
    trees = [make_tree(plant(), shared=True) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert sorted(result.to_graph for result in pool.map(lambda tree: tree.sync(), trees)) == [0] * 7 + [14]
    assert_in_step(trees[0], cypher)


def test_status_during_other_workspaces_syncs_keeps_its_base(make_tree):
    busy, watcher = make_tree(plant(), shared=True), make_tree(shared=True)
    busy.sync()
    watcher.sync()
    with ThreadPoolExecutor(1) as pool:
        editing = pool.submit(lambda: [busy.edit("p1", label=f"Edit {n}").sync() for n in range(30)])
        while not editing.done():
            assert watcher.workspace.status().ok
        editing.result()
    assert counts(watcher.sync()) == (0, 1, [], [])
