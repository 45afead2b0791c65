"""The format's conventions for JSON values."""

import json
import re
from typing import Any

Document = dict[str, Any]

# JavaScript's white space, which the format inherits. `str.strip()` uses another set.
SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
LONE_SURROGATE = re.compile("[\ud800-\udfff]")


def trim(value: object) -> str:
    """A string without the white space around it. Anything else is blank."""
    return value.strip(SPACE) if isinstance(value, str) else ""


def word(value: object) -> str:
    """An enum value, which matches in any letter case."""
    return trim(value).lower()


def is_number(value: object) -> bool:
    """Whether a value is a JSON number. Python counts booleans as integers; JSON does not."""
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_object(value: object) -> Document:
    """The value if it is an object, else an empty one."""
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    """The value if it is a list, else an empty one."""
    return value if isinstance(value, list) else []


def same(left: object, right: object) -> bool:
    """JSON equality: `1` is `1.0`, but not `true`."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return left == right and isinstance(left, bool) == isinstance(right, bool)


def to_json(value: object, **options: Any) -> str:
    """JSON with raw non-ASCII text. Lone surrogates are escaped, since UTF-8 cannot hold them."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, **options)
    return LONE_SURROGATE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
