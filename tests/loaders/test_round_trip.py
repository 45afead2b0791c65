import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cleargraph_loaders.kinds.catalogue import KINDS, load
from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.item import Version
from cleargraph_loaders.kinds.kind import Draft
from cleargraph_loaders.kinds.shape import Shape, lacking
from cleargraph_loaders.meaning.values import same
from cleargraph_loaders.tree.render import render
from tests.loaders.documents import texts, values, versions

CONTEXT = Context()
EDITABLE = [kind for kind in KINDS.values() if kind.editable]


def projected(version):
    item = load(version)[0]
    return item, item.kind.project(item, CONTEXT)


def assert_same_shape(left, right):
    assert same(left.properties, right.properties)
    assert lacking(left.links, right.links) == lacking(right.links, left.links) == []


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
@settings(max_examples=60)
@given(data=st.data())
def test_an_untouched_shape_changes_no_document(kind, data):
    item, shape = projected(data.draw(versions(kind.folder)))
    old = Draft(item.document, item.parent)
    assert kind.from_graph(old, shape, shape, CONTEXT) == old


@pytest.mark.parametrize("kind", EDITABLE, ids=lambda kind: kind.name)
@settings(max_examples=100)
@given(data=st.data(), from_nothing=st.booleans())
def test_any_shape_can_be_edited_into_any_other(kind, data, from_nothing):
    item, before = projected(data.draw(versions(kind.folder)))
    _, after = projected(data.draw(versions(kind.folder)))
    old = Draft({"id": "xx"}, None) if from_nothing else Draft(item.document, item.parent)
    draft = kind.from_graph(old, Shape({}, []) if from_nothing else before, after, CONTEXT)

    path = "/".join(filter(None, [kind.folder, draft.parent, "xx.json"]))
    result = projected(Version(path, render(draft.document, item.version.data)))[1]
    if old.parent and kind.name == "concept" and after.links and not any(e.properties["primary"] for e in after.links):
        # Having lost its folder, it takes the lowest of its further parents for one.
        assert draft.parent == min(link.id for link in after.links)
    else:
        assert_same_shape(result, after)


objects = st.dictionaries(texts, values, max_size=4)


@given(old=objects, new=objects, indent=st.sampled_from([None, 0, 1, 4, "\t"]), crlf=st.booleans())
def test_rewriting_gives_the_new_document_in_the_old_line_endings(old, new, indent, crlf):
    text = json.dumps(old, indent=indent).replace("\n", "\r\n" if crlf else "\n")
    assert render(old, text.encode()) == text.encode()
    rewritten = render(new, text.encode())
    assert same(json.loads(rewritten), new)
    if "\r" in text:
        assert b"\n" not in rewritten.replace(b"\r\n", b"")


def test_rewriting_touches_only_what_changed():
    old = '\ufeff{\r\n\t"b" : 1.50,\r\n\t"list": ["x", "\\u00e9"],\r\n\t"a" : {\r\n\t\t"k": 1\r\n\t}\r\n}'
    new = {"a": {"k": 1, "new": [2]}, "list": ["x", "é", "z"], "b": 1.5, "c": "\ud83d"}
    assert render(new, old.encode()).decode() == (
        '\ufeff{\r\n\t"b" : 1.50,\r\n\t"list": ["x", "\\u00e9", "z"],\r\n'
        '\t"a" : {\r\n\t\t"k": 1,\r\n\t\t"new": [\r\n\t\t\t2\r\n\t\t]\r\n\t},\r\n\t"c" : "\\ud83d"\r\n}'
    )
