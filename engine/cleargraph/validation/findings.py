"""From rules' rows and the loaders' problems to findings: with words, a place, and a key that lasts."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from cleargraph.graph.rule_rows import Hit
from cleargraph.validation.results import Finding
from cleargraph.validation.rules import Rule
from cleargraph.validation.running import RuleFailed
from cleargraph.validation.source import Source
from cleargraph_loaders.kinds.item import Key, split_key
from cleargraph_loaders.meaning.values import LONE_SURROGATE
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Problem, steps_of

MOST_LISTED = 10
LONGEST_VALUE = 200
_encode = json.JSONEncoder(sort_keys=True).encode


class Findings:
    """Gathers the findings of one run."""

    def __init__(self) -> None:
        self._found: list[Finding] = []
        self._seen: Counter[str] = Counter()

    def add_hits(self, rule: Rule, hits: list[Hit], sources: Mapping[Key, Source]) -> None:
        """Raises `RuleFailed`, and adds nothing, if a row does not fit the rule's templates."""
        # The graph returns rows in no set order, and equal findings are told apart by their order.
        rows = sorted(((_identity(hit), _encode(hit.pointer), hit) for hit in hits), key=lambda row: row[:2])
        words = [_words(rule, hit.detail) for *_, hit in rows]
        for (identity, _, hit), (message, remedy) in zip(rows, words, strict=True):
            source, reason = sources[hit.key], hit.detail.get("reason")
            problem = Problem(rule.code, message, source.resolve(hit.pointer, (rule.code, str(reason))))
            self._add(rule, identity, hit.key, source, problem, remedy, None if reason is None else str(reason))

    def add_problem(self, rule: Rule, key: Key | None, source: Source, problem: Problem) -> None:
        """Add a fault of a file."""
        steps = [step for step in steps_of(problem.pointer) if not step.isdigit()]
        remedy = Message(rule.remedies.get("") or next(iter(rule.remedies.values())))
        self._add(rule, _encode([key or source.path, steps]), key, source, problem, remedy, None)

    def sorted(self) -> list[Finding]:
        """By path and place."""
        return sorted(self._found, key=lambda f: (f.path, f.line or 0, f.column or 0, f.code, f.pointer, f.key))

    def _add(
        self,
        rule: Rule,
        identity: str,
        key: Key | None,
        source: Source,
        problem: Problem,
        remedy: Message,
        reason: str | None,
    ) -> None:
        identity = f"{rule.code} {identity}"
        self._seen[identity] += 1
        line, column, excerpt = source.place(problem.pointer, problem.line)
        finding = Finding(
            key=hashlib.sha256(f"{identity} {self._seen[identity]}".encode()).hexdigest()[:16],
            code=rule.code,
            severity=rule.severity,
            reason=reason,
            id=_well_formed(split_key(key)[1]) if key else None,
            path=_well_formed(f"clear/{source.path}"),
            pointer=_well_formed(problem.pointer),
            line=line,
            column=column,
            message=problem.message if problem.message.isascii() else _well_formed_message(problem.message),
            remedy=remedy,
            excerpt=excerpt,
        )
        self._found.append(finding)


def _identity(hit: Hit) -> str:
    """Without the pointer, which shifts, and without `absent`, which only says what may explain the finding."""
    return _encode([hit.key, hit.detail | {"absent": None}])


def _words(rule: Rule, detail: dict[str, Any]) -> tuple[Message, Message]:
    reason = str(detail.get("reason", ""))
    problem, remedy = (given.get(reason, given.get("")) for given in (rule.problems, rule.remedies))
    if problem is None or remedy is None:
        raise RuleFailed(rule, Message('Its header has no problem for the reason "{reason}".', reason=reason))
    shown = {name: _shown(value) for name, value in detail.items() if name != "absent"}
    try:
        return Message(problem, **shown), Message(remedy, **shown)
    except KeyError as error:
        message = Message("Its header uses {{{name}}}, which the column detail lacks.", name=error.args[0])
        raise RuleFailed(rule, message) from error


def _shown(value: object) -> str:
    if isinstance(value, list):
        listed = ", ".join(map(_shown, value[:MOST_LISTED]))
        more = len(value) - MOST_LISTED
        return Message("{listed} and {count:,} more", listed=listed, count=more) if more > 0 else listed
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}..."


def _well_formed(text: str) -> str:
    """File names and JSON escapes can hold lone surrogates, which no report can."""
    return text if text.isascii() else LONE_SURROGATE.sub("\ufffd", text)


def _well_formed_message(message: Message) -> Message:
    return Message("{text}", text=_well_formed(message)) if LONE_SURROGATE.search(message) else message
