import json

import pytest

from cleargraph_loaders.kinds.catalogue import load
from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Version
from cleargraph_loaders.problems import Unloadable
from cleargraph_loaders.tree.positions import Positions
from tests.items import concept, edge, entity, fact, relation

PUMP = "ontology/concepts/pump.json"


def version(files):
    ((path, content),) = files.items()
    return Version(path, content if isinstance(content, bytes) else json.dumps(content).encode())


def problems(files):
    with pytest.raises(Unloadable) as raised:
        load(version(files))
    return raised.value.problems


def shape(files):
    item = load(version(files))[0]
    return item.kind.project(item, Context())


@pytest.mark.parametrize(
    ("data", "line", "words"),
    [
        (b"", None, "empty"),
        (b'{\n"label": "a",\n}', 2, "comma"),
        (b'{\n"label": "a"\n"gloss": "b"}', 3, "column 1"),
        (b'{\n// note\n"label": "a"}', 2, "comments"),
        ("{\n\u201clabel\u201d: 1}".encode(), 2, "straight double quotes"),
        (b'{\n"label": "a",', 2, "ends too early"),
        (b'{\n<<<<<<< HEAD\n"label": "a"\n=======\n"label": "b"\n>>>>>>> x\n}', 2, "conflict markers"),
        (b'{\n"properties": {"x": NaN}}', 2, "NaN"),
        (b'{\n\n"properties": {"x": 1e999}}', 3, "1e999"),
        (b'{\n"label": "caf\xe9"}', 2, "UTF-8"),
        ("{}".encode("utf-16"), 1, "UTF-8"),
        (b'{"a": ' + b"[" * 64 + b"]" * 64 + b"}", None, "64 deep"),
        (b"[" * 100_000, None, "64 deep"),
        (b'{"a": ' + b"9" * 5000 + b"}", None, "digits"),
        (b'{"note": "' + b"x" * 2**22 + b'"}', None, "4 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_its_line_and_cause(data, line, words):
    (problem,) = problems({PUMP: data})
    assert (problem.code, problem.line) == ("file_unreadable", line)
    assert words in problem.message


@pytest.mark.parametrize(
    ("files", "pointer", "words"),
    [
        ({PUMP: b"[]"}, "", "one JSON object"),
        (concept("Pump"), "", "lower-case"),
        ({PUMP: {"id": "valve"}}, "/id", "named pump.json"),
        (concept("pump", label=5), "/label", "must be text, not 5"),
        (concept("pump", lable="x"), "/lable", 'did you mean "label"'),
        (concept("pump", colour="red"), "/colour", '"properties"'),
        (concept("pump", kind="thing"), "/kind", "category, measure, phenomenon"),
        (concept("pump", kind="Measure"), "/unit", "needs a unit"),
        (concept("pump", aliases=["a", 1]), "/aliases/1", "must be text"),
        (concept("pump", properties={"a/b": {}}), "/properties/a~1b", "a list of those"),
        (relation("feeds", ...), "/range", "required"),
        (relation("feeds", {"term": "pump", "form": "code"}), "/range", "either a concept"),
        (relation("feeds", "Big Pump"), "/range/term", "not an id"),
        (relation("feeds", "pump", functional="yes"), "/functional", "true or false"),
        (relation("feeds", "pump", kind="defines", shape="peak"), "/shape", "affects"),
        (entity("p1", ...), "/type", "required"),
        (entity("p1", "pump", edge("feeds")), "/relations/0", "exactly one"),
        (entity("p1", "pump", edge("feeds", "v1", value=1)), "/relations/0", "exactly one"),
        (entity("p1", "pump", provenance={"kind": "hearsay", "ref": "x"}), "/provenance/kind", "url, named"),
        (entity("p1", "pump", history=[{"at": "May", "what": "x"}]), "/history/0/at", "YYYY-MM-DD"),
        (fact("f-1", text=" "), "/text", "blank"),
    ],
)
def test_an_invalid_file_gets_its_pointer_and_cause(files, pointer, words):
    (problem,) = problems(files)
    assert (problem.code, problem.pointer) == ("file_invalid", pointer)
    assert words in problem.message


def test_all_violations_are_listed_together():
    assert [p.pointer for p in problems(concept("pump", label=1, gloss=2))] == ["/label", "/gloss"]


def test_spelling_that_means_the_same_gives_the_same_shape():
    clean = relation("feeds", {"form": "quantity", "unit": "kW"}, domain="pump", kind="affects")
    loose = relation("feeds", {"form": "Quantity", "unit": " kW"}, domain="\u3000pump\n", kind=" AFFECTS")
    ((path, document),) = loose.items()
    saved = b"\xef\xbb\xbf" + json.dumps(document, indent="\t").replace("\n", "\r\n").encode()
    assert shape({path: saved}) == shape(clean)


def test_an_item_that_lacks_only_descriptions_loads():
    assert shape({"ontology/entities/p1.json": {"type": "pump"}}).properties == {
        "id": "p1",
        "aliases": [],
        "history_json": "[]",
    }


def test_lesser_faults_are_reported_and_the_rest_loads():
    data = b'{"label": "a", "label": "b", "properties": {"gloss": 1, "size": 2}}'
    item, found = load(Version(PUMP, data))
    assert [(p.code, p.pointer) for p in found] == [
        ("duplicate_key", "/label"),
        ("property_clash", "/properties/gloss"),
    ]
    properties = item.kind.project(item, Context()).properties
    assert (properties["label"], properties["size"], "gloss" in properties) == ("b", 2, False)


def test_positions():
    positions = Positions('\ufeff{\r\n "a/b": [1,\r\n  {"c": 1e+5}],\r\n "d": "}"}')
    found = [positions.find(pointer) for pointer in ("/a~1b", "/a~1b/1/c", "/a~1b/1/absent", "/d", "/d/0")]
    assert found == [(2, 2), (3, 4), (3, 3), (4, 2), (4, 2)]
