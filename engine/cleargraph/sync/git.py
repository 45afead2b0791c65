"""What sync needs to know about git: the branch, and which files git itself has put in place."""

import os
import re
import subprocess
from functools import cached_property
from pathlib import Path

_ENTRY = re.compile(r"^([^\0\n]+)\0.*\n +mtime: (\d+):(\d+)", re.MULTILINE)


def branch_of(root: Path) -> str | None:
    """The branch, or the commit if there is none. None outside a repository. As a rule it starts no process."""
    _, head = _repository(root)
    if head.endswith("/.invalid"):  # The references are in a table that only git reads.
        return _git(root, "branch", "--show-current").strip() or _git(root, "rev-parse", "HEAD")[:12]
    return (head.removeprefix("ref: refs/heads/") if head.startswith("ref:") else head[:12]) or None


def is_busy(root: Path) -> bool:
    """Whether git may be in the middle of changing files."""
    git, _ = _repository(root)
    return git is not None and any((git / name).exists() for name in ("index.lock", "HEAD.lock"))


def _repository(root: Path) -> tuple[Path | None, str]:
    """git's own folder for a working tree, and the text of its HEAD."""
    for folder in (root, *root.parents):
        git = folder / ".git"
        try:
            if git.is_file():  # A worktree or submodule.
                git = folder / os.fsdecode(git.read_bytes()).removeprefix("gitdir:").strip()
            return git, (git / "HEAD").read_text(encoding="utf-8", errors="replace").strip()
        except OSError:
            continue
    return None, ""


class Index:
    """What git has recorded of the files. Paths are below `clear/`. It asks git only when it is asked."""

    def __init__(self, root: Path) -> None:
        self._clear = root / "clear"

    @cached_property
    def edited_by_hand(self) -> set[str]:
        """The paths that are not as git last wrote or recorded them."""
        removed = ("diff", "-z", "--cached", "--name-only", "--no-renames", "--relative", "--diff-filter=D")
        return set(
            (_git(self._clear, "ls-files", "-z", "--modified", "--others") + _git(self._clear, *removed)).split("\0")
        )

    def written_at(self, path: str) -> float:
        """The modification time that the file had when git last wrote or recorded it; 0 if it never did."""
        return self._times.get(path, 0)

    def content(self, path: str) -> bytes:
        """What it then held."""
        return os.fsencode(_git(self._clear, "cat-file", "blob", f":./{path}"))

    @cached_property
    def _times(self) -> dict[str, float]:
        entries = _ENTRY.findall(_git(self._clear, "ls-files", "-z", "--debug"))
        return {path: int(seconds) + int(nanoseconds) / 1e9 for path, seconds, nanoseconds in entries}


def _git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, capture_output=True, check=False, timeout=60)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return os.fsdecode(done.stdout)
