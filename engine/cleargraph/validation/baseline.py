"""The committed file of accepted findings."""

import json
from pathlib import Path
from typing import NoReturn

import msgspec

from cleargraph.errors import InvalidRequest
from cleargraph.validation.catalogue import read_text
from cleargraph.validation.results import Known
from cleargraph_loaders.messages import Message

FORMAT = 1


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    """Only the key identifies the finding. The rest is for those who read the file."""

    key: str
    code: str
    id: str | None = None
    path: str = ""
    message: str = ""
    reason: str | None = None

    def known(self) -> Known:
        """As a result."""
        return Known(key=self.key, code=self.code, id=self.id, path=self.path, message=self.message)


class _File(msgspec.Struct, forbid_unknown_fields=True):
    accepted: list[Entry]
    format: int = FORMAT


def read_baseline(root: Path, path: str) -> dict[str, Entry]:
    """By key. A workspace without the file has accepted nothing."""
    if not (root / path).exists():
        return {}
    document = read_json(root, path)
    if isinstance(document, dict) and document.get("format", FORMAT) != FORMAT:
        raise InvalidRequest(Message("{path} has a format that this cleargraph does not know. Upgrade it.", path=path))
    try:
        return {entry.key: entry for entry in msgspec.convert(document, _File).accepted}
    except msgspec.ValidationError as error:
        raise InvalidRequest(Message("{path} is no baseline: {cause}.", path=path, cause=str(error))) from error


def write_baseline(root: Path, path: str, entries: list[Entry]) -> None:
    """In an order that a moved file does not change, so that diffs are small."""
    ordered = sorted(entries, key=lambda entry: (entry.id or entry.path, entry.code, entry.key))
    text = json.dumps({"format": FORMAT, "accepted": msgspec.to_builtins(ordered)}, indent=2, ensure_ascii=False)
    target = root / path
    target.parent.mkdir(parents=True, exist_ok=True)
    staged = target.with_name(f".{target.name}.new")
    staged.write_text(text + "\n", encoding="utf-8", errors="backslashreplace", newline="\n")
    staged.replace(target)


def read_json(root: Path, path: str) -> object:
    """The JSON in a file that people edit."""
    text = read_text(root, path)
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        if text[error.pos :].startswith("<<<<<<<"):
            _refuse(path, error.lineno, Message("The file holds merge conflict markers."))
        _refuse(
            path, error.lineno, Message("Broken JSON at column {column}: {cause}.", column=error.colno, cause=error.msg)
        )
    except (ValueError, RecursionError):
        _refuse(path, 1, Message("A number is too long, or the nesting too deep."))


def _refuse(path: str, line: int, cause: Message) -> NoReturn:
    raise InvalidRequest(Message("{path}, line {line}: {cause}", path=path, line=line, cause=cause))
