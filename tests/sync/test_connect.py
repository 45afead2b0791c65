import socket
import sys
from dataclasses import replace

import pytest

from cleargraph import Refused
from tests.items import concept, plant
from tests.sync.checks import NOTHING, counts, label, picture
from tests.trees import Tree


@pytest.fixture
def loose(tmp_path):
    """Makes workspaces with no server in their environment."""
    trees = []

    def make(files=None):
        trees.append(Tree(tmp_path / f"loose{len(trees)}", {}).write(files or {}))
        return trees[-1]

    yield make
    for tree in trees:
        tree.workspace.close()


def connect(tree, address, *options):
    database = ["--database", address.database] if address.database else []
    arguments = ["connect", address.uri, "--user", address.user, *database, "--password-stdin", *options]
    return tree.cli(*arguments, input=address.password + "\n")


def test_an_empty_folder_is_shown_the_tree_and_then_receives_it(tree, loose, address):
    other = loose()
    other.clear.rmdir()
    preview = connect(other, address)
    assert (preview.exit_code, "Would go to the files: 14 items" in preview.stdout, other.files()) == (0, True, {})
    assert (counts(other.sync()), other.files()) == ((0, 14, [], []), tree.files())
    assert other.workspace.status().shared


def test_the_password_is_kept_privately_and_not_in_the_workspace(tree, loose, address):
    other = loose()
    shown = connect(other, address).output + other.cli("sync").output + other.cli("status", "--format", "json").output
    holders = [p for p in other.root.parent.rglob("*") if p.is_file() and address.password.encode() in p.read_bytes()]
    assert (address.password in shown, [path.name for path in holders]) == (False, ["connection.json"])
    assert holders[0].is_relative_to(other.settings.home)
    assert sys.platform == "win32" or holders[0].stat().st_mode & 0o777 == 0o600
    refused = other.cli("connect", "bolt://neo4j:s3cret@127.0.0.1:1", "--password-stdin", input="x")
    assert (refused.exit_code, "s3cret" in refused.output) == (2, False)


def test_trees_that_overlap_merge(tree, loose, address, cypher):
    other = loose(concept("site") | concept("machine", label="Engine") | concept("tank"))
    graph = picture(cypher)
    assert counts(other.workspace.connect(address, dry_run=True)) == (1, 12, ["machine"], [])
    assert (picture(cypher), other.workspace.disconnect()) == (graph, False)
    other.workspace.connect(address)
    assert counts(other.sync()) == (1, 12, ["machine"], [])
    assert other.workspace.resolve("machine", take="file").ok
    assert (counts(tree.sync()), tree.files()) == ((0, 2, [], []), other.files())


def test_disconnecting_keeps_every_file_and_connecting_again_deletes_nothing(tree, loose, address, cypher):
    other = loose()
    other.workspace.connect(address)
    other.sync()
    assert (other.cli("disconnect").exit_code, other.files()) == (0, tree.files())
    other.remove("p1").workspace.connect(address)
    assert (counts(other.sync()), label(cypher, "p1")) == ((0, 1, [], []), "P1")


def test_routing(tree, loose, address, cypher):
    if cypher("SHOW SETTINGS 'server.bolt.advertised_address' YIELD value")[0]["value"] not in address.uri:
        pytest.skip("the server advertises an address that is not the one mapped for it")
    other = loose()
    other.workspace.connect(replace(address, uri=address.uri.replace("bolt", "neo4j", 1)))
    other.sync()
    other.workspace.query("MATCH (n {id: 'p1'}) SET n.label = 'Routed'", write=True)
    assert (counts(tree.sync()), counts(other.sync())) == ((0, 1, [], []), NOTHING)


def test_a_variable_that_would_override_the_connection_is_pointed_out(tree, address):
    with pytest.raises(Refused, match="CLEARGRAPH_URI"):
        tree.workspace.connect(replace(address, database="another"))


@pytest.mark.parametrize("command", [["sync"], ["status"], ["validate"], ["query", "RETURN 1"]])
def test_a_database_with_other_data_is_refused_untouched(make_tree, cypher, command):
    cypher("CREATE (:Customer {name: 'x'})")
    result = make_tree(plant(), shared=command != ["sync"]).cli(*command)
    assert (result.exit_code, "holds other data" in result.stderr, ":Customer" in result.stderr) == (1, True, True)
    assert cypher("MATCH (n) RETURN labels(n) AS labels") == [{"labels": ["Customer"]}]


def test_a_graph_of_a_newer_format_is_refused(tree, cypher):
    cypher("MATCH (h:_Head) SET h._format = 2")
    with pytest.raises(Refused, match="newer cleargraph"):
        tree.sync()


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield unused.getsockname()[1]


@pytest.mark.parametrize(
    ("variable", "value", "code", "words"),
    [
        ("PASSWORD", "wrong", 3, "refused the password"),
        ("URI", "bolt://127.0.0.1:{port}", 3, "No answer from Neo4j"),
        ("URI", "neo4j://127.0.0.1:{port}", 3, "No answer from Neo4j"),
        ("URI", "http://127.0.0.1:{port}", 2, "is not an address"),
        ("URI", "bolt://127.0.0.1:port", 2, "is not an address"),
        ("DATABASE", "absent", 3, "no database named absent"),
    ],
)
def test_a_bad_connection_gets_one_message(make_tree, closed_port, variable, value, code, words):
    tree = make_tree(plant())
    tree.environment[f"CLEARGRAPH_{variable}"] = value.format(port=closed_port)
    files = tree.files()
    process = tree.spawn("sync", "--format", "json")
    out, err = process.communicate()
    assert (process.returncode, out, len(err.splitlines()), tree.files()) == (code, "", 1, files), err
    assert words in err
