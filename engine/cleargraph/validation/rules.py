"""A rule, and how its file is read: a header of comments, then Cypher."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import dropwhile
from string import Formatter
from typing import Any, NoReturn

from cleargraph.errors import InvalidRequest
from cleargraph.validation.results import SEVERITIES, Severity
from cleargraph_loaders.kinds.catalogue import BY_LABEL
from cleargraph_loaders.messages import Message

OWN = "own"
"""The pack of a workspace's own rules."""
CODE = re.compile(r"[a-z][a-z0-9_]{1,59}")
SHARED_PARAMETERS = ("relations", "functional", "predicates", "undefined", "space")
_DEPENDENCIES = ("neighbours", "vocabulary", "paths", "facts", "everything")
_NEEDS = ("Missing", "Value", "Assertion", "$functional", "$undefined")
_KEYS = ("code", "about", "severity", "for each", "problem", "remedy", "parameter", "depends on", "needs")
_ENTRY = re.compile(r"// ?(?:(problem|remedy) (\w+)|([A-Za-z][A-Za-z _-]*?)) *:(.*)")
_CONTINUATION = re.compile(r"//(?:  |\t)\s*(\S.*)")
_INSTANCES = re.compile(r"instance of (\S+)", re.IGNORECASE)


@dataclass(frozen=True)
class Rule:
    """One without text is a check of files, made in Python."""

    code: str
    pack: str
    severity: Severity
    about: Message
    remedies: dict[str, str]
    """Templates by reason. The blank reason stands for any other."""
    problems: dict[str, str] = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    concept: str | None = None
    """If set, only its instances are checked."""
    text: str = ""
    path: str | None = None
    """Of an own rule's file, from the workspace's folder."""
    parameters: dict[str, Any] = field(default_factory=dict)
    depends_on: str = "everything"
    needs: tuple[str, ...] = ()
    """Labels and shared parameters. If all are empty, the rule cannot find anything."""
    suspects: bool = False
    """Whether a full run is narrowed to the entities whose edges look wrong at a glance."""
    unless_exists: str | None = None
    """The detail that holds a path. A row counts only if nothing is there."""

    @property
    def for_each(self) -> str:
        """What it checks, as its header says it."""
        return f"instance of {self.concept}" if self.concept else ", ".join(self.labels) or "file"

    @property
    def messages(self) -> list[tuple[str | None, str, str]]:
        """Each reason, with the templates of its problem and its remedy."""
        problems = self.problems or {"": ""}
        return [(why or None, text, self.remedies.get(why) or self.remedies[""]) for why, text in problems.items()]

    @property
    def body(self) -> str:
        """The Cypher, without the header."""
        return "\n".join(dropwhile(lambda line: line.startswith("//"), self.text.strip().split("\n"))).strip()


def nearest(word: str, choices: Collection[str]) -> Message:
    """A sentence that suggests what was meant."""
    from difflib import get_close_matches

    folded = {choice.lower(): choice for choice in choices}
    if near := get_close_matches(word.lower(), folded, n=1, cutoff=0.6):
        return Message('Did you mean "{choice}"?', choice=folded[near[0]])
    if len(choices) > 15:
        return Message("`cleargraph rules list` shows them.")
    return Message("The choices are: {choices}.", choices=", ".join(choices)) if choices else Message("There are none.")


def read_rule(text: str, code: str, pack: str, path: str) -> Rule:
    """Raises `InvalidRequest`, naming the line."""
    header = _Header(text, path)
    if not CODE.fullmatch(code):
        header.refuse(1, Message("A rule's file is named in lower-case letters, digits and underscores."))
    if "code" in header.values and header.values["code"] != code:
        header.refuse(header.lines["code"], Message("The code differs from the file's name, {code}.", code=code))
    subjects = header.required("for each")
    instances = _INSTANCES.fullmatch(subjects)
    problems, remedies = header.templates("problem"), header.templates("remedy")
    if lacking := [reason for reason in problems if reason not in remedies and "" not in remedies]:
        header.required(f"remedy {lacking[0]}".strip())
    header.required("severity")
    about = header.values.get("about") or next(iter(problems.values()))
    return Rule(
        code,
        pack,
        header.choices("severity", SEVERITIES, most=1)[0],  # type: ignore[arg-type]
        Message(about.replace("{", "{{").replace("}", "}}")),
        remedies,
        problems,
        labels=("Entity",) if instances else header.choices("for each", BY_LABEL),
        concept=instances[1] if instances else None,
        text=text,
        path=path if pack == OWN else None,
        parameters=header.parameters,
        # Nothing can vouch for what an own rule reads, so it always runs in full.
        depends_on=(header.choices("depends on", _DEPENDENCIES, 1) or ["everything"])[0]
        if pack != OWN
        else "everything",
        needs=header.choices("needs", _NEEDS),
        suspects=pack != OWN and bool(header.choices("suspects", ["edges"])),
        unless_exists=header.values.get("unless exists"),
    )


class _Header:
    """The comments that a file begins with. An indented one continues the one before."""

    def __init__(self, text: str, path: str) -> None:
        self.path = path
        self.values: dict[str, str] = {}
        self.lines: dict[str, int] = {}
        self.parameters: dict[str, Any] = {}
        for line, key, value in _entries(text, self.refuse):
            if key == "parameter":
                self._add_parameter(line, value)
            elif key in self.values:
                self.refuse(line, Message('"{key}" is given twice.', key=key))
            elif key.partition(" ")[0] not in ("problem", "remedy") and key not in (
                *_KEYS,
                "unless exists",
                "suspects",
            ):
                self.refuse(line, Message('Unknown key "{key}". {hint}', key=key, hint=nearest(key, _KEYS)))
            else:
                self.values[key], self.lines[key] = value, line

    def refuse(self, line: int, cause: Message) -> NoReturn:
        raise InvalidRequest(Message("{path}, line {line}: {cause}", path=self.path, line=line, cause=cause))

    def required(self, key: str) -> str:
        if not self.values.get(key):
            self.refuse(self.lines.get(key, 1), Message('The header needs a line "// {key}: ...".', key=key))
        return self.values[key]

    def choices(self, key: str, allowed: Collection[str], most: int = 0) -> tuple[str, ...]:
        folded = {choice.lower(): choice for choice in allowed}
        words = [word.strip() for word in self.values[key].split(",", most - 1)] if key in self.values else []
        for word in words:
            if word.lower() not in folded:
                cause = Message('"{key}" cannot be "{word}". {hint}', key=key, word=word, hint=nearest(word, allowed))
                self.refuse(self.lines[key], cause)
        return tuple(dict.fromkeys(folded[word.lower()] for word in words))

    def templates(self, name: str) -> dict[str, str]:
        keys = [key for key in self.values if key.partition(" ")[0] == name] or [name]
        for key in keys:
            if not _is_template(self.required(key)):
                cause = Message("Braces hold the name of a detail, as in {{name}}. Double them to mean a brace.")
                self.refuse(self.lines[key], cause)
        return {key.partition(" ")[2]: self.values[key] for key in keys}

    def _add_parameter(self, line: int, entry: str) -> None:
        name, _, default = (part.strip() for part in entry.partition("="))
        if not name.isidentifier() or name in (*SHARED_PARAMETERS, "scope", "concept"):
            self.refuse(line, Message('A parameter cannot be named "{name}".', name=name))
        try:
            self.parameters[name] = json.loads(default)
        except (ValueError, RecursionError):
            self.refuse(line, Message('A parameter has a default in JSON, as in: {name} = "text".', name=name))


def _entries(text: str, refuse: Callable[[int, Message], NoReturn]) -> Iterator[tuple[int, str, str]]:
    entries: list[tuple[int, str, list[str]]] = []
    for number, line in enumerate(text.replace("\xa0", " ").split("\n"), 1):
        if not line.strip("/ \t") and (line.strip() or not entries):
            continue
        if not line.lstrip().startswith("//"):
            break
        if entries and (more := _CONTINUATION.fullmatch(line.strip())):
            entries[-1][2].append(more[1])
        elif entry := _ENTRY.fullmatch(line.strip()):
            entries.append((number, f"{entry[1]} {entry[2]}" if entry[1] else entry[3].lower(), [entry[4].strip()]))
        else:
            refuse(
                number, Message('A line of the header reads "// key: value". Put other comments after a blank line.')
            )
    return ((number, key, " ".join(parts).strip()) for number, key, parts in entries)


def _is_template(text: str) -> bool:
    """Only plain names, so that a template reaches no attribute."""
    try:
        parts = list(Formatter().parse(text))
    except ValueError:
        return False
    return all(name is None or (name.isidentifier() and not spec and not how) for _, name, spec, how in parts)
