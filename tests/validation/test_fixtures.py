"""Every built-in rule against the fixtures beside it."""

import re
from dataclasses import replace

import pytest

from cleargraph.validation.catalogue import built_in
from cleargraph.validation.fixtures import fixtures_of, try_rule
from cleargraph.validation.running import statement_of

RULES = [rule for rule in built_in().values() if rule.text]


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.code)
def test_rule_passes_and_fails_as_its_fixtures_say(rule, make_tree):
    scratch = make_tree()
    fixtures = fixtures_of(scratch.root, rule)
    assert fixtures.finds
    assert try_rule(scratch.workspace._site, rule, fixtures, 60).faults == []


def test_the_quick_pass_over_edges_changes_no_answer(make_tree):
    scratch, rule = make_tree(), replace(built_in()["relation_invalid"], suspects=False)
    assert try_rule(scratch.workspace._site, rule, fixtures_of(scratch.root, rule), 60).faults == []


@pytest.mark.parametrize("rule", [rule for rule in RULES if len(rule.problems) > 1], ids=lambda rule: rule.code)
def test_every_reason_has_a_fixture(rule, tmp_path):
    shown = {finding.rpartition(" ")[2] for finding in fixtures_of(tmp_path, rule).finds}
    # Its fixture would be a line of 2000 characters; test_findings.py has it.
    assert shown == rule.problems.keys() - {"object_value_too_long"}


@pytest.mark.parametrize("rule", [rule for rule in RULES if "*0.." in rule.text], ids=lambda rule: rule.code)
def test_every_walk_visits_a_node_once(rule, tree, driver, address):
    """The planner decides that, and it follows every path where a walk is inside an expression."""
    tree.sync()
    assert not re.search(r"(COLLECT|EXISTS|COUNT) \{[^}]*\*0\.\.", rule.text)
    for scoped in (False, True):
        _, summary, _ = driver.execute_query(f"EXPLAIN {statement_of(rule, scoped)}", database_=address.database)
        walks = re.findall(r"VarLengthExpand\((\w+)", summary.plan["args"]["string-representation"])
        assert walks == ["Pruning"] * rule.text.count("*0..")
