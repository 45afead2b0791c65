"""Builders of valid files. Each returns a one-entry dict from path below `clear/` to content: join them with `|`."""

SOURCE = {"kind": "named", "ref": "site survey"}


def _file(folder, id, parents, document):
    """A key that is given as `...` is left out."""
    path = "/".join([folder, *filter(None, [parents]), f"{id}.json"])
    return {path: {key: value for key, value in document.items() if value is not ...}}


def concept(id, parents="", **keys):
    """`parents` is the folder, such as "machine/pump"."""
    return _file("ontology/concepts", id, parents, {"id": id, "label": id.title(), "gloss": f"A {id}"} | keys)


def relation(id, range, **keys):
    return _file("ontology/relations", id, "", {"id": id, "label": id, "gloss": f"The {id}", "range": range} | keys)


def entity(id, type, *edges, parents="", **keys):
    document = {"id": id, "label": id.upper(), "type": type, "basis": "Seen on site", "provenance": SOURCE}
    return _file("ontology/entities", id, parents, document | ({"relations": list(edges)} if edges else {}) | keys)


def edge(predicate, object=..., **keys):
    """Give `object`, or `value=`."""
    entry = {"predicate": predicate, "object": object, "evidence": SOURCE} | keys
    return {key: value for key, value in entry.items() if value is not ...}


def assertion(predicate, subject, subject_type, kind, value, **keys):
    """`keys` go to the object, except `qualifiers`."""
    qualifiers = {"qualifiers": keys.pop("qualifiers")} if "qualifiers" in keys else {}
    target = {"kind": kind, "value": value} | keys
    return {"predicate": predicate, "subject": {"id": subject, "type": subject_type}, "object": target} | qualifiers


def fact(id, *assertions, **keys):
    document = {"id": id, "text": f"Claim {id}", "level": "L3", "refute_when": "A reading says otherwise"}
    return _file("knowledge/facts", id, "", document | {"assertions": list(assertions) or None} | keys)


def lesson(id, **keys):
    return _file("knowledge/lessons", id, "", {"id": id, "text": f"Lesson {id}", "status": "active"} | keys)


def negative(id, **keys):
    document = {"id": id, "kind": "unresolved", "status": "unresolved", "statement": f"Anomaly {id}"}
    return _file("knowledge/negatives", id, "", document | keys)


def plant():
    """A small valid ontology with every kind of item."""
    return (
        concept("machine")
        | concept("pump", "machine")
        | concept("booster", "machine/pump")
        | concept("valve", "machine")
        | concept("site")
        | relation("feeds", "machine", domain="machine")
        | relation("power", {"form": "quantity", "unit": "kW"}, domain="pump", functional=True)
        | entity("works", "site")
        | entity("p1", "pump", edge("feeds", "v1"), edge("power", value=5), parents="works")
        | entity("p2", "booster", edge("feeds", "p1"), parents="works")
        | entity("v1", "valve")
        | fact("f-1", assertion("power", "p2", "booster", "quantity", 7, unit="kW"), about=["p2"], evidence=["e-1"])
        | lesson("l-1", about=["pump"])
        | negative("n-1", status="explained", about=["v1"])
    )
