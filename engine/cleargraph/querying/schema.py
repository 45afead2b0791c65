"""What a graph holds, and how to ask about it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from cleargraph.graph.connection import Transaction
from cleargraph.graph.nodes import BOOKKEEPING_LABELS
from cleargraph.graph.statements import statement
from cleargraph.querying.results import Idiom, LabelInUse, TypeInUse
from cleargraph_loaders.messages import Message

_ADVICE = {
    "instances": Message(
        "An entity's type is an edge, and concepts nest: *0.. takes in the concept itself and all below it."
    ),
    "distinct": Message(
        "A concept may have several parents, so put DISTINCT straight after a * pattern. "
        "Without it rows repeat, and the paths to walk can be countless."
    ),
    "values": Message("A relation is an edge whose type is the relation's id. A number or text is a Value node."),
    "facts": Message("What facts say is in assertions, not in entity edges. Retracted facts stay in the graph."),
    "missing": Message("A reference to an item that has no file leads to a Missing node."),
}


def labels_in_use(tx: Transaction) -> list[LabelInUse]:
    """By name."""
    shapes = defaultdict(list)
    for shape in tx.rows("inspect/node_shapes"):
        for label in set(shape["labels"]).difference(BOOKKEEPING_LABELS):
            shapes[label].append(shape)
    return [
        LabelInUse(label=label, nodes=sum(shape["count"] for shape in group), properties=_properties(group))
        for label, group in sorted(shapes.items())
    ]


def types_in_use(tx: Transaction) -> list[TypeInUse]:
    """By name, which puts the built-in ones before the relations."""
    shapes = defaultdict(list)
    for shape in tx.rows("inspect/edge_shapes"):
        shapes[shape["type"]].append(shape)
    return [
        TypeInUse(
            type=type,
            edges=sum(shape["count"] for shape in group),
            sources=sorted({label for shape in group for label in shape["sources"]}),
            targets=sorted({label for shape in group for label in shape["targets"]}),
            properties=_properties(group),
        )
        for type, group in sorted(shapes.items())
    ]


def _properties(shapes: Sequence[dict[str, Any]]) -> dict[str, int]:
    """The most used come first."""
    counts: Counter[str] = Counter()
    for shape in shapes:
        counts.update(dict.fromkeys(shape["keys"], shape["count"]))
    return dict(sorted(counts.items(), key=lambda pair: (pair[0] != "id", -pair[1], pair[0])))


def idioms() -> list[Idiom]:
    """What people get wrong, each with a statement that gets it right."""
    return [
        Idiom(advice=advice, statement=statement(f"inspect/idioms/{name}").strip()) for name, advice in _ADVICE.items()
    ]
