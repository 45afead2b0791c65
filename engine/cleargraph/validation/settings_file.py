"""The jobs in `cleargraph.toml`. Every key is checked, since a mistyped one would weaken a job unnoticed."""

import re
import tomllib
from collections.abc import Collection
from pathlib import Path, PureWindowsPath
from typing import Any, NoReturn

from cleargraph.errors import InvalidRequest
from cleargraph.validation.catalogue import PACKS, read_text
from cleargraph.validation.results import SEVERITIES
from cleargraph.validation.rules import Rule, nearest
from cleargraph_loaders.meaning.values import is_number
from cleargraph_loaders.messages import Message

_KEYS = ("packs", "paths", "fail_on", "time_limit", "baseline", "severities", "parameters")
_LONGEST_LIMIT = 86_400
_Place = tuple[str, ...]


def read_jobs(root: Path, path: str, rules: dict[str, Rule]) -> dict[str | None, dict[str, Any]]:
    """Each job's table by name, and the defaults under None."""
    text = read_text(root, path)
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidRequest(Message("{path} is not valid TOML: {cause}.", path=path, cause=str(error))) from error
    reader = _Reader(path, text, rules)
    reader.table((), document, ("validate", "jobs"))
    jobs = reader.table(("jobs",), document.get("jobs", {}))
    defaults: dict[str | None, dict[str, Any]] = {None: reader.job(("validate",), document.get("validate", {}))}
    return defaults | {name: reader.job(("jobs", name), table) for name, table in jobs.items()}


class _Reader:
    def __init__(self, path: str, text: str, rules: dict[str, Rule]) -> None:
        self.path, self.text, self.rules = path, text, rules

    def job(self, place: _Place, given: object) -> dict[str, Any]:
        table = self.table(place, given, _KEYS)
        return {key: getattr(self, f"_{key}")((*place, key), value) for key, value in table.items()}

    def table(self, place: _Place, value: object, keys: Collection[str] | None = None) -> dict[str, Any]:
        if not isinstance(value, dict):
            self._refuse(place, Message("It must be a table."))
        for key in value:
            if not place and key in _KEYS:
                self._refuse((key,), Message("It belongs under [validate] or [jobs.NAME]."))
            if keys is not None and key not in keys:
                self._refuse((*place, key), Message("This name is unknown. {hint}", hint=nearest(key, keys)))
        return value

    def _packs(self, place: _Place, value: object) -> list[str]:
        return [self._choice(place, pack, PACKS) for pack in self._texts(place, value)]

    def _paths(self, place: _Place, value: object) -> list[str]:
        return [pattern.replace("\\", "/") for pattern in self._texts(place, value)]

    def _fail_on(self, place: _Place, value: object) -> str:
        return self._choice(place, value, (*SEVERITIES, "never"))

    def _time_limit(self, place: _Place, value: Any) -> float:
        if not (is_number(value) and 0 < value <= _LONGEST_LIMIT):
            self._refuse(place, Message("It must be a number of seconds, over 0 and at most a day."))
        return float(value)

    def _baseline(self, place: _Place, value: object) -> str:
        path = PureWindowsPath(value if isinstance(value, str) else "")
        if path.suffix != ".json" or path.anchor or ".." in path.parts or path.parts[0].lower() == "clear":
            self._refuse(place, Message("It must be the path of a .json file in the workspace, outside clear/."))
        return path.as_posix()

    def _severities(self, place: _Place, value: object) -> dict[str, str]:
        table = self.table(place, value, self.rules)
        return {code: self._choice((*place, code), level, (*SEVERITIES, "off")) for code, level in table.items()}

    def _parameters(self, place: _Place, value: object) -> dict[str, Any]:
        table = self.table(place, value, self.rules)
        for code, given in table.items():
            defaults = self.rules[code].parameters
            for name, setting in self.table((*place, code), given, defaults).items():
                # In Cypher a value of another type compares as null, and the rule would find nothing.
                if defaults[name] is not None and _type_of(setting) != _type_of(defaults[name]):
                    self._refuse((*place, code, name), Message("It must be {type}.", type=_type_of(defaults[name])))
        return table

    def _texts(self, place: _Place, value: object) -> list[str]:
        if not isinstance(value, list) or not all(isinstance(text, str) and text.strip() for text in value):
            self._refuse(place, Message('It must be a list of texts, as in ["one", "two"].'))
        return value

    def _choice(self, place: _Place, value: object, choices: Collection[str]) -> str:
        if (word := str(value).strip().lower()) not in choices:
            self._refuse(place, Message('It cannot be "{value}". {hint}', value=value, hint=nearest(word, choices)))
        return word

    def _refuse(self, place: _Place, cause: Message) -> NoReturn:
        key = ".".join(place)
        raise InvalidRequest(
            Message("{path}, line {line}: {key}: {cause}", path=self.path, line=self._line(place), key=key, cause=cause)
        )

    def _line(self, place: _Place) -> int:
        """tomllib keeps no positions. A key is written after the keys above it, which is nearly always enough."""
        offset = 0
        for key in place:
            if found := re.compile(rf"^[^#\n]*?(?<![\w-])({re.escape(key)})[\"']?\s*[].=]", re.MULTILINE).search(
                self.text, self.text.rfind("\n", 0, offset) + 1
            ):
                offset = found.start(1)
        return self.text.count("\n", 0, offset) + 1


def _type_of(value: object) -> Message:
    if is_number(value):
        return Message("a number")
    names = {bool: Message("true or false"), str: Message("text"), list: Message("a list"), dict: Message("a table")}
    return names.get(type(value), Message("a date"))
