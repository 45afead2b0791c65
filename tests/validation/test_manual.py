"""The manual's examples work on the demo's workspace, and the generated page is current."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from cleargraph.starter.demo import EXAMPLE
from cleargraph.validation.catalogue import all_rules
from cleargraph.validation.fixtures import fixtures_of, try_rule
from cleargraph_loaders.kinds.catalogue import kind_at
from tests.validation.support import found, put
from tools.write_rules import PAGE, page

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "validation.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.fixture
def example(make_tree):
    tree = make_tree()
    shutil.copytree(EXAMPLE, tree.root, dirs_exist_ok=True)
    return tree


def misspell(tree):
    path = tree.path("filter_1")
    return tree.write({path: tree.files()[path].replace(b'"clear_well"', b'"clear_wel"')})


def test_the_rule_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "Run python tools/write_rules.py"


def test_the_sessions(example):
    command, _, output = block("console").partition("\n")
    assert example.cli(*shlex.split(command)[2:]).stdout == output
    assert misspell(example).cli("validate").stdout == block("text").partition("\n")[2]


def test_every_option_and_json_key_is_described(example):
    options = set(re.findall(r"--[a-z-]+", example.cli("validate", "--help").stdout)) - {"--help", "--baseline"}
    result = misspell(example).json("validate")
    assert [name for name in (*options, *result, *result["findings"][0]) if f"`{name}" not in MANUAL] == []


def test_the_job_and_the_python(example, monkeypatch, capsys):
    put(example, "cleargraph.toml", block("toml"))
    monkeypatch.chdir(example.root)
    monkeypatch.setattr("cleargraph.Settings.from_environment", lambda: example.settings)
    exec(block("python"), {})
    printed = capsys.readouterr().out
    assert printed.startswith("True ## Validation passed")
    assert "'filter_1', 'filter_2'" in printed


def test_the_own_rule_and_its_fixtures(make_tree):
    tree = put(make_tree(), "checks/pump_too_strong.cypher", block("cypher"))
    put(tree, "checks/pump_too_strong.json", block("json"))
    rule = all_rules(tree.root)["pump_too_strong"]
    assert try_rule(tree.workspace._site, rule, fixtures_of(tree.root, rule), 60).faults == []
    shutil.copytree(EXAMPLE, tree.root, dirs_exist_ok=True)
    assert ("pump_too_strong", "intake_pump_2") in found(tree)
    assert found(put(tree, "cleargraph.toml", "[validate]\nparameters.pump_too_strong.most_watts = 1e6")) == []


def test_the_workflow_s_command(example, tmp_path):
    command = re.search(r"run: cleargraph (.*)", (ROOT / "docs" / "ci.md").read_text(encoding="utf-8"))[1]
    summary = tmp_path / "summary.md"
    misspell(example.commit()).commit()
    result = example.cli(*(word.replace("$GITHUB_STEP_SUMMARY", str(summary)) for word in shlex.split(command)))
    assert (result.exit_code, result.stdout.count("::error file=clear/")) == (1, 1)
    assert "`clear_wel`" in summary.read_text(encoding="utf-8")


def test_the_hook_takes_items_files_only():
    pattern = re.search(r"files: '(.*)'", (ROOT / ".pre-commit-hooks.yaml").read_text(encoding="utf-8"))[1]
    paths = [
        "ontology/concepts/a/b.json",
        "knowledge/facts/f.json",
        "knowledge/facts/old/f.json",
        "ontology/SCHEMA.json",
    ]
    for path in [*paths, "schemas/concept.json", "knowledge/facts/INDEX.md"]:
        assert bool(re.search(pattern, f"plant/clear/{path}")) == bool(kind_at(path))
