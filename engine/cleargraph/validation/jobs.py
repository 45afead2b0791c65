"""A job: which rules run, how severe they are, and what fails it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from cleargraph.errors import InvalidRequest
from cleargraph.validation.catalogue import CHECKS, PACKS, all_rules
from cleargraph.validation.results import FailOn, RuleInfo
from cleargraph.validation.rules import OWN, Rule, nearest
from cleargraph_loaders.messages import Message

SETTINGS_FILE = "cleargraph.toml"


@dataclass(frozen=True)
class Job:
    """The defaults are those of a workspace without settings."""

    rules: dict[str, Rule]
    """Those that run, with the job's severities and parameters."""
    name: str | None = None
    fail_on: FailOn = "error"
    paths: tuple[str, ...] = ()
    time_limit: float = 60
    """Seconds for each rule."""
    baseline: str = f"{CHECKS}/baseline.json"

    @cached_property
    def covers(self) -> Callable[[str], bool]:
        """Whether the job reports on a path."""
        return _matcher(self.paths) if self.paths else lambda _: True

    def check_paths(self, existing: Collection[str]) -> None:
        """A mistyped pattern would let every finding pass."""
        for pattern in self.paths:
            if not pattern.startswith("!") and not any(map(_matcher([pattern]), existing)):
                raise InvalidRequest(
                    Message(
                        '{file}: the path "{pattern}" matches no item\'s file. Paths begin with clear/.',
                        file=SETTINGS_FILE,
                        pattern=pattern,
                    )
                )

    def describe(self, rule: Rule) -> RuleInfo:
        """A rule as this job has it, which may be off."""
        running = self.rules.get(rule.code)
        return RuleInfo(
            code=rule.code,
            pack=rule.pack,
            severity=running.severity if running else "off",
            about=rule.about,
            for_each=rule.for_each,
            path=rule.path,
        )


def load_job(root: Path, name: str | None = None, packs: Iterable[str] = ()) -> Job:
    """The named job, on top of the workspace's defaults. `packs` are added to its own."""
    rules, tables = all_rules(root), {}
    if (root / SETTINGS_FILE).exists():
        from cleargraph.validation.settings_file import read_jobs

        tables = read_jobs(root, SETTINGS_FILE, rules)
    if name is not None and name not in tables:
        hint = nearest(name, [known for known in tables if known])
        raise InvalidRequest(Message('{file} has no job "{name}". {hint}', file=SETTINGS_FILE, name=name, hint=hint))
    for pack in (packs := list(packs)):
        if pack not in PACKS:
            raise InvalidRequest(Message('There is no pack "{pack}". {hint}', pack=pack, hint=nearest(pack, PACKS)))
    given = _merged(tables.get(None, {}), tables.get(name, {}))
    chosen = {*given.pop("packs", ["core"]), *packs, OWN}
    severities, parameters = given.pop("severities", {}), given.pop("parameters", {})
    running = {
        code: replace(
            rule, severity=severities.get(code, rule.severity), parameters=rule.parameters | parameters.get(code, {})
        )
        for code, rule in rules.items()
        # Giving a rule a severity also switches it on.
        if severities.get(code, "on" if rule.pack in chosen else "off") != "off"
    }
    return Job(running, name, paths=tuple(given.pop("paths", ())), **given)


def _merged(defaults: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    tables = {key: _merged(defaults.get(key, {}), value) for key, value in own.items() if isinstance(value, dict)}
    return defaults | own | tables


def _matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    patterns = [pattern.removeprefix("./") for pattern in patterns]
    try:
        # Exclusions alone leave everything else in.
        return GitIgnoreSpec.from_lines(["*", *patterns] if patterns[0].startswith("!") else patterns).match_file
    except (ValueError, re.error) as error:
        message = Message("{file}: a path is no pattern: {cause}", file=SETTINGS_FILE, cause=str(error))
        raise InvalidRequest(message) from error
