"""Jobs in `cleargraph.toml`, and what is kept of their runs."""

import pytest

from cleargraph import InvalidRequest
from cleargraph.validation.jobs import load_job
from tests.items import concept, plant
from tests.trees import Tree
from tests.validation.support import found, put

SETTINGS = """
[validate]
severities = { gloss_missing = "error", unused = "off" }

[jobs.release]
packs = ["core", "quality"]
paths = ["clear/ontology/concepts", "!draft_*.json"]
fail_on = "info"
severities.label_missing = "warning"
parameters.orphan.roots = ["site"]
"""


@pytest.mark.parametrize("text", [SETTINGS, "\ufeff" + SETTINGS.replace("\n", "\r\n")], ids=["plain", "bom_crlf"])
def test_a_job_adds_to_the_defaults(tree, text):
    put(tree, "cleargraph.toml", text).write(concept("draft_fan", "machine", gloss=...))
    tree.edit("pump", label=..., gloss=...).edit("v1", label=...)

    def severities(**options):
        return {(f.code, f.id): f.severity for f in tree.workspace.validate(**options).findings}

    assert severities() == dict.fromkeys(
        [("gloss_missing", "pump"), ("gloss_missing", "draft_fan"), ("label_missing", "pump"), ("label_missing", "v1")],
        "error",
    )
    assert severities(job="release") == {
        ("gloss_missing", "pump"): "error",
        ("label_missing", "pump"): "warning",
        ("orphan", "machine"): "info",
    }
    tree.write(plant())
    assert tree.cli("validate", "--job", "release").exit_code == 1
    assert tree.cli("validate", "--job", "release", "--fail-on", "warning").exit_code == 0


def test_a_severity_switches_on_one_rule_of_another_pack(tree):
    assert found(put(tree, "cleargraph.toml", "[validate.severities]\norphan = 'warning'")) == [("orphan", "site")]


def test_a_changed_parameter_is_not_answered_from_memory(tree):
    for roots, expected in (("site", "machine"), ("machine", "site")):
        put(tree, "cleargraph.toml", f"[validate]\npacks = ['quality']\nparameters.orphan.roots = ['{roots}']")
        assert found(tree) == [("orphan", expected)]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("fail_on", "fail-on", 'line 8: jobs.release.fail-on: This name is unknown. Did you mean "fail_on"?'),
        ("jobs.release", "job.release", 'line 5: job: This name is unknown. Did you mean "jobs"?'),
        ("label_missing", "lable_missing", "line 9: jobs.release.severities.lable_missing: This name is unknown. Did"),
        ('"quality"', '"qualty"', 'line 6: jobs.release.packs: It cannot be "qualty". Did you mean "quality"?'),
        ('"off"', "false", "line 3: validate.severities.unused: It cannot be"),
        ("roots", "root", 'line 10: jobs.release.parameters.orphan.root: This name is unknown. Did you mean "roots"?'),
        ('["site"]', '"site"', "line 10: jobs.release.parameters.orphan.roots: It must be a list."),
        ('["core", "quality"]', '"core"', "line 6: jobs.release.packs: It must be a list of texts"),
        ('fail_on = "info"', "time_limit = 0", "It must be a number of seconds"),
        ('fail_on = "info"', 'baseline = "../accepted.json"', "in the workspace"),
        ('"info"', "info", "(at line 8"),
        ("[validate]\n", "", "line 2: severities: It belongs under [validate]"),
        ("release", "nightly", 'has no job "release". The choices are: nightly.'),
    ],
)
def test_a_mistake_names_its_place_and_suggests_what_was_meant(tmp_path, old, new, said):
    (tmp_path / "cleargraph.toml").write_text(SETTINGS.replace(old, new))
    with pytest.raises(InvalidRequest) as raised:
        load_job(tmp_path, "release")
    assert raised.value.message.startswith("cleargraph.toml")
    assert said in raised.value.message


@pytest.mark.parametrize(("path", "said"), [("clear/ontology/concept/**", "matches no item"), ("[z-a]", "no pattern")])
def test_a_path_that_matches_nothing_is_an_error(tree, path, said):
    result = put(tree, "cleargraph.toml", f"[validate]\npaths = ['{path}']").cli("validate")
    assert (result.exit_code, said in result.stderr) == (2, True)


def test_each_job_is_compared_with_its_own_previous_run(tree):
    put(tree, "cleargraph.toml", "[jobs.other]")
    first = tree.edit("v1", label=...).edit("p1", label=...).workspace.validate()
    assert (first.new, first.fixed) == (None, [])
    tree.edit("v1", label="V1").edit("p2", label=...).workspace.validate(job="other")
    second = tree.workspace.validate()
    assert [finding.id for finding in second.findings if finding.key in second.new] == ["p2"]
    assert [(old.code, old.id) for old in second.fixed] == [("label_missing", "v1")]
    third = tree.workspace.validate()
    assert (third.new, third.fixed) == ([], [])


def test_a_run_in_ci_leaves_no_server_behind(tmp_path):
    tree = Tree(tmp_path / "workspace", {"CI": "true"}).write(plant()).edit("v1", label=...)
    server = tree.workspace._site.server()
    try:
        assert tree.cli("validate").exit_code == 1
        assert (server.status().running, server.status().uri is None) == (False, False)
    finally:
        server.stop()
