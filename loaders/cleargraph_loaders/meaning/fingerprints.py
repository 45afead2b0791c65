"""Fingerprints of definitions, by which a fact notices that a term has changed its meaning."""

import struct
from collections.abc import Sequence

from cleargraph_loaders.meaning.values import Document, as_list, as_object, to_json, trim, word


def concept_fingerprint(concept: Document, parent: str | None) -> str:
    """Covers the gloss, the parents and the unit."""
    meaning: Document = {"gloss": trim(concept.get("gloss")), "parent": trim(parent)}
    if unit := trim(concept.get("unit")):
        meaning["unit"] = unit
    if further := sorted({trim(name) for name in as_list(concept.get("also_is_a"))} - {parent}):
        meaning["also_is_a"] = further
    return _fnv(meaning)


def relation_fingerprints(relation: Document) -> Sequence[str]:
    """The current fingerprint, then the one that format 0.5.1 and earlier stored."""
    term, form, unit = range_of(relation)
    older: Document = {
        "domain": trim(relation.get("domain")),
        "range": {"term": term, "form": form, "unit": unit},
        "functional": relation.get("functional") is True,
    }
    current = older | {"gloss": trim(relation.get("gloss")), "check": trim(relation.get("check"))}
    shape = {"shape": name} if (name := word(relation.get("shape"))) else {}
    return _fnv(current | shape), _fnv(older | shape)


def range_of(relation: Document) -> tuple[str, str, str]:
    """A relation's range as term, form and unit. Those that do not apply are blank."""
    given = relation.get("range")
    parts = as_object(given)
    if term := trim(given) or trim(parts.get("term")):
        return term, "", ""
    return "", word(parts.get("form")), trim(parts.get("unit"))


def _fnv(meaning: Document) -> str:
    state = 0x811C9DC5
    for (unit,) in struct.iter_unpack("<H", to_json(meaning, separators=(",", ":")).encode("utf-16-le")):
        state = ((state ^ unit) * 0x01000193) & 0xFFFFFFFF
    return f"fnv:{state:08x}"
