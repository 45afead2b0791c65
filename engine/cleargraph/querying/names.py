"""The labels, edge types and property names that a valid statement mentions."""

from collections.abc import Iterator, Sequence
from typing import Literal

from cleargraph.graph.tokens import Token, at

Role = Literal["label", "type", "property"]
_Bracket = Literal["node", "edge", "properties", "map", "other"]
_BEFORE_PATTERN = frozenset({"MATCH", "MERGE", "CREATE", "INSERT", "WHERE", "AND", "OR", "XOR", "NOT"})


def mentioned(tokens: Sequence[Token]) -> list[tuple[Role, str]]:
    """Each name once, in order. Keys of maps are no properties, and where that cannot be told, nothing is said."""
    return list(dict.fromkeys(_mentions(tokens)))


def _mentions(tokens: Sequence[Token]) -> Iterator[tuple[Role, str]]:
    brackets: list[_Bracket] = ["other"]
    variables: dict[str, _Bracket] = {}
    for index, token in enumerate(tokens):
        before, after = at(tokens, index - 1), at(tokens, index + 1)
        if token.symbol in ("(", "[", "{"):
            brackets.append(_opened(tokens, index, brackets[-1]))
            if brackets[-1] in ("node", "edge") and after.is_name and _declares(tokens, index + 1):
                variables[after.text] = brackets[-1]
        elif token.symbol in (")", "]", "}") and len(brackets) > 1:
            brackets.pop()
        elif token.symbol == "AS":
            variables.pop(after.text, None)
        elif token.symbol == ":" and _is_key(tokens, index - 1, brackets[-1]):
            if brackets[-1] == "properties":
                yield "property", before.text
        elif token.symbol == ":":
            on_edge = variables.get(before.text, brackets[-1]) == "edge"
            yield from (("type" if on_edge else "label", name) for name in _label_expression(tokens, index + 1))
        elif token.symbol == "." and before.text in variables and _is_lookup(tokens, index):
            yield "property", after.text


def _opened(tokens: Sequence[Token], index: int, around: _Bracket) -> _Bracket:
    before = at(tokens, index - 1)
    if tokens[index].symbol == "(":
        return "other" if before.is_name and before.symbol not in _BEFORE_PATTERN else "node"
    if tokens[index].symbol == "[":
        return "edge" if before.symbol == "-" and at(tokens, index - 2).symbol in (")", "<") else "other"
    if before.symbol in ("EXISTS", "COUNT", "COLLECT", "CALL", ")"):
        return "other"
    in_pattern = before.is_name or before.kind == "number" or before.symbol in ("(", "[", "*", "..")
    return "properties" if in_pattern and around in ("node", "edge") else "map"


def _declares(tokens: Sequence[Token], index: int) -> bool:
    """Whether the name after an opening bracket is a pattern's variable, and does not begin an expression."""
    return at(tokens, index + 1).symbol in (":", ")", "]", "{", "WHERE")


def _is_key(tokens: Sequence[Token], index: int, inside: _Bracket) -> bool:
    return inside in ("map", "properties") and at(tokens, index - 1).symbol in ("{", ",")


def _is_lookup(tokens: Sequence[Token], dot: int) -> bool:
    """`n.id` is one. In `n.at.year` only the first dot is, and a function such as `date.truncate()` has none."""
    return at(tokens, dot + 1).is_name and at(tokens, dot - 2).symbol != "." and at(tokens, dot + 2).symbol != "("


def _label_expression(tokens: Sequence[Token], index: int) -> Iterator[str]:
    while True:
        while at(tokens, index).symbol in ("!", "("):
            index += 1
        # In `[x IN xs WHERE x:A | x.id]`, the bar ends the expression.
        if not at(tokens, index).is_name or at(tokens, index + 1).symbol in (".", "("):
            return
        yield tokens[index].text
        if at(tokens, index + 1).symbol not in ("|", "&"):
            return
        index += 2
