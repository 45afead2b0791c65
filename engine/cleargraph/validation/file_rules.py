"""The rules about files, which no graph can see. The loaders and `clearai` find what they name."""

from cleargraph.validation.results import Severity
from cleargraph.validation.rules import Rule
from cleargraph_loaders.messages import Message

UNLOADED = ("file_unreadable", "file_invalid", "duplicate_id")
"""The faults that keep a whole file out of the graph."""
REMOVAL = "published_term_removed"
"""Checked only where two states of the files are compared."""


def _rule(code: str, pack: str, severity: Severity, about: Message, remedy: Message) -> Rule:
    return Rule(code, pack, severity, about, {"": remedy.template})


FILE_RULES = [
    _rule(
        "file_unreadable",
        "core",
        "error",
        Message("A file is UTF-8 JSON of at most 4 MiB, nested at most 64 deep."),
        Message("Fix the file. Until then the graph keeps its last good version, if any."),
    ),
    _rule(
        "file_invalid",
        "core",
        "error",
        Message("A file has the name, keys and types of its kind."),
        Message("Correct it. Until then, nothing in this file reaches the graph."),
    ),
    _rule(
        "duplicate_id",
        "core",
        "error",
        Message("One file holds each id. Concepts and relations share their ids."),
        Message("Rename or remove one of the two files."),
    ),
    _rule(
        "duplicate_key",
        "core",
        "warning",
        Message("No object has a key twice."),
        Message("Remove one of the two."),
    ),
    _rule(
        "property_clash",
        "core",
        "warning",
        Message('No key under "properties" has the name of a built-in property.'),
        Message("Give the property another name."),
    ),
    _rule(
        "file_skipped",
        "core",
        "warning",
        Message("Whatever looks like an item is in a place from which items are read."),
        Message("Move or rename it, or take it out of clear/."),
    ),
    _rule(
        REMOVAL,
        "core",
        "error",
        Message("A change keeps every term that has an iri. Checked with --since, and for proposed changes."),
        Message('Bring it back with "status": "deprecated", and name its successor in "replaced_by".'),
    ),
    _rule(
        "clearai_extension_key",
        "clearai",
        "error",
        Message("No file has also_is_a, iri or properties, for which ClearAI drops it."),
        Message("Remove the key."),
    ),
    _rule(
        "clearai_incomplete",
        "clearai",
        "error",
        Message("Every concept has a gloss, without which ClearAI drops it."),
        Message('Add "gloss".'),
    ),
    _rule(
        "clearai_letter_case",
        "clearai",
        "error",
        Message("Kinds, statuses, shapes and forms are in lower case, as ClearAI needs them."),
        Message("Write it in lower case."),
    ),
    _rule(
        "clearai_bom",
        "clearai",
        "error",
        Message("No file begins with a byte order mark, which ClearAI cannot read."),
        Message('Save it as "UTF-8", not as "UTF-8 with BOM".'),
    ),
    _rule(
        "clearai_file_too_large",
        "clearai",
        "error",
        Message("No file is over 64 KiB, the most that ClearAI reads."),
        Message("Shorten it, or split the item."),
    ),
    _rule(
        "clearai_too_many_files",
        "clearai",
        "error",
        Message("There are at most 2000 files, after which ClearAI stops reading."),
        Message("Split the ontology over several workspaces."),
    ),
]
