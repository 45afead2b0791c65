"""Every Cypher statement that cleargraph runs, a file each."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def statement(name: str) -> str:
    """The text of a statement, named by its path without the extension: `sync/read_items`."""
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")
