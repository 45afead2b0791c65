"""The files in `cypher/`."""

from functools import cache
from importlib.resources import files

FOLDER = files("cleargraph_cypher")


@cache
def statement(name: str) -> str:
    """The text of a statement, named by its path without the extension: `sync/read_items`."""
    return FOLDER.joinpath(*f"{name}.cypher".split("/")).read_text(encoding="utf-8")
