"""A fact's assertions as nodes. Malformed ones are shown as they are, for the rules to judge."""

from cleargraph_loaders.kinds.context import Context
from cleargraph_loaders.kinds.properties import QUANTITY_PROPERTIES, quantity, stored
from cleargraph_loaders.kinds.shape import Link, Properties, Shape
from cleargraph_loaders.meaning.values import as_object, to_json, trim, word
from cleargraph_loaders.tree.names import LONGEST_ID

ASSERTION_PROPERTIES = (
    *("index", "status", "predicate", "subject_type", "object_kind", "object_type"),
    *("value", "value_json", "unit", "qualifiers_json", "malformed_json", *QUANTITY_PROPERTIES),
)


def reference(type: str, label: str, id: str, **properties: object) -> list[Link]:
    """The link to an id that nothing has checked, if it can be an id at all."""
    return [Link(type, label, id, properties)] if 0 < len(id) <= LONGEST_ID else []


def assertion_link(index: int, assertion: object, status: str, context: Context) -> Link:
    """The edge from a fact to one of its assertions."""
    properties: Properties = {"index": index, "status": status}
    links: list[Link] = []
    if isinstance(assertion, dict):
        subject, target = as_object(assertion.get("subject")), as_object(assertion.get("object"))
        kind, value = word(target.get("kind")), target.get("value")
        names = {
            "predicate": trim(assertion.get("predicate")),
            "subject_type": trim(subject.get("type")),
            "object_type": trim(target.get("type")),
        }
        properties |= {name: text for name, text in names.items() if text}
        if isinstance(assertion.get("object"), dict):
            properties["object_kind"] = kind
        if assertion.get("qualifiers") not in (None, {}):
            properties["qualifiers_json"] = to_json(assertion["qualifiers"], sort_keys=True)
        # The links are in order of type, as they are read back.
        if kind == "instance":
            links += reference("OBJECT", "Entity", trim(value))
        if not links:
            properties |= stored("value", value) | quantity(value, trim(target.get("unit")), context.units)
        links += reference("PREDICATE", "Relation", names["predicate"])
        links += reference("SUBJECT", "Entity", trim(subject.get("id")))
    else:
        properties["malformed_json"] = to_json(assertion)
    return Link("ASSERTS", "Assertion", None, {}, Shape(properties, links))
