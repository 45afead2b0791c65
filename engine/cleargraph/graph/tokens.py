"""Cypher text as tokens, so that nothing in a string or a comment is taken for a name."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      \s+ | //[^\r\n]* | /\*.*?\*/
    | (?P<string>'(?:[^'\\]|\\.)*' | "(?:[^"\\]|\\.)*")
    | \$\s*(?P<parameter>\w+ | (?:`[^`]*`)+)
    | (?P<quoted>(?:`[^`]*`)+)
    | (?P<number>\d\w*)
    | (?P<word>\w[\w$]*)
    | (?P<sign>::|\.\.|.)
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\\\|\\u([0-9a-fA-F]{4})")
_SHRINK = len(r"\u0041") - 1


class Token(NamedTuple):
    """`kind` is a group of the pattern above. `text` has neither backticks nor a parameter's `$`."""

    kind: str
    text: str
    start: int

    @property
    def is_name(self) -> bool:
        return self.kind in ("word", "quoted")

    @property
    def symbol(self) -> str:
        """A sign, or a word in capitals. Empty for whatever cannot be syntax."""
        return self.text.upper() if self.kind in ("word", "sign") else ""


NOTHING = Token("sign", "", 0)


def tokenize(text: str) -> list[Token]:
    """The tokens of a statement, which need not be valid."""
    # The server replaces these escapes before it parses, outside strings too.
    escapes = [match.start() for match in _ESCAPE.finditer(text) if match[1]]
    places = [start - _SHRINK * count for count, start in enumerate(escapes)]
    text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else match[0], text)
    tokens = []
    for match in _TOKEN.finditer(text):
        if kind := match.lastgroup:
            name = match[kind]
            quoted = kind != "sign" and name.startswith("`")
            start = match.start() + _SHRINK * bisect_left(places, match.start())
            tokens.append(Token(kind, name[1:-1].replace("``", "`") if quoted else name, start))
    return tokens


def at(tokens: Sequence[Token], index: int) -> Token:
    """A token, or an empty one beyond either end."""
    return tokens[index] if 0 <= index < len(tokens) else NOTHING


def calls(tokens: Sequence[Token]) -> Iterator[tuple[Token, str]]:
    """Each name, dotted or not, that a bracket follows, with the token before it."""
    for end, token in enumerate(tokens):
        if token.symbol == "(" and at(tokens, end - 1).is_name:
            start = end - 1
            while at(tokens, start - 1).symbol == "." and at(tokens, start - 2).is_name:
                start -= 2
            yield at(tokens, start - 1), ".".join(part.text for part in tokens[start:end:2])


def execution_mode(tokens: Sequence[Token]) -> Token | None:
    """The EXPLAIN or PROFILE among the options that a statement begins with."""
    for index, token in enumerate(tokens):
        if "=" in (token.symbol, at(tokens, index - 1).symbol, at(tokens, index + 1).symbol):
            continue
        if token.symbol in ("EXPLAIN", "PROFILE"):
            return token
        if token.symbol not in ("CYPHER", ".") and token.kind != "number":
            break
    return None
