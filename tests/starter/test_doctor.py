import json
import socket

from click.testing import CliRunner

from cleargraph.cli.root import cli


def checks(result):
    return {check["name"]: (check["state"], check["detail"]) for check in json.loads(result.stdout)["checks"]}


def doctor(folder, **variables):
    environment = {f"CLEARGRAPH_{name}": str(value) for name, value in variables.items()}
    return CliRunner().invoke(cli, ["-C", str(folder), "doctor", "--format", "json"], env=environment)


def test_a_fresh_machine_is_fine_and_stays_fresh(tmp_path):
    (tmp_path / "clear").mkdir()
    result = doctor(tmp_path, CACHE=tmp_path / "cache")
    assert result.exit_code == 0
    assert {name: state for name, (state, _) in checks(result).items()} == {
        **dict.fromkeys(["python", "java", "data", "workspace"], "ok"),
        **dict.fromkeys(["download", "connection"], "note"),
    }
    assert [path.name for path in tmp_path.iterdir()] == ["clear"]


def test_a_data_directory_that_cannot_be(tmp_path):
    (tmp_path / "file").touch()
    result = doctor(tmp_path, HOME=tmp_path / "file" / "home")
    assert (result.exit_code, checks(result)["data"][0], checks(result)["workspace"][0]) == (1, "failed", "note")


def test_an_outside_server(make_tree, cypher):
    tree = make_tree()
    assert checks(tree.cli("doctor", "--format", "json"))["connection"][0] == "ok"
    assert tree.cli("server", "stop").exit_code == 1
    cypher("CREATE (:Customer)")
    assert "other data" in checks(tree.cli("doctor", "--format", "json"))["connection"][1]


def test_a_server_that_is_not_there(tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        result = doctor(tmp_path, URI=f"bolt://127.0.0.1:{unused.getsockname()[1]}")
    assert result.exit_code == 1
    assert "No answer from Neo4j" in checks(result)["connection"][1]
