"""What a change introduces, and the checks before writing."""

import json

import pytest

from cleargraph import InvalidRequest
from tests.items import concept, edge, entity, fact, lesson, plant, relation
from tests.trees import Tree
from tests.validation.support import found, put

IRI = "https://example.org/fan"


@pytest.mark.parametrize("shared", [False, True])
def test_since_reports_what_a_change_introduced_in_untouched_files_too(make_tree, shared):
    tree = make_tree(plant(), shared=shared).edit("works", label=...).edit("pump", gloss=...).commit()
    tree.sync()
    tree.remove("p1").commit().write(entity("p9", "pump", label=...)).edit("pump", gloss="Moves a fluid")
    result = tree.workspace.validate(since="HEAD~1")
    assert [(f.code, f.id) for f in result.findings] == [("label_missing", "p9"), ("dangling_object", "p2")]
    assert [(old.code, old.id) for old in result.fixed] == [("gloss_missing", "pump")]
    assert ("label_missing", "works") in found(tree)


def test_since_begins_where_the_branch_left_the_revision(tree):
    tree.edit("v1", label=...).commit().git("branch", "topic")
    tree.edit("v1", label="V1").commit().git("switch", "topic")
    assert found(tree, since="main") == []


def test_since_works_in_a_folder_of_a_repository_and_sees_removed_code(make_tree, tmp_path):
    files = plant() | relation("model", {"form": "code"}) | entity("v1", "valve", edge("model", value="v1.py"))
    tree = put(make_tree(files, name="repository/the plant"), "v1.py", "")
    Tree(tmp_path / "repository", {}).commit()
    (tree.root / "v1.py").unlink()
    output = tree.edit("works", label=...).cli("validate", "--since", "HEAD", "--format", "github").stdout
    assert [line.partition(",")[0] for line in output.splitlines()[:-1]] == [
        "::warning file=the plant/clear/ontology/entities/v1.json",
        "::error file=the plant/clear/ontology/entities/works.json",
    ]


@pytest.mark.parametrize(
    ("after", "removed"),
    [({}, True), (concept("fan", "machine", iri=IRI), False), (concept("blower", iri=IRI), False)],
    ids=["removed", "moved", "renamed"],
)
def test_removing_a_term_with_an_iri_is_an_error(tree, after, removed):
    tree.write(concept("fan", iri=IRI) | concept("tank")).commit().remove("fan", "tank").write(after)
    errors = [finding for finding in found(tree, since="HEAD") if finding[0] != "unused"]
    assert errors == [("published_term_removed", "fan")] * removed


@pytest.mark.parametrize("ref", ["nowhere", "--output=x", ""])
def test_an_unknown_revision_is_a_usage_error(tree, ref):
    assert "needs a git repository" in tree.cli("validate", f"--since={ref}").stderr
    result = tree.commit().cli("validate", f"--since={ref}")
    assert (result.exit_code, "git knows no commit" in result.stderr) == (2, True)


def test_proposed_changes_say_what_they_would_break_and_store_nothing(tree, cypher):
    assert found(tree.edit("works", label=...).edit("valve", iri=IRI)) == [("label_missing", "works")]
    files, nodes = tree.files(), cypher("MATCH (n) RETURN n")
    changes = {"clear/" + tree.path("valve"): None, "ontology/entities/x1.json": "{"} | entity("works", "site")
    result = tree.workspace.validate(changes=changes)
    assert [(finding.code, finding.id) for finding in result.findings] == [
        *(("published_term_removed", "valve"), ("entity_type_unknown", "v1"), ("file_unreadable", "x1"))
    ]
    assert [old.id for old in result.fixed] == ["works"]
    assert (tree.files(), cypher("MATCH (n) RETURN n")) == (files, nodes)
    after = tree.workspace.validate()
    assert ([finding.id for finding in after.findings], after.new, after.fixed) == (["works"], [], [])


def test_a_proposed_first_edge_uses_a_relation(tree):
    tree.write(relation("drives", "machine"))
    result = tree.workspace.validate(changes=entity("v1", "valve", edge("drives", "p1")))
    assert (result.findings, [(old.code, old.id) for old in result.fixed]) == ([], [("unused", "drives")])


@pytest.mark.parametrize("path", ["../outside.json", "ontology/concepts/../../../x.json", "notes.json"])
def test_a_change_must_be_to_an_item_s_file(tree, path):
    with pytest.raises(InvalidRequest, match="is no item's file"):
        tree.workspace.validate(changes={path: "{}"})


def test_check_lists_a_file_s_faults_with_no_server(tmp_path):
    files = plant() | entity("p9", "unknown", edge("feeds", "nobody", evidence=...), label=" ")
    tree = Tree(tmp_path / "workspace", {}).write(
        files | concept("fan", gloss=...) | concept("tank", kind="thing", lable="")
    )
    assert tree.cli("check", *(f"clear/{path}" for path in plant())).exit_code == 0
    result = tree.cli("check", *(f"clear/{tree.path(id)}" for id in ("p9", "fan", "tank")), "--format", "json")
    assert [(f["code"], f["severity"], f["pointer"]) for f in json.loads(result.stdout)["findings"]] == [
        ("gloss_missing", "error", "/gloss"),
        ("file_invalid", "error", "/kind"),
        ("file_invalid", "error", "/lable"),
        ("label_missing", "error", "/label"),
        ("source_missing", "error", "/relations/0/evidence"),
    ]
    assert result.exit_code == 1
    unwritten = "clear/ontology/concepts/new.json"
    assert tree.cli("check", unwritten).exit_code == 2
    assert tree.cli("check", "--stdin", unwritten, input='{"label": "N", "gloss": "New"}').exit_code == 0
    assert tree.cli("-C", str(tmp_path), "check", f"workspace/clear/{tree.path('fan')}").exit_code == 1
    assert not tree.settings.home.exists()


@pytest.mark.parametrize(
    ("id", "expected"),
    [
        (
            "pump",
            [
                *("booster parent", "power domain", "fan replaced_by", "p1 type", "p2 type booster"),
                *("f-2 definition", "f-1 type booster", "l-1 about"),
            ],
        ),
        ("power", ["p1 predicate", "f-1 predicate"]),
        ("p2", ["f-1 about", "f-1 subject"]),
        ("v1", ["p1 object of feeds", "n-1 about"]),
        ("entity:works", ["p1 container", "p2 container"]),
    ],
)
def test_impact_lists_what_depends_on_an_item(tree, id, expected):
    tree.write(fact("f-2", definitions={"pump": "fnv:0"}) | concept("fan", replaced_by="pump") | lesson("works"))
    dependents = tree.json("impact", id)["dependents"]
    assert sorted(" ".join(filter(None, [d["id"], d["how"], d["through"]])) for d in dependents) == sorted(expected)
    assert all((tree.root / item["path"]).is_file() for item in dependents)


def test_impact_asks_which_item_is_meant(tree):
    assert "entity:works, lesson:works" in tree.write(lesson("works")).cli("impact", "works").stderr
    assert tree.cli("impact", "nothing").exit_code == 2
