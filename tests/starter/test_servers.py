"""These start private servers, which is slow, so each follows one server through much of its life."""

import json
import shutil
from pathlib import Path

import neo4j
import pytest

from cleargraph.progress import silent
from cleargraph.site import Site
from tests.items import plant
from tests.trees import Tree


@pytest.fixture
def private(tmp_path):
    tree = Tree(tmp_path.resolve() / "works", {}).write(plant())
    yield tree
    tree.workspace.close()
    Site(tree.root, tree.settings, silent).server().stop()


def run(credentials, statement):
    with neo4j.GraphDatabase.driver(credentials["uri"], auth=(credentials["user"], credentials["password"])) as driver:
        driver.execute_query(statement)


def test_eight_first_commands_share_one_server(private):
    assert (private.json("server", "status")["uri"], private.json("server", "list")) == (None, [])
    count = ["query", "MATCH (e:Entity) RETURN count(e) AS entities", "--format", "json"]
    processes = [private.spawn(*count) for _ in range(8)]
    outputs = [process.communicate() for process in processes]
    assert [out for out, _ in outputs] == ['[{"entities": 4}]\n'] * 8, outputs
    (listed,) = private.json("server", "list")
    assert (listed["workspace"], listed["running"], listed["gone"]) == (str(private.root), True, False)
    assert private.json("server", "start")["pid"] == listed["pid"]
    assert private.json("server", "prune") == {"removed": [], "kept": []}

    credentials = private.json("server", "credentials")
    run(credentials, f"ALTER CURRENT USER SET PASSWORD FROM '{credentials['password']}' TO 'another password'")
    password = Path(listed["folder"]) / "password"
    refused = private.cli(*count)
    assert refused.exit_code == 3
    assert str(password) in refused.stderr
    assert str(password) in private.cli("doctor").stdout
    password.write_text("another password\n")
    assert private.cli(*count).exit_code == private.cli("doctor").exit_code == 0

    assert [private.json("server", "stop") for _ in range(2)] == [{"stopped": True}, {"stopped": False}]
    shutil.rmtree(private.root)
    assert private.json("server", "prune", "--force")["removed"] == [str(private.root)]
    assert list(private.settings.workspaces.iterdir()) == []


def test_prune_keeps_a_graph_until_nothing_needs_it(private, tmp_path):
    def kept():
        result = private.cli("server", "prune", "--format", "json")
        assert result.exit_code == 1
        return json.loads(result.stdout)["kept"][0]["reason"]

    private.sync()
    credentials = private.json("server", "credentials")
    guest = Site(Tree(tmp_path.resolve() / "guest", {}).root, private.settings, silent)
    with guest.locked():
        guest.set_connection(private.root)
    shutil.rmtree(private.root)
    assert str(guest.root) in kept()
    guest.set_connection(None)
    assert private.json("server", "prune", "--dry-run")["removed"] == [str(private.root)]

    run(credentials, "CREATE (:Concept {id: 'No file can have this id'}), (:Note)")
    assert "edited items: 1; nodes and edges of your own: 1" in kept()
    run(credentials, "MATCH (n) WHERE n:Note OR n.id STARTS WITH 'No file' DELETE n")
    run(credentials, "MATCH (c:Concept {id: 'pump'}) SET c.label = 'Edited'")
    assert "resolve --all --take graph" in kept()

    private.clear.mkdir(parents=True)
    assert private.cli("resolve", "--all", "--take", "graph").exit_code == 0
    assert (private.read("pump")["label"], private.files().keys()) == ("Edited", plant().keys())
    shutil.rmtree(private.root)
    assert private.json("server", "prune") == {"removed": [str(private.root)], "kept": []}
    assert list(private.settings.workspaces.iterdir()) == [guest.folder]
