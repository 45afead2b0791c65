"""What a finding says and where it points, and that one cause gives one finding."""

import json

import pytest

from tests.items import assertion, concept, edge, entity, fact, plant, relation
from tests.validation.support import found, put


def test_a_sound_tree_has_no_findings_and_says_what_was_checked(tree):
    result = tree.cli("validate", "--format", "json")
    data = json.loads(result.stdout)
    assert (result.exit_code, data["findings"], data["ok"]) == (0, [], True)
    assert [data["checked"][code] for code in ("label_missing", "dangling_domain", "fact_conflict")] == [11, 2, 1]
    assert "notices" not in data


@pytest.mark.parametrize(
    "saved", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "bom_crlf"]
)
def test_a_finding_names_file_line_pointer_cause_and_remedy(tree, saved):
    ((path, document),) = entity("v1", "valve", edge("feeds", "p1"), edge("feeds", "nobody")).items()
    text = json.dumps(document, indent=2)
    tree.write({path: saved(text)})
    (finding,) = tree.json("validate")["findings"]
    assert finding | {"key": ""} == {
        "key": "",
        "code": "dangling_object",
        "severity": "error",
        "reason": None,
        "id": "v1",
        "path": "clear/ontology/entities/v1.json",
        "pointer": "/relations/1/object",
        "line": text.split("\n").index('      "object": "nobody",') + 1,
        "column": 7,
        "message": "The object nobody of its feeds edge is no entity.",
        "remedy": 'Add the entity nobody, correct "object", or remove the edge.',
    }


def test_the_terminal_shows_the_line_with_a_caret_under_wide_text(tree):
    ((path, document),) = entity("v1", "nothing", label="阀门").items()
    tree.write({path: json.dumps(document, ensure_ascii=False)})
    lines = tree.cli("validate").stdout.split("\n")
    row = next(n for n, line in enumerate(lines) if '"nothing"' in line)
    assert lines[row + 1].index("^") == lines[row].index('"type"') + lines[row].count("阀") * 2


def test_the_terminal_caps_each_rule_and_puts_new_findings_first(tree):
    for n in range(8):
        tree.write(entity(f"e{n}", "pump", label=...))
    tree.cli("validate")
    text = tree.write(entity("z9", "pump", label=...)).cli("validate").stdout
    assert "error: label_missing (9)\n  clear/ontology/entities/z9.json:1:1  /label  (new)" in text
    assert text.count("It has no label.") == 5
    assert "and 4 more" in text
    assert tree.cli("validate", "--all").stdout.count("It has no label.") == 9


@pytest.mark.parametrize(("level", "status"), [("error", 0), ("warning", 1), ("info", 1), ("never", 0)])
def test_the_exit_status_follows_fail_on(tree, level, status):
    assert tree.edit("pump", gloss=...).cli("validate", "--fail-on", level).exit_code == status


def test_faults_of_files_are_findings_on_every_run(tree):
    tree.write(
        {"ontology/concepts/broken.json": '{\n  "label": "B",\n}', "ontology/concepts/notes.json.txt": "{}"}
        | {"ontology/entities/twice.json": json.dumps(tree.read("v1") | {"id": "twice"})[:-1] + ', "label": "T"}'}
        | concept("typed", label=7)
        | relation("site", "site")
    ).edit("v1", properties={"label": "x"})
    for _ in range(2):
        assert [(f.code, f.path, f.line) for f in tree.workspace.validate().findings] == [
            ("file_unreadable", "clear/ontology/concepts/broken.json", 2),
            ("file_skipped", "clear/ontology/concepts/notes.json.txt", None),
            ("file_invalid", "clear/ontology/concepts/typed.json", 3),
            ("duplicate_key", "clear/ontology/entities/twice.json", 1),
            ("property_clash", "clear/ontology/entities/v1.json", 11),
            ("duplicate_id", "clear/ontology/relations/site.json", 2),
        ]


@pytest.mark.parametrize("id", ["pump", "machine", "booster", "feeds", "power", "p1", "p2", "works"])
@pytest.mark.parametrize("synced", [False, True])
def test_references_to_an_unreadable_file_are_not_reported_again(tree, id, synced):
    if synced:
        tree.sync()
    tree.write({tree.path(id): "{"})
    assert [finding for finding in found(tree) if finding[0] != "unused"] == [("file_unreadable", id)]


def test_the_last_good_version_of_an_unreadable_file_is_not_reported_on(tree):
    assert found(tree.edit("v1", label=...)) == [("label_missing", "v1")]
    result = tree.write({tree.path("v1"): ""}).workspace.validate()
    assert ([finding.code for finding in result.findings], result.fixed) == (["file_unreadable"], [])


@pytest.mark.parametrize(
    ("text", "long"), [("x" * 2000, False), ("x" * 2001, True), ("🔥" * 1001, True), ("泵" * 2000, False)], ids=range(4)
)
def test_a_statement_is_measured_in_utf16(tree, text, long):
    tree.write(relation("remark", {"form": "statement"}) | entity("v1", "valve", edge("remark", value=text)))
    tree.write(fact("f-2", assertion("remark", "v1", "valve", "statement", text)))
    assert [finding.reason for finding in tree.workspace.validate().findings] == ["object_value_too_long"] * 2 * long


def test_code_is_looked_for_on_every_run(tree):
    tree.write(relation("model", {"form": "code"}) | entity("v1", "valve", edge("model", value="models/v1.py")))
    assert found(tree) == [("code_missing", "v1")]
    assert found(put(tree, "models/v1.py", "")) == []


def test_an_item_that_is_only_in_the_graph_is_checked_and_no_file_is_written(tree, cypher):
    tree.sync()
    before = tree.files()
    cypher("MATCH (c:Concept {id: 'pump'}) CREATE (:Entity {id: 'p9', label: 'P9'})-[:INSTANCE_OF]->(c)")
    findings = tree.workspace.validate().findings
    assert {(f.code, f.path, f.line) for f in findings} == {("source_missing", "clear/ontology/entities/p9.json", None)}
    assert tree.files() == before


def test_held_edits_of_any_type_break_no_rule(tree, cypher):
    tree.sync()
    cypher("MATCH (n:Concept|Relation|Entity) SET n.label = 7, n.aliases = 3, n.gloss = date(), n.replaced_by = [1]")
    cypher("CREATE (:Entity), (:Entity {id: 5}), (:Concept {id: ['x']}), (:Relation), (:Fact {text: 1})")
    result = tree.workspace.validate(packs=["quality"])
    assert [failure.code for failure in result.failures] == []
    assert any("is held" in notice for notice in result.notices)


def test_a_shared_graph_is_checked_with_the_local_changes_and_gets_none(make_tree, cypher):
    tree = make_tree(plant(), shared=True)
    tree.sync()
    assert found(tree) == []
    result = tree.remove("p1").workspace.validate()
    assert [(finding.code, finding.id) for finding in result.findings] == [("dangling_object", "p2")]
    assert result.rechecked is not None
    assert cypher("MATCH (n {id: 'p1'}) RETURN labels(n) AS labels") == [{"labels": ["Entity"]}]


def test_many_parents_and_cycles_do_not_make_paths_explode(make_tree):
    """There are 2**25 paths from the bottom to the top, so a rule that follows them runs into its time limit."""
    files = concept("a0", also_is_a=["a1"]) | concept("b0") | concept("apart")
    for n in range(1, 26):
        for side in "ab":
            files |= concept(f"{side}{n}", also_is_a=[f"a{n - 1}", f"b{n - 1}"])
    files |= relation("fits", "a0", domain="b0", functional=True) | relation("misfits", "apart", domain="apart")
    files |= entity("e1", "a25", edge("fits", "e1"), edge("fits", "e2"), edge("misfits", "e2")) | entity("e2", "b25")
    files |= fact("f-1", assertion("misfits", "e1", "a25", "instance", "e2", type="b25"))
    tree = make_tree(files)
    assert [code for code, _ in found(tree, packs=["quality"]) if code != "redundant_parent"] == [
        *["assertion_invalid"] * 2,
        *("cycle", "functional_conflict", "orphan"),
        *["relation_invalid"] * 2,
    ]
    assert len({item.id for item in tree.workspace.checks.impact("b0").dependents}) == 55


def test_the_clearai_pack_names_what_clearai_would_not_load(tree, monkeypatch):
    monkeypatch.setattr("cleargraph.validation.clearai.MOST_FILES", 13)
    tree.edit("pump", iri="https://example.org/pump", kind="Category").edit("site", gloss=...)
    tree.edit("v1", note="x" * 70_000).write({tree.path("f-1"): "\ufeff" + json.dumps(tree.read("f-1"))})
    assert found(tree) == [("gloss_missing", "site")]
    assert found(tree, packs=["clearai"]) == [
        ("clearai_bom", "f-1"),
        ("clearai_extension_key", "pump"),
        ("clearai_file_too_large", "v1"),
        ("clearai_incomplete", "site"),
        ("clearai_letter_case", "pump"),
        ("clearai_too_many_files", "p2"),
        ("gloss_missing", "site"),
    ]


def test_the_clearai_pack_passes_a_plain_tree(tree):
    assert found(tree, packs=["clearai", "quality"]) == [("orphan", "site")]


@pytest.mark.parametrize(
    ("type", "entry"),
    [
        ("site", edge("feeds", "v1")),
        ("pump", edge("feeds", "works")),
        ("site", edge("serves", "e1")),
        ("pump", edge("drives", "v1")),
        ("engine", edge("feeds", "v1")),
        ("pump", edge("feeds", value="v1")),
        ("pump", edge("power", "v1")),
        ("pump", edge("power", "untyped")),
        ("pump", edge("power", value="5")),
        ("pump", edge("count", value=5)),
        ("pump", edge("remark", value=" ")),
        ("pump", edge("remark", value=[1])),
        ("pump", edge("model", value="../a.py")),
    ],
)
def test_an_entity_whose_only_fault_is_one_edge_does_not_slip_through_the_quick_pass(tree, type, entry):
    tree.write(concept("engine", "machine", status="deprecated") | entity("untyped", "unknown"))
    tree.write(relation("serves", "pump") | relation("drives", "machine", status="deprecated"))
    for id, form in (("count", "quantity"), ("remark", "statement"), ("model", "code")):
        tree.write(relation(id, {"form": form}))
    assert found(tree.write(entity("e1", type, entry))).count(("relation_invalid", "e1")) == 1
