"""The workspace as a git revision had it."""

import io
import os
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from cleargraph.errors import InvalidRequest, Unavailable
from cleargraph_loaders.kinds.catalogue import kind_at
from cleargraph_loaders.messages import Message
from cleargraph_loaders.tree.names import is_safe_path

_REGULAR = ("100644", "100755")


@dataclass
class Earlier:
    """How a revision differs from the files."""

    overlay: dict[str, bytes | None]
    had: dict[str, bool]
    """For the paths that differ, from the workspace's folder: whether the revision has them."""

    def exists(self, now: Callable[[str], bool]) -> Callable[[str], bool]:
        """Whether a path was there, given whether it is."""
        folders = {
            str(folder) for path, had in self.had.items() if had for folder in map(Path.as_posix, Path(path).parents)
        }

        def existed(path: str) -> bool:
            path = Path(path).as_posix()
            return self.had[path] if path in self.had else path in folders or now(path)

        return existed


def at_revision(root: Path, ref: str) -> Earlier:
    """Where the branch left `ref`, so that what `ref` has gained since is not taken for this change's doing."""
    if _git(root, "rev-parse", "--git-dir", check=False) is None:
        raise InvalidRequest(Message("--since needs a git repository, and {path} is in none.", path=str(root)))
    commit = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}", check=False)
    if not commit:
        raise InvalidRequest(Message('git knows no commit "{ref}". In a shallow clone, fetch it first.', ref=ref))
    start = (_git(root, "merge-base", commit.decode().strip(), "HEAD", check=False) or commit).decode().strip()

    # A file that was only taken out of the index is listed here and by the diff, which has the last word.
    untracked = _names(_git(root, "ls-files", "-z", "--others", "--exclude-standard"))
    blobs: dict[str, str | None] = dict.fromkeys(untracked)
    fields = _names(_git(root, "diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", start, "--"))
    for status, path in zip(fields[::2], fields[1::2], strict=True):
        mode, _, blob, *_ = status.removeprefix(":").split()
        blobs[path] = blob if mode in _REGULAR else None
    items = {
        name: blob
        for path, blob in blobs.items()
        if (name := path.removeprefix("clear/")) != path and kind_at(name) and is_safe_path(name)
    }
    contents = _contents(root, [blob for blob in items.values() if blob])
    overlay = {name: contents[blob] if blob else None for name, blob in items.items()}
    return Earlier(overlay, {path: blob is not None for path, blob in blobs.items()})


def prefix_in_repository(root: Path) -> str:
    """What goes before a workspace's paths to make them a repository's. Blank outside one."""
    top = next((folder for folder in (root, *root.parents) if (folder / ".git").exists()), root)
    return "".join(f"{name}/" for name in root.relative_to(top).parts)


def _contents(root: Path, blobs: list[str]) -> dict[str, bytes]:
    stream = io.BytesIO(_git(root, "cat-file", "--batch", input="".join(f"{blob}\n" for blob in blobs).encode()) or b"")
    contents = {}
    for blob in blobs:
        if not (size := stream.readline().split()[-1]).isdigit():
            raise Unavailable(Message("git lacks the object {blob}. Fetch the revision in full.", blob=blob))
        contents[blob] = stream.read(int(size) + 1)[:-1]
    return contents


def _names(output: bytes | None) -> list[str]:
    return os.fsdecode(output or b"").split("\0")[:-1]


def _git(root: Path, *arguments: str, check: bool = True, input: bytes = b"") -> bytes | None:
    try:
        done = subprocess.run(["git", *arguments], cwd=root, input=input, capture_output=True, check=False)
    except FileNotFoundError as error:
        raise Unavailable(Message("--since needs git, which is not installed.")) from error
    # Running in a checkout that belongs to another user is common in containers, and is no missing repository.
    if done.returncode and (check or b"safe.directory" in done.stderr):
        raise Unavailable(Message("git failed: {cause}", cause=done.stderr.decode(errors="replace").strip()))
    return None if done.returncode else done.stdout
