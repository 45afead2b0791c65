"""The committed file of accepted findings."""

import json
from pathlib import Path

import msgspec

from cleargraph.errors import InvalidRequest
from cleargraph.validation.catalogue import read_text
from cleargraph.validation.results import Known
from cleargraph_loaders.meaning.values import as_object
from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Unloadable
from cleargraph_loaders.tree.parse import LARGEST_FILE, parse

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
    if isinstance(format := as_object(document).get("format"), int) and format > FORMAT:
        raise InvalidRequest(Message("A newer cleargraph has written {path}. Upgrade cleargraph.", path=path))
    try:
        return {entry.key: entry for entry in msgspec.convert(document, _File).accepted}
    except msgspec.ValidationError as error:
        raise InvalidRequest(Message("{path}: {cause}.", path=path, cause=str(error))) from error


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
    except (ValueError, RecursionError) as error:
        line, cause = getattr(error, "lineno", 1), Message("Broken JSON: {cause}.", cause=str(error))
    # The reader of items explains common mistakes better, but a baseline may be too large for it.
    if len(data := text.encode()) <= LARGEST_FILE:
        try:
            parse(data)
        except Unloadable as explained:
            line, cause = explained.problems[0].line or line, explained.problems[0].message
    raise InvalidRequest(Message("{path}, line {line}: {cause}", path=path, line=line, cause=cause))
