"""The pieces that the kinds' pydantic models share, and their errors in the product's words."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Annotated, Any, NotRequired

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, ValidationError, with_config
from pydantic_core import ErrorDetails
from typing_extensions import TypedDict

from cleargraph_loaders.meaning.values import to_json, trim, word
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Problem, pointer_to
from cleargraph_loaders.tree.names import ENTITY_ID, LONGEST_ID, SLUG

CLOSED = ConfigDict(strict=True, extra="forbid")
OPEN = ConfigDict(strict=True, extra="ignore")


class Fault(ValueError):
    """A validator's complaint, perhaps about one key of the object that it was given."""

    def __init__(self, message: Message, key: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.key = key


def shown(value: object) -> str:
    """A value as a message quotes it."""
    text = to_json(value)
    return text if len(text) <= 60 else text[:57] + "..."


def check_slug(text: str) -> str:
    """Refuse what is no id of a concept or relation."""
    if not SLUG.fullmatch(text):
        raise Fault(
            Message(
                "{value} is not an id of 2 to 40 lower-case letters, digits and underscores, a letter first",
                value=shown(text),
            )
        )
    return text


def check_entity_id(text: str) -> str:
    """Refuse what is no id of an entity."""
    if not ENTITY_ID.fullmatch(text):
        raise Fault(
            Message(
                "{value} is not an id of up to 60 letters, digits, underscores and hyphens, a letter or digit first",
                value=shown(text),
            )
        )
    return text


def _check_filled(text: str) -> str:
    if not trim(text):
        raise Fault(Message("must not be blank"))
    return text


def _check_open_id(text: str) -> str:
    if len(text) > LONGEST_ID or not _check_filled(text).isprintable():
        raise Fault(Message("must be at most {limit} printable characters", limit=LONGEST_ID))
    return text


def _check_property(value: object) -> object:
    if any(isinstance(element, dict | list) for element in (value if isinstance(value, list) else [value])):
        raise Fault(Message("must be text, a number, true or false, or a list of those"))
    return value


def one_of(*choices: str) -> tuple[Any, ...]:
    """The annotations for an enum, which matches in any letter case."""

    def check(text: str) -> str:
        if (choice := word(text)) not in choices:
            raise Fault(Message("{value} is not one of {choices}", value=shown(text), choices=", ".join(choices)))
        return choice

    return AfterValidator(check), Field(json_schema_extra={"enum": list(choices)})


def _pattern(pattern: re.Pattern[str]) -> Any:
    return Field(json_schema_extra={"pattern": f"^{pattern.pattern}$"})


Slug = Annotated[str, AfterValidator(lambda text: check_slug(trim(text))), _pattern(SLUG)]
OptionalSlug = Annotated[
    Slug | None, BeforeValidator(lambda value: None if isinstance(value, str) and not trim(value) else value)
]
EntityId = Annotated[str, AfterValidator(lambda text: check_entity_id(trim(text))), _pattern(ENTITY_ID)]
Filled = Annotated[str, AfterValidator(_check_filled)]
OpenId = Annotated[str, AfterValidator(lambda text: _check_open_id(trim(text)))]
Status = Annotated[str, *one_of("active", "deprecated")]


@with_config(OPEN)
class Source(TypedDict, total=False):
    """Where something is known from."""

    kind: Annotated[str, *one_of("url", "named", "backref")] | None
    ref: str | None


class OntologyFile(TypedDict):
    """The keys of every concept, relation and entity."""

    id: NotRequired[str]
    label: NotRequired[str | None]
    note: NotRequired[str | None]
    iri: NotRequired[str]
    properties: NotRequired[dict[str, Annotated[Any, AfterValidator(_check_property)]]]


_EXPECTED = {
    "string_type": Message("text"),
    "bool_type": Message("true or false"),
    "list_type": Message("a list"),
    "dict_type": Message("an object"),
}


def problems_in(error: ValidationError, known_keys: set[str]) -> Iterator[Problem]:
    """One problem for each complaint."""
    for detail in error.errors(include_url=False):
        steps = list(detail["loc"])
        fault = detail.get("ctx", {}).get("error")
        if isinstance(fault, Fault) and fault.key:
            steps.append(fault.key)
        cause = fault.message if isinstance(fault, Fault) else _cause(detail, known_keys)
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)[1:]
        yield Problem("file_invalid", Message('"{key}": {cause}.', key=place, cause=cause), pointer_to(steps))


def _cause(detail: ErrorDetails, known_keys: set[str]) -> str:
    if detail["type"] == "missing":
        return Message("this key is required")
    if detail["type"] == "extra_forbidden":
        key = str(detail["loc"][-1])
        if near := get_close_matches(key.lower(), known_keys - {key}, n=1, cutoff=0.7):
            return Message('unknown key (did you mean "{key}"?)', key=near[0])
        if len(detail["loc"]) == 1:
            return Message('unknown key; keys of your own go under "properties"')
        return Message("unknown key")
    if expected := _EXPECTED.get(detail["type"]):
        return Message("must be {expected}, not {value}", expected=expected, value=shown(detail["input"]))
    return detail["msg"]
