import json
import shutil
import socket
import tempfile

import psutil
import pytest
from click.testing import CliRunner

from cleargraph import Settings
from cleargraph.cli.root import cli
from cleargraph.progress import silent
from cleargraph.site import Site
from cleargraph.starter.demo import EXAMPLE


def demo(*arguments, **environment):
    return CliRunner().invoke(cli, ["demo", *map(str, arguments)], env=environment, catch_exceptions=False)


def test_the_example_has_every_kind_and_no_finding(make_tree):
    tree = make_tree()
    shutil.copytree(EXAMPLE, tree.root, dirs_exist_ok=True)
    assert tree.workspace.validate().findings == []
    assert {"Concept", "Relation", "Entity", "Fact", "Lesson", "Negative"} < {
        x.label for x in tree.workspace.schema().labels
    }
    relied_on = "MATCH ()-[r:RELIES_ON]->(term) RETURN r.fingerprint = term.fingerprint AS same"
    assert tree.workspace.query(relied_on).rows == [{"same": True}] * 6


def test_the_demo_leaves_nothing_behind_and_no_outside_server_hears_of_it(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as outside:
        result = demo(CLEARGRAPH_URI=f"bolt://127.0.0.1:{outside.getsockname()[1]}")
        outside.setblocking(False)
        with pytest.raises(BlockingIOError):
            outside.accept()
    assert result.exit_code == 0, result.stderr
    for shown in ("To the graph: 30 items", "Centrifugal pump", '+      "value": 55,', "dangling_object"):
        assert shown in result.stdout
    assert list(tmp_path.iterdir()) == []
    assert not [p for p in psutil.process_iter(["cmdline"]) if str(tmp_path) in " ".join(p.info["cmdline"] or ())]


@pytest.mark.slow
def test_the_demo_runs_twice_in_a_folder_and_never_in_an_edited_one(tmp_path):
    root = tmp_path.resolve() / "works"
    try:
        assert demo(root).exit_code == 0
        assert json.loads(demo(root, "--format", "json").stdout)["workspace"] == str(root)
    finally:
        Site(root, Settings.from_environment(), silent).server().stop()
    edited = root / "clear/ontology/concepts/site.json"
    edited.write_text("{}")
    assert (demo(root).exit_code, demo(tmp_path).exit_code, demo(edited).exit_code) == (1, 1, 1)
    assert edited.read_text() == "{}"
