"""Which item files exist, and a cheap stamp that tells whether each may have changed."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from stat import S_ISREG

from cleargraph_loaders.messages import Message
from cleargraph_loaders.problems import Problem, Unloadable
from cleargraph_loaders.tree.parse import LARGEST_FILE

# The coarsest clock in use (FAT). A file this young can change again without a change of stamp.
SETTLING_NANOSECONDS = 2_000_000_000
UNSETTLED = -1
"""The stamp of a file that must be read again. `hash` never gives it."""
_HAS_INODES = os.name != "nt"  # There, a folder's listing lacks them.
_BY_DESCRIPTOR = os.scandir in os.supports_fd
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NOFOLLOW", 0)


@dataclass
class Scan:
    """Paths are relative to `clear/`, with forward slashes."""

    stamps: dict[str, int] = field(default_factory=dict)
    skipped: dict[str, Problem] = field(default_factory=dict)
    """Files and folders that may hold items but were not looked into."""
    folders_found: bool = False

    def hiding(self, path: str) -> str | None:
        """The skipped file or folder that a path lies in. Its absence then proves nothing."""
        while path and path not in self.skipped:
            path = path.rpartition("/")[0]
        return path if path in self.skipped else None


def scan(clear: Path, folders: Mapping[str, bool]) -> Scan:
    """Look through the item folders, each given with whether it nests."""
    found = Scan()
    settled_before = time.time_ns() - SETTLING_NANOSECONDS
    above = {folder.rpartition("/")[0] for folder in folders}
    # None marks a folder that only leads to item folders.
    queue: list[tuple[str, bool | None]] = [("", None)]
    while queue:
        folder, nests = queue.pop()
        try:
            if nests is None:
                with os.scandir(clear / folder) as entries:
                    queue += _branches(found, folder, list(entries), folders, above)
            else:
                found.folders_found = True
                queue += _walk(found, f"{clear}/{folder}", folder, nests, settled_before)
        except FileNotFoundError:
            continue
        except OSError as error:
            message = Message("The folder cannot be read: {cause}.", cause=error.strerror)
            found.skipped[folder] = Problem("file_unreadable", message)
    return found


def _branches(
    found: Scan, folder: str, entries: list[os.DirEntry[str]], folders: Mapping[str, bool], above: set[str]
) -> list[tuple[str, bool | None]]:
    branches = []
    for entry in entries:
        path = f"{folder}/{entry.name}".removeprefix("/")
        if path in folders or path in above:
            if entry.is_symlink():
                found.skipped[path] = _link()
            else:
                branches.append((path, folders.get(path)))
        elif folder and _could_hold_items(entry):
            names = ", ".join(name for name in folders if name.startswith(folder))
            found.skipped[path] = _skipped(Message("Items are read only from {folders}.", folders=names))
    return branches


def _could_hold_items(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith(".") or entry.name == "SCHEMA.json":
        return False
    if entry.is_dir(follow_symlinks=False):
        return any(Path(entry.path).glob("*.json"))
    return entry.name.endswith(".json")


def _walk(found: Scan, place: str, folder: str, nests: bool, settled_before: int) -> list[tuple[str, bool | None]]:
    # Through a descriptor, where there are such, the system need not follow the whole path for each file.
    descriptor = os.open(place, os.O_RDONLY) if _BY_DESCRIPTOR else None
    try:
        with os.scandir(place if descriptor is None else descriptor) as entries:
            return _list(found, folder, entries, nests, settled_before)
    finally:
        if descriptor is not None:
            os.close(descriptor)


def _list(
    found: Scan, folder: str, entries: Iterable[os.DirEntry[str]], nests: bool, settled_before: int
) -> list[tuple[str, bool | None]]:
    stamps, prefix = found.stamps, folder + "/"
    deeper: list[tuple[str, bool | None]] = []
    for entry in entries:
        name = entry.name
        if name[0] == ".":
            continue
        if name.endswith(".json") and entry.is_file(follow_symlinks=False):
            try:
                stat = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            stamps[prefix + name] = _stamp(stat, settled_before)
        elif nests and entry.is_dir(follow_symlinks=False):
            deeper.append((prefix + name, True))
        elif problem := _why_skipped(entry):
            found.skipped[prefix + name] = problem
    return deeper


def _stamp(stat: os.stat_result, settled_before: int) -> int:
    changed, modified = stat.st_ctime_ns, stat.st_mtime_ns
    # Windows has the time of creation for the first. A time far ahead was set on purpose, and says nothing.
    if changed >= settled_before or 0 <= modified - settled_before < 2 * SETTLING_NANOSECONDS:
        return UNSETTLED
    return hash((stat.st_size, modified, changed, stat.st_ino * _HAS_INODES))


def scan_files(clear: Path, paths: Iterable[str], is_item: Callable[[str], bool]) -> Scan | None:
    """Look at some paths only. None if one is a folder, a link or anything else that takes a whole scan."""
    found = Scan()
    settled_before = time.time_ns() - SETTLING_NANOSECONDS
    for path in paths:
        try:
            stat = os.lstat(f"{clear}/{path}")
        except FileNotFoundError:
            continue
        except OSError:
            return None
        if not S_ISREG(stat.st_mode) or (clear / path).parent.resolve() != (clear / path).parent:
            return None
        if is_item(path):
            found.stamps[path] = _stamp(stat, settled_before)
        elif ".json" in path.lower():
            return None
    return found


def _why_skipped(entry: os.DirEntry[str]) -> Problem | None:
    named_like_an_item = entry.name.lower().endswith((".json", ".json.txt"))
    if entry.is_symlink():
        return _link() if named_like_an_item or "." not in entry.name else None
    if entry.is_dir():
        return _skipped(Message("Items of this kind are not read from subfolders."))
    if named_like_an_item:
        return _skipped(Message('An item is a regular file whose name ends in ".json", in lower case.'))
    return None


def _link() -> Problem:
    return _skipped(Message("Symbolic links are not followed."))


def _skipped(message: Message) -> Problem:
    return Problem("file_skipped", message)


def read(clear: Path, path: str) -> bytes | None:
    """A file's bytes, cut just past the size limit, or None if it is gone."""
    try:
        # Half the time of `open`, which tells at a hundred thousand files.
        descriptor = os.open(f"{clear}/{path}", _READING)
        try:
            data = b""
            while len(data) <= LARGEST_FILE and (more := os.read(descriptor, 65536)):
                data += more
            return data
        finally:
            os.close(descriptor)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        message = Message("The file cannot be read: {cause}.", cause=error.strerror)
        raise Unloadable(Problem("file_unreadable", message)) from error
