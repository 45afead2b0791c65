"""Accepted findings."""

import json

import pytest

from tests.items import concept, edge, entity
from tests.validation.support import HEADER, found, put

PATH = "checks/baseline.json"


def entries(tree):
    return json.loads((tree.root / PATH).read_bytes())["accepted"]


def test_accepted_findings_pass_and_new_ones_fail(tree):
    assert tree.edit("v1", label=...).json("baseline", "--reason", "Imported")["added"] == 1
    result = tree.workspace.validate()
    assert (result.ok, result.findings, result.accepted) == (True, [], 1)
    assert found(tree, baseline=False) == [("label_missing", "v1")]
    assert found(tree.edit("p1", label=...)) == [("label_missing", "p1")]
    tree.cli("baseline")
    assert [(entry["id"], entry["reason"]) for entry in entries(tree)] == [("p1", None), ("v1", "Imported")]


def test_a_fixed_entry_is_reported_until_it_is_pruned(tree):
    tree.edit("v1", label=...).cli("baseline")
    tree.edit("v1", label="V1").edit("p1", label=...)
    assert [old.id for old in tree.workspace.validate().fixed_in_baseline] == ["v1"]
    assert "still in the baseline" in tree.cli("validate").stdout
    assert tree.json("baseline", "--prune") == {"path": PATH, "added": 0, "removed": 1, "entries": 0, "open": 1}


def test_keys_survive_a_rebuild_a_move_and_shifted_lines(tree, make_tree, cypher):
    edges = [edge("feeds", "x1"), edge("feeds", "works"), edge("power", value=1), edge("power", value=2)]
    ring = [concept(f"c{n}", also_is_a=[f"c{(n + 1) % 5}", f"c{(n + 2) % 5}"]) for n in range(5)]
    # One at a time and last first, so that the nodes are made in another order than in a rebuild.
    for files in (entity("p3", "pump", *edges), *reversed(ring)):
        tree.write(files).sync()
    assert tree.json("baseline")["entries"] == 4
    cypher("MATCH (n) DETACH DELETE n")
    clone = put(make_tree(tree.files()), PATH, (tree.root / PATH).read_bytes())
    ((path, document),) = entity("p3", "pump", edge("feeds", "v1"), *reversed(edges), parents="works").items()
    result = clone.remove("p3").write({path: json.dumps(document, indent=8)}).workspace.validate()
    assert (result.findings, result.accepted, result.fixed_in_baseline) == ([], 4, [])


def test_a_second_fault_like_an_accepted_one_is_new(tree):
    tree.write(entity("v1", "valve", edge("feeds", "x1"))).cli("baseline")
    assert found(tree.write(entity("v1", "valve", *[edge("feeds", "x1")] * 2))) == [("dangling_object", "v1")]


def test_entries_that_were_not_looked_for_stay(tree):
    put(tree, "cleargraph.toml", "[jobs.style]\npacks = ['quality']").cli("baseline", "--job", "style")
    tree.edit("v1", label=...).cli("baseline")
    assert tree.write({tree.path("v1"): "{"}).json("baseline", "--prune")["removed"] == 0
    assert [entry["code"] for entry in entries(tree)] == ["orphan", "label_missing"]


def test_no_baseline_is_written_when_a_rule_fails(tree):
    result = put(tree.edit("v1", label=...), "checks/broken.cypher", HEADER + "RETURN 1").cli("baseline")
    assert (result.exit_code, (tree.root / PATH).exists()) == (1, False)


def test_a_baseline_may_have_a_bom_and_crlf(tree):
    tree.edit("v1", label=...).cli("baseline", "--reason", "旧数据")
    put(tree, PATH, b"\xef\xbb\xbf" + (tree.root / PATH).read_bytes().replace(b"\n", b"\r\n"))
    assert tree.workspace.validate().accepted == 1


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('{"accepted": [\n{"key": "1", "code": "cycle"},\n]}', "line 2: Broken JSON: a comma comes before"),
        ('{"accepted": [\n<<<<<<< HEAD\n', "line 2: The file holds merge conflict markers"),
        ('{"accepted": [{"key": "1", "code": "cycle", "resaon": ""}]}', "unknown field `resaon` - at `$.accepted[0]`"),
        ('{"format": 2}', "Upgrade"),
        ("[]", "Expected `object`, got `array`"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_bad_baseline_is_an_error_that_names_it(tree, content, said):
    result = put(tree, PATH, content).cli("validate")
    assert (result.exit_code, PATH in result.stderr, said in result.stderr) == (2, True, True)
