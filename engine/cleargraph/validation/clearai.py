"""The pack `clearai`: what cleargraph loads and ClearAI would not."""

import codecs
from collections.abc import Iterator, Mapping

from cleargraph_loaders.kinds.catalogue import kind_of
from cleargraph_loaders.kinds.item import Key, Version, split_key
from cleargraph_loaders.meaning.values import Document, as_list, as_object, trim, word
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Problem, pointer_to
from cleargraph_loaders.tree.parse import parse

MOST_FILES = 2000
LARGEST_FILE = 65_536
_READING_ORDER = ("fact", "lesson", "negative", "concept", "relation", "entity")


def problems_for_clearai(versions: Mapping[Key, Version]) -> Iterator[tuple[Key, Problem]]:
    """The faults of files that are valid here."""
    for key, version in versions.items():
        if version.data.startswith(codecs.BOM_UTF8):
            yield key, Problem("clearai_bom", Message("It begins with a byte order mark."))
        if len(version.data) > LARGEST_FILE:
            yield key, Problem("clearai_file_too_large", Message("It has {size:,} bytes.", size=len(version.data)))
        if kind_of(key).editable:
            yield from ((key, problem) for problem in _in_document(key, parse(version.data)[0]))
    if len(versions) > MOST_FILES:
        order = sorted(versions, key=lambda key: (_READING_ORDER.index(split_key(key)[0]), versions[key].path.lower()))
        message = Message("There are {count:,} files, and ClearAI stops reading about here.", count=len(versions))
        yield order[MOST_FILES], Problem("clearai_too_many_files", message)


def _in_document(key: Key, document: Document) -> Iterator[Problem]:
    for name in ("also_is_a", "iri", "properties"):
        if name in document:
            yield Problem("clearai_extension_key", Message('ClearAI does not know "{key}".', key=name), f"/{name}")
    if split_key(key)[0] == "concept" and not trim(document.get("gloss")):
        yield Problem("clearai_incomplete", Message("ClearAI needs a gloss."), "/gloss")
    for steps, value in _enums(document):
        if trim(value) != word(value):
            message = Message('ClearAI does not know "{value}".', value=trim(value))
            yield Problem("clearai_letter_case", message, pointer_to(steps))


def _enums(document: Document) -> Iterator[tuple[list[str | int], object]]:
    for name in ("kind", "status", "shape"):
        yield [name], document.get(name)
    for outer, name in (("range", "form"), ("provenance", "kind")):
        yield [outer, name], as_object(document.get(outer)).get(name)
    for index, edge in enumerate(as_list(document.get("relations"))):
        yield ["relations", index, "evidence", "kind"], as_object(edge.get("evidence")).get("kind")
