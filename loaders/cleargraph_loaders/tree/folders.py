"""The folders that files are written into."""

import contextlib
import errno
from pathlib import Path

from cleargraph_loaders.messages import Message
from cleargraph_loaders.tree.names import is_safe_path


class Folders:
    """For one batch of writes, in which each folder is checked once."""

    def __init__(self, clear: Path) -> None:
        self._clear = clear
        self._real: set[str] = set()

    def prepare(self, path: str) -> None:
        """Make the folders above a file, and refuse a way that leaves the tree."""
        if not is_safe_path(path):
            raise OSError(errno.EINVAL, Message("no item can be stored at this path"))
        names = path.split("/")[:-1]
        for depth in range(1, len(names) + 1):
            if (folder := "/".join(names[:depth])) not in self._real:
                if (self._clear / folder).is_symlink():
                    raise OSError(errno.ELOOP, Message("clear/{path} is a symbolic link", path=folder))
                (self._clear / folder).mkdir(exist_ok=True)
                self._real.add(folder)

    def prune(self) -> None:
        """Remove those, below the kinds' own, that the writes have left empty."""
        for folder in sorted(self._real, reverse=True):
            if folder.count("/") > 1:
                with contextlib.suppress(OSError):
                    (self._clear / folder).rmdir()
