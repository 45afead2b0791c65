"""Renames that never destroy the file at the other end."""

import ctypes
import errno
import os
import shutil
import sys
from pathlib import Path
from typing import Any

_UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP}
_CURRENT_FOLDER = -100
_LIBC: Any = None if sys.platform == "win32" else ctypes.CDLL(None, use_errno=True)


def swap(staged: Path, target: Path) -> None:
    """Put `staged` in the place of `target`, in one step, and leave the old file under the staged name."""
    if _rename(staged, target, linux_flag=2, macos_flag=2):
        return
    # Without an atomic exchange, a save that lands between the copy and the replacement goes unseen.
    old = staged.with_name(staged.name + "-old")
    try:
        shutil.copy2(target, old)
        os.replace(staged, target)
        os.replace(old, staged)
    finally:
        old.unlink(missing_ok=True)


def rename_new(source: Path, target: Path) -> None:
    """Rename a file, raising `FileExistsError` if the name is taken."""
    if _rename(source, target, linux_flag=1, macos_flag=4):
        return
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(target))
    os.rename(source, target)


def _rename(source: Path, target: Path, *, linux_flag: int, macos_flag: int) -> bool:
    """Rename with the system's own flag. False if the system or file system has none."""
    old, new = os.fsencode(source), os.fsencode(target)
    if hasattr(_LIBC, "renameat2"):
        failed = _LIBC.renameat2(_CURRENT_FOLDER, old, _CURRENT_FOLDER, new, linux_flag)
    elif hasattr(_LIBC, "renamex_np"):
        failed = _LIBC.renamex_np(old, new, macos_flag)
    else:
        return False
    if failed and (code := ctypes.get_errno()) not in _UNSUPPORTED:
        raise OSError(code, os.strerror(code), str(target))
    return not failed
