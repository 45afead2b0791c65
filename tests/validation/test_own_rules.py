"""A workspace's own rules: their files, the guard, the time limit and their fixtures."""

import json
import os
import signal
import time

import pytest

from cleargraph import InvalidRequest
from cleargraph.validation.catalogue import all_rules
from cleargraph.validation.fixtures import fixtures_of, try_rule
from tests.items import entity, plant
from tests.validation.support import HEADER, RETURN, found, put


def test_an_own_rule_runs_like_a_built_in_one(tree):
    put(tree, "checks/team/no_v.cypher", f"{HEADER}WHERE item.label STARTS WITH 'V' UNWIND [1, 2] AS twice\n{RETURN}")
    result = tree.workspace.validate()
    assert [(f.code, f.id, f.line, f.message) for f in result.findings] == [("no_v", "v1", 3, "Wrong: V1.")]
    assert result.checked["no_v"] == 4


def test_a_rule_file_may_have_a_bom_crlf_and_continued_lines(tree):
    text = HEADER.replace("severity: error", "Severity: Error").replace("Put it", "Put\n//   it")
    put(tree, "checks/every.cypher", f"\ufeff{text}\n// A comment.\n{RETURN};\n".replace("\n", "\r\n"))
    assert {finding.remedy for finding in tree.workspace.validate().findings} == {"Put it right."}


def test_instances_of_a_concept_include_its_descendants_and_none_is_said(tree):
    for name in ("pump", "pmup"):
        put(tree, f"checks/of_{name}.cypher", HEADER.replace("Entity", f"instance of {name}") + RETURN)
    assert found(tree) == [("of_pump", "p1"), ("of_pump", "p2")]
    assert [tree.json("validate")["checked"][code] for code in ("of_pump", "of_pmup")] == [2, 0]
    assert "The rule of_pmup checked no items" in tree.cli("validate").stdout


ENDLESS = f"{HEADER}UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b WITH item, a, b WHERE a + b < 0\n{RETURN}"
FAULTY = {
    "syntax": (f"WHERE item.label STARS WITH 'V'\n{RETURN}", "Line 5"),
    "columns": ("RETURN item.id AS id", "returns: id"),
    "no_node": ("RETURN item.id AS item, '' AS pointer, {what: 1} AS detail", "column item"),
    "pointer": ("RETURN item, 'label' AS pointer, {what: 1} AS detail", "column pointer"),
    "no_map": ("RETURN item, '' AS pointer, 'x' AS detail", "column detail"),
    "placeholder": ("RETURN item, '' AS pointer, {} AS detail", "uses {what}"),
    "arithmetic": (f"WHERE 1 / (size(item.id) - 2) > 0\n{RETURN}", "by zero"),
    "parameter": (f"WHERE item.id = $undeclared\n{RETURN}", "$undeclared"),
    "writing": (f"SET item.label = 'x'\n{RETURN}", "may only read"),
    "loading": (f"LOAD CSV FROM 'file:///rows.csv' AS row\n{RETURN}", "LOAD CSV is refused"),
}


@pytest.mark.parametrize("shared", [False, True])
def test_a_faulty_rule_fails_the_job_and_the_others_still_run(make_tree, cypher, shared):
    tree = make_tree(plant(), shared=shared)
    tree.sync()
    for code, (body, _) in FAULTY.items():
        put(tree, f"checks/{code}.cypher", HEADER + body)
    run = tree.edit("pump", gloss=...).cli("validate", "--format", "json", "--fail-on", "never")
    result = json.loads(run.stdout)
    assert (run.exit_code, result["ok"]) == (3, False)
    assert [finding["code"] for finding in result["findings"]] == ["gloss_missing"]
    failures = {failure["code"]: failure for failure in result["failures"]}
    assert {code for code, (_, cause) in FAULTY.items() if cause in failures[code]["message"]} == FAULTY.keys()
    assert (failures["syntax"]["path"], failures["syntax"]["line"]) == ("checks/syntax.cypher", 5)
    assert cypher("MATCH (n {label: 'x'}) RETURN n") == []


@pytest.mark.parametrize("changes", [None, entity("p9", "pump")], ids=["graph", "trial"])
def test_a_rule_that_passes_its_time_limit_fails_the_job(tree, changes):
    tree.workspace.validate(changes=changes)
    put(put(tree, "checks/endless.cypher", ENDLESS), "cleargraph.toml", "[validate]\ntime_limit = 1")
    result = tree.workspace.validate(changes=changes)
    assert "time limit of 1 s" in {failure.code: failure.message for failure in result.failures}["endless"]
    assert not result.ok


@pytest.mark.skipif(os.name == "nt", reason="Windows has no signal for one process's Ctrl-C")
def test_an_interrupt_does_not_wait_for_a_rule(tree, cypher):
    put(put(tree, "checks/endless.cypher", ENDLESS), "cleargraph.toml", "[validate]\ntime_limit = 600")
    running = "SHOW TRANSACTIONS YIELD currentQuery AS q WHERE q STARTS WITH 'MATCH' AND q CONTAINS 'a + b' RETURN q"
    # A shell that started the tests in the background has told them to ignore the signal.
    with tree.spawn("validate", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        try:
            while process.poll() is None and not cypher(running):
                time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[1].strip() == "Aborted!"
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("severity:", "severty:", 'line 1: Unknown key "severty". Did you mean "severity"?'),
        ("error", "eror", 'line 1: "severity" cannot be "eror". Did you mean "error"?'),
        ("Entity", "Entities", 'line 2: "for each" cannot be "Entities". Did you mean "Entity"?'),
        ("// remedy: Put it right.\n", "", 'needs a line "// remedy: ..."'),
        ("{what}", "{what.__class__}", "line 3: Braces hold the name of a detail"),
        ("{what}", "{", "line 3: Braces hold"),
        ("// problem", "// code: other\n// problem", "line 3: The code differs"),
        ("// problem", "// parameter: most = five\n// problem", "line 3: A parameter has a default in JSON"),
        ("// problem", "// severity: info\n// problem", 'line 3: "severity" is given twice'),
        ("// problem", "// what this does\n// problem", "line 3: A line of the header"),
    ],
)
def test_a_bad_header_names_file_line_and_cause(tmp_path, old, new, said):
    (tmp_path / "checks").mkdir()
    (tmp_path / "checks" / "mine.cypher").write_text(HEADER.replace(old, new) + RETURN)
    with pytest.raises(InvalidRequest) as raised:
        all_rules(tmp_path)
    assert raised.value.message.startswith("checks/mine.cypher, line ")
    assert said in raised.value.message


def test_an_own_rule_cannot_take_a_built_in_name(tree):
    result = put(tree, "checks/cycle.cypher", HEADER + RETURN).cli("validate")
    assert (result.exit_code, "taken by a built-in rule" in result.stderr) == (2, True)


def test_rules_are_listed_and_explained(tree):
    put(put(tree, "checks/mine.cypher", HEADER + RETURN), "cleargraph.toml", "[validate.severities]\nunused = 'off'")
    listed = {rule["code"]: (rule["pack"], rule["severity"]) for rule in tree.json("rules", "list")}
    assert [listed[code] for code in ("mine", "cycle", "unused", "orphan")] == [
        *(("own", "error"), ("core", "error"), ("core", "off"), ("quality", "off"))
    ]
    assert RETURN in tree.cli("rules", "explain", "mine").stdout
    assert "Remedy: Rename or remove" in tree.cli("rules", "explain", "duplicate_id").stdout
    assert 'Did you mean "cycle"?' in tree.cli("rules", "explain", "cycles").stderr


def test_a_new_rule_passes_its_test_in_a_server_of_its_own(tree, cypher):
    assert tree.cli("rules", "new", "capitals").exit_code == 0
    assert tree.cli("rules", "new", "capitals").exit_code == 1
    assert tree.cli("rules", "new", "../capitals").exit_code == 2
    result = put(tree, "checks/untested.cypher", HEADER + RETURN).cli("rules", "test")
    assert result.stdout == "passed  capitals\nfailed  untested\n  It has no untested.json beside it.\n"
    assert result.exit_code == 1
    assert cypher("MATCH (n) RETURN n") == []


@pytest.mark.parametrize(
    ("ending", "old", "new", "said"),
    [
        ("cypher", "<>", "=", 'In "passes" it found what it should not: p1 /label'),
        ("cypher", "WHERE", "WHERE false AND", 'It found nothing in "fails".'),
        ("cypher", "'/label'", "'/type'", 'In "fails" it did not find: p1 /label'),
        ("cypher", "each: Entity", "each: Fact", 'It checked no items in "passes".'),
        ("cypher", "RETURN item,", "RETRUN item,", "Did you mean RETURN?"),
        ("json", '"label": "Pump"', '"lable": "Pump"', "pump.json cannot be loaded"),
    ],
)
def test_fixtures_catch_a_wrong_rule(make_tree, ending, old, new, said):
    tree = make_tree()
    tree.workspace.checks.new_rule("capitals")
    file = tree.root / "checks" / f"capitals.{ending}"
    file.write_text(file.read_text().replace(old, new))
    rule = all_rules(tree.root)["capitals"]
    assert said in " ".join(try_rule(tree.workspace._site, rule, fixtures_of(tree.root, rule), 60).faults)
