"""Strategies for valid items of every kind."""

import json

from hypothesis import strategies as st

from cleargraph_loaders.kinds.item import Version

texts = st.text(st.sampled_from("ab \"\\\n泵🔥'$`{"), min_size=1, max_size=5).filter(str.strip)
slugs = st.sampled_from(["aa", "bb", "cc", "dd"])
numbers = st.integers(-(2**70), 2**70) | st.floats(allow_nan=False, allow_infinity=False)
scalars = texts | numbers | st.booleans()
values = st.recursive(
    scalars | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
sources = st.fixed_dictionaries({"kind": st.sampled_from(["url", "named"]), "ref": texts})
_common = {
    "label": texts,
    "note": texts,
    "iri": st.just("https://example.org/x"),
    "basis": texts,
    "properties": st.dictionaries(
        st.sampled_from(["size", "my key"]), scalars | st.lists(scalars, max_size=3), min_size=1
    ),
}
_aliases = st.lists(texts, min_size=1, max_size=3)
_edge_extras = {"evidence": sources, "note": texts, "unit": st.sampled_from(["kW", "台"])}
edges = st.fixed_dictionaries({"predicate": slugs, "object": slugs}, optional=_edge_extras) | st.fixed_dictionaries(
    {"predicate": slugs, "value": values}, optional=_edge_extras
)
_ranges = slugs | st.fixed_dictionaries({"form": st.just("quantity")}, optional={"unit": st.just("kW")})
_history = st.lists(st.fixed_dictionaries({"at": st.just("2026-01-02"), "what": texts}), min_size=1, max_size=2)
_open = dict.fromkeys(("about", "scope", "scope_spec", "review", "status", "kind", "at", "extra", "touches"), values)
_assertions = st.fixed_dictionaries(
    {},
    optional={
        "predicate": slugs | values,
        "subject": st.fixed_dictionaries({"id": slugs}) | values,
        "object": st.fixed_dictionaries({"kind": st.sampled_from(["instance", "quantity"]), "value": values}) | values,
        "qualifiers": values,
    },
)
_fact = dict.fromkeys(("definitions", "evidence", "evidence_records", "rechecks", "challenges"), values)

DOCUMENTS = {
    "ontology/concepts": st.fixed_dictionaries(
        {},
        optional=_common
        | {"gloss": texts, "aliases": _aliases, "status": st.just("deprecated"), "replaced_by": slugs}
        | {"also_is_a": st.sets(slugs, min_size=1).map(sorted), "kind": st.just("category")},
    ),
    "ontology/relations": st.fixed_dictionaries(
        {"range": _ranges},
        optional=_common | {"domain": slugs, "functional": st.just(True), "shape": st.just("peak"), "check": texts},
    ),
    "ontology/entities": st.fixed_dictionaries(
        {"type": slugs},
        optional=_common
        | {"provenance": sources, "aliases": _aliases, "history": _history}
        | {"relations": st.lists(edges, min_size=1, max_size=4)},
    ),
    "knowledge/facts": st.fixed_dictionaries(
        {"text": texts}, optional=_open | _fact | {"assertions": st.lists(_assertions | values, max_size=2) | values}
    ),
    "knowledge/lessons": st.fixed_dictionaries({"text": texts}, optional=_open),
    "knowledge/negatives": st.fixed_dictionaries({"statement": texts}, optional=_open),
}


def versions(folder):
    """Versions of the item `xx` of one kind, in various layouts."""
    parents = st.sampled_from(["", "/up", "/top/up", "/other"] if folder[9:] in ("concepts", "entities") else [""])

    def build(parent, document, indent):
        return Version(f"{folder}{parent}/xx.json", json.dumps({"id": "xx"} | document, indent=indent).encode())

    return st.builds(build, parents, DOCUMENTS[folder], st.sampled_from([None, 1, 2]))
