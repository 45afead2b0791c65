"""From a file's bytes to its JSON object."""

import json
import math
import re
from typing import Any, NoReturn

from cleargraph_loaders.meaning.values import Document
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Problem, Unloadable, pointer_to
from cleargraph_loaders.tree.positions import line_at, repeated_keys

LARGEST_FILE = 4 * 1024 * 1024
DEEPEST_NESTING = 64
_CONFLICT_MARKER = re.compile(r"^<{7}", re.MULTILINE)


class _Repeated(Exception):
    pass


class _BadNumber(ValueError):
    pass


def _object(pairs: list[tuple[str, Any]]) -> Document:
    members = dict(pairs)
    if len(members) < len(pairs):
        raise _Repeated
    return members


def _finite(text: str) -> float:
    number = float(text)
    if not math.isfinite(number):
        raise _BadNumber(text)
    return number


_STRICT = json.JSONDecoder(object_pairs_hook=_object, parse_float=_finite, parse_constant=_finite)
_LAST_KEY_WINS = json.JSONDecoder(parse_float=_finite, parse_constant=_finite)


def parse(data: bytes) -> tuple[Document, list[Problem]]:
    """The object in a file, and the faults that do not stop it from loading."""
    text = _decode(data)
    try:
        try:
            value, repeats = _STRICT.decode(text), False
        except _Repeated:
            value, repeats = _LAST_KEY_WINS.decode(text), True
    except json.JSONDecodeError as error:
        _explain(text, error)
    except _BadNumber as error:
        message = Message("{number} is not a finite JSON number.", number=str(error))
        place = re.search(rf"[:,\[]\s*({re.escape(str(error))})", text)
        _unreadable(message, line_at(text, place.start(1)) if place else None)
    except ValueError:
        _unreadable(Message("A number has too many digits."))
    except RecursionError:
        _too_deep()
    if data.count(b"{") + data.count(b"[") > DEEPEST_NESTING and _deeper_than(value, DEEPEST_NESTING):
        _too_deep()
    if not isinstance(value, dict):
        raise Unloadable(Problem("file_invalid", Message("The file must hold one JSON object.")))
    return value, _repeats(text) if repeats else []


def _decode(data: bytes) -> str:
    if len(data) > LARGEST_FILE:
        _unreadable(Message("The file is larger than {limit} MiB.", limit=LARGEST_FILE >> 20))
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        _unreadable(Message("The file is not UTF-8 text. Save it as UTF-8."), data.count(b"\n", 0, error.start) + 1)


def _explain(text: str, error: json.JSONDecodeError) -> NoReturn:
    if not text.strip():
        _unreadable(Message("The file is empty."))
    if marker := _CONFLICT_MARKER.search(text):
        _unreadable(Message("The file holds merge conflict markers."), line_at(text, marker.start()))
    before, after = text[: error.pos].rstrip(), text[error.pos :]
    cause: str
    if before.endswith(",") and after.startswith(("}", "]")):
        _unreadable(Message("Broken JSON: a comma comes before the closing bracket."), line_at(text, len(before)))
    elif after.startswith(("//", "/*", "#")):
        cause = Message("comments are not allowed")
    elif after.startswith("```"):
        cause = Message("a Markdown fence is no part of JSON")
    elif after.startswith(("'", "\u201c", "\u201d")):
        cause = Message("text needs straight double quotes")
    elif not after.strip():
        cause = Message("the file ends too early")
    else:
        cause = error.msg.removesuffix(" at").removesuffix(" starting").lower()
    _unreadable(Message("Broken JSON at column {column}: {cause}.", column=error.colno, cause=cause), error.lineno)


def _repeats(text: str) -> list[Problem]:
    return [
        Problem(
            "duplicate_key",
            Message('The key "{key}" is repeated; only its last value counts.', key=steps[-1]),
            pointer_to(steps),
        )
        for steps in repeated_keys(text)
    ]


def _deeper_than(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    children = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_deeper_than(child, levels - 1) for child in children)


def _too_deep() -> NoReturn:
    _unreadable(Message("The file is nested more than {limit} deep.", limit=DEEPEST_NESTING))


def _unreadable(message: Message, line: int | None = None) -> NoReturn:
    raise Unloadable(Problem("file_unreadable", message, line=line))
