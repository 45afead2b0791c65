"""What needs a server of the workspace's own: sharing it, killing it, and restoring its store."""

import shutil

import neo4j
import psutil
import pytest

from cleargraph import InvalidRequest, Refused, Unavailable
from cleargraph.site import Site
from cleargraph.sync import exchange
from tests.benchmarks.data import generate, write_tree
from tests.items import concept, plant
from tests.sync.checks import NOTHING, counts
from tests.trees import Tree
from tests.watching.test_watch import Watching


@pytest.fixture(scope="module")
def owned(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private")
    tree = Tree(folder / "host", {"CLEARGRAPH_HOME": str(folder / "home"), "CLEARGRAPH_URI": ""}).write(plant())
    server = Site(tree.workspace.root, tree.settings, lambda *_: None).server()
    yield tree, server
    tree.workspace.close()
    server.stop()


def kill(server):
    process = psutil.Process(server.status().pid)
    process.kill()
    psutil.wait_procs([process], timeout=10)


def labelled(tree, id):
    return tree.workspace.query("MATCH (n:Entity {id: $id}) RETURN n.label AS label", {"id": id})[0]["label"]


def test_copies_keep_apart_until_one_connects_to_the_other(owned):
    host, _ = owned
    guest = Tree(host.root.parent / "guest", host.environment)
    with guest.workspace:
        assert guest.settings.state_folder(guest.root) != host.settings.state_folder(host.root)
        with pytest.raises(InvalidRequest, match="own graph"):
            host.workspace.connect(host.root)
        assert "14 items" in guest.cli("connect", "../host").stdout
        assert (guest.sync().to_files, guest.files(), host.workspace.status().shared) == (14, host.files(), True)

        assert labelled(host.edit("p1", label="Draft"), "p1") == "P1"
        host.sync()
        assert counts(guest.sync()) == (0, 1, [], [])
        guest.workspace.disconnect()
    assert not host.workspace.status().shared


def test_connecting_does_not_strand_edits_in_the_private_graph(owned, address):
    host, server = owned
    host.sync()
    own = server.ensure()
    with neo4j.GraphDatabase.driver(own.uri, auth=(own.user, own.password)) as driver:
        driver.execute_query("CREATE (:Concept {id: 'waiting'})")
    with pytest.raises(Refused, match="sync` first"):
        host.workspace.connect(address)
    assert host.sync().to_files == 1


def test_after_the_server_is_killed_mid_sync_the_next_one_completes(owned, monkeypatch):
    tree, server = owned
    tree.sync()
    monkeypatch.setattr("cleargraph.sync.round.BATCH", 2)
    monkeypatch.setattr("cleargraph.graph.connection.RETRY_SECONDS", 0.2)
    tree.workspace.close()
    files = tree.write({path: d for n in range(6) for path, d in concept(f"new{n}").items()}).files()
    batches, seal = [], exchange.next_seal

    def kill_before_the_second_commit(*arguments):
        batches.append(seal(*arguments))
        if len(batches) == 2:
            kill(server)
        return batches[-1]

    monkeypatch.setattr(exchange, "next_seal", kill_before_the_second_commit)
    with pytest.raises(Unavailable, match="No answer"):
        tree.sync()
    assert (counts(tree.sync()), counts(tree.sync(full=True)), tree.files()) == ((4, 0, [], []), NOTHING, files)


def test_a_restored_store_overwrites_no_file_though_it_reuses_revisions(owned, tmp_path):
    tree, server = owned
    data = server.status().folder / "data"
    tree.edit("p1", label="Old").sync()
    twin = Tree(tmp_path / "twin", tree.environment)
    server.stop()
    shutil.copytree(data, tmp_path / "backup")
    files = tree.edit("p1", label="New").remove("l-1").write(concept("tank")).files()
    tree.sync()
    server.stop()
    shutil.rmtree(data)
    shutil.copytree(tmp_path / "backup", data)

    # Another workspace takes the restored graph past the revision that this one had reached.
    with twin.workspace:
        twin.workspace.connect(server.ensure())
        twin.sync()
        for text in ("One", "Two"):
            twin.edit("v1", note=text).sync()
    assert (counts(tree.sync()), tree.files()) == ((1, 0, ["p1", "v1", "l-1"], []), files)
    assert tree.workspace.resolve(None, take="file").ok


def test_watch_outlives_its_server(owned):
    tree, server = owned
    with Watching(tree, findings=False) as watching:
        kill(server)
        tree.edit("p1", label="After the kill")
        watching.until(lambda: any(event.sync and event.sync.to_graph for event in watching.events))
    assert tree.workspace.history.log("p1", limit=1)[0].changes[0].differences[0].after == "After the kill"


@pytest.mark.slow
def test_a_hundred_thousand_items_can_be_deleted_at_once_on_the_default_heap(owned):
    tree, _ = owned
    tree.sync()
    write_tree(generate(100_000), tree.root)
    assert tree.sync().to_graph == 100_000
    shutil.rmtree(tree.clear / "ontology")
    assert tree.sync(allow_deletes=True).to_graph > 100_000
    assert tree.workspace.query("MATCH (n:Concept|Relation|Entity) RETURN n.id").rows == []
