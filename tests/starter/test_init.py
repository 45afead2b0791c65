import json

import pytest
from click.testing import CliRunner
from jsonschema import Draft202012Validator

from cleargraph import Refused
from cleargraph.cli.root import cli
from cleargraph.starter.demo import EXAMPLE
from cleargraph.starter.scaffold import init
from cleargraph_loaders.kinds.catalogue import kind_at
from cleargraph_loaders.tree.layout import FOLDERS
from cleargraph_loaders.tree.scan import scan


def validator(root, path):
    schema = json.loads((root / path).read_bytes())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


def test_a_new_workspace_holds_nothing_that_a_scan_reports(tmp_path):
    result = CliRunner().invoke(cli, ["-C", str(tmp_path), "init", "new/works", "--format", "json"])
    root = tmp_path / "new" / "works"
    assert all((root / path).exists() for path in json.loads(result.stdout)["created"])
    found = scan(root / "clear", FOLDERS)
    assert (found.folders_found, found.stamps, found.skipped) == (True, {}, {})
    assert not (tmp_path / "home").exists()
    again = init(root)
    assert (again.created, again.editor_settings) == ([], None)


def test_the_editor_s_schemas_accept_the_example(tmp_path):
    init(tmp_path)
    associations = json.loads((tmp_path / ".vscode/settings.json").read_bytes())["json.schemas"]
    checked = []
    for association in associations:
        for path in EXAMPLE.glob(association["fileMatch"][0]):
            validator(tmp_path, association["url"]).validate(json.loads(path.read_bytes()))
            checked.append(path)
            if kind_at(path.relative_to(EXAMPLE / "clear").as_posix()).editable:
                validator(tmp_path, "clear/ontology/SCHEMA.json").validate(json.loads(path.read_bytes()))
    assert sorted(checked) == sorted(EXAMPLE.rglob("*.json"))
    assert len(checked) == 30


@pytest.mark.parametrize(
    ("schema", "document"),
    [
        ("schemas/concept", {"lable": "Pump"}),
        ("schemas/concept", {"kind": "thing"}),
        ("schemas/relation", {"label": "No range"}),
        ("schemas/entity", {"type": "Not a slug"}),
        ("schemas/entity", {"type": "pump", "relations": [{"object": "p1"}]}),
        ("schemas/fact", {"id": "f-1"}),
        ("ontology/SCHEMA", {"type": "pump", "range": "pump"}),
    ],
)
def test_the_schemas_refuse_bad_files(tmp_path, schema, document):
    init(tmp_path)
    assert not validator(tmp_path, f"clear/{schema}.json").is_valid(document)


def test_what_exists_is_left_alone(tmp_path):
    own = [tmp_path / "clear/ontology/SCHEMA.json", tmp_path / ".vscode/settings.json"]
    for path in own:
        path.parent.mkdir(parents=True)
        path.write_text("// mine")
    output = CliRunner().invoke(cli, ["init", str(tmp_path)]).stdout
    assert [path.read_text() for path in own] == ["// mine"] * 2
    to_add = output[output.index('"json.schemas"') : output.index("\n  ]") + 4]
    assert len(json.loads(f"{{{to_add}}}")["json.schemas"]) == 6


def test_a_file_in_the_way_stops_it_before_it_writes(tmp_path):
    (tmp_path / "clear").mkdir()
    (tmp_path / "clear/knowledge").touch()
    with pytest.raises(Refused, match="in the way"):
        init(tmp_path)
    assert [path.name for path in tmp_path.rglob("*")] == ["clear", "knowledge"]
