"""Which ids and paths are allowed."""

import os
import re

SLUG = re.compile(r"[a-z][a-z0-9_]{1,39}")
ENTITY_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")
LONGEST_ID = 255
"""Ids are indexed, and an index refuses long values."""
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_NOT_ON_WINDOWS = re.compile(r'[<>:"\\|?*\x00-\x1f]|[ .]$')


def is_device_name(name: str) -> bool:
    """Whether Windows reserves a file name."""
    return _DEVICE.fullmatch(name) is not None


def is_safe_path(path: str) -> bool:
    """Whether a path stays below the folder that it is joined to, and a scan would find it there."""
    return all(
        name
        and name[0] != "."
        and "\0" not in name
        and not (os.name == "nt" and (is_device_name(name) or _NOT_ON_WINDOWS.search(name)))
        for name in path.split("/")
    )
