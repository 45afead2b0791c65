"""For an edit that is held, the statement that was probably meant. It is shown, never run."""

from string import Template

from cleargraph.graph.statements import statement
from cleargraph_loaders.kinds.catalogue import kind_of
from cleargraph_loaders.kinds.item import Key, split_key
from cleargraph_loaders.kinds.ontology import MeantAnEdge
from cleargraph_loaders.kinds.properties import NoFileCanHold
from cleargraph_loaders.meaning.values import to_json
from cleargraph_loaders.messages import Message


def explain(key: Key, error: NoFileCanHold) -> Message:
    """Why an item's edit is held."""
    if not isinstance(error, MeantAnEdge):
        return error.message
    hint = "add_value" if error.label is None else "replace_edge" if error.replaces else "add_edge"
    meant = Template(statement(f"hints/{hint}")).substitute(
        label=kind_of(key).label,
        id=_literal(split_key(key)[1]),
        name=error.name,
        type=error.type,
        target=error.label,
        value=_literal(
            error.value[0] if error.label and isinstance(error.value, list) and error.value else error.value
        ),
    )
    return Message(
        "The graph holds {name} as an edge, not as a property. You may have meant: {statement}",
        name=error.name,
        statement=meant.strip().replace("\n", " "),
    )


def _literal(value: object) -> str:
    """JSON is Cypher too. Single quotes are easier to paste into a shell's double ones."""
    text = to_json(value)
    return f"'{value}'" if text == f'"{value}"' and "'" not in text else text
