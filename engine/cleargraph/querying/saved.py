"""The statements in `cypher/queries/`. Each begins with a comment that says what it returns."""

from difflib import get_close_matches

from cleargraph.errors import InvalidRequest
from cleargraph.graph.statements import FOLDER, statement
from cleargraph.graph.tokens import tokenize
from cleargraph.querying.results import SavedQuery
from cleargraph_loaders.messages import Message


def saved_queries() -> list[SavedQuery]:
    """All of them, by name."""
    return [_read(name) for name in _names()]


def saved_query(name: str) -> SavedQuery:
    """One of them."""
    names = _names()
    if name in names:
        return _read(name)
    if near := get_close_matches(name, names, n=1):
        raise InvalidRequest(Message("No saved query is named {name}. Did you mean {near}?", name=name, near=near[0]))
    raise InvalidRequest(Message("No saved query is named {name}. There are: {all}.", name=name, all=", ".join(names)))


def _names() -> list[str]:
    files = (entry.name for entry in FOLDER.joinpath("queries").iterdir())
    return sorted(name.removesuffix(".cypher") for name in files if name.endswith(".cypher"))


def _read(name: str) -> SavedQuery:
    text = statement(f"queries/{name}")
    parameters = sorted({token.text for token in tokenize(text) if token.kind == "parameter"})
    summary = text.partition("\n")[0].removeprefix("//").strip()
    return SavedQuery(name=name, summary=summary, parameters=parameters, statement=text)
