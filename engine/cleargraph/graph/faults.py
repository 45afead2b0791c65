"""What is wrong with a user's statement, in the product's words."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from neo4j import exceptions as failures

from cleargraph.errors import CleargraphError, InvalidRequest, Refused, Unavailable
from cleargraph_loaders.messages import Message

_PLACE = re.compile(r" ?\(line \d+, column \d+ \(offset: (\d+)\)\)\r?\n.*\r?\n *\^\s*\Z")
_EXPECTED = re.compile(r": expected ((?:.+?, ){6}.*)", re.DOTALL)
_MOST_SHOWN = 60


class BadStatement(InvalidRequest):
    """The server cannot parse or run a statement. Lines and columns count from 1."""

    def __init__(self, message: Message, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line, self.column = line, column


class OutOfTime(Unavailable):
    """A user's statement passed its time limit. Unlike `TimedOut`, it is no reason to try again."""

    def __init__(self, seconds: float) -> None:
        super().__init__(
            Message(
                "The statement passed its time limit of {seconds:g} s. Nothing changed. Narrow it, or raise the limit.",
                seconds=seconds,
            )
        )


@contextmanager
def blamed(statement: str, prefix: str = "") -> Iterator[None]:
    """Turn a statement's own errors into the product's. Those that the driver would retry pass."""
    try:
        yield
    except failures.Neo4jError as error:
        if fault := _fault(error, statement, len(prefix)):
            raise fault from error
        raise
    except (failures.BrokenRecordError, RecursionError) as error:
        cause = str(error.__cause__ or error)
        raise BadStatement(Message("The result holds a value that Python cannot: {cause}.", cause=cause)) from error


def _fault(error: failures.Neo4jError, statement: str, skipped: int) -> CleargraphError | None:
    family, code = (error.code or ".").split(".")[-2:]
    cause = error.message or code
    if "OutOfMemory" in code or "MemoryLimit" in code or code == "StackOverFlowError":
        return Refused(Message("The statement needs more memory than the server has. Nothing changed. Narrow it."))
    if code == "DatabaseNotFound" or "Attempted to access graph" in cause or "`USE` clause" in cause:
        return other_database()
    if code in ("Forbidden", "AccessMode", "ForbiddenDueToTransactionType", "ConstraintValidationFailed"):
        return Refused(Message("Neo4j refused the statement, and nothing changed: {cause}", cause=cause))
    if error.is_retryable() or family not in ("Statement", "Procedure", "Schema", "Request"):
        return None
    if place := _PLACE.search(cause):
        return at_place(cause[: place.start()], statement, _characters(statement, int(place[1]) - skipped))
    return BadStatement(Message("The statement failed: {cause}", cause=cause))


def other_database() -> Refused:
    """For USE."""
    return Refused(Message("A statement can only use the workspace's graph. Leave out USE."))


def _characters(text: str, units: int) -> int:
    """The server counts in UTF-16."""
    return len(text.encode("utf-16-le")[: 2 * max(units, 0)].decode("utf-16-le", errors="ignore"))


def at_place(cause: str, statement: str, offset: int) -> BadStatement:
    """An error that quotes its line, with a mark under the place."""
    from rich.cells import cell_len

    before = statement[:offset].rpartition("\n")[2].replace("\t", " ")
    after = statement[offset:].partition("\n")[0].rstrip().replace("\t", " ")
    line, column = statement.count("\n", 0, offset) + 1, len(before) + 1
    before = before if len(before) <= _MOST_SHOWN else f"...{before[-_MOST_SHOWN:]}"
    after = after if len(after) <= _MOST_SHOWN else f"{after[:_MOST_SHOWN]}..."
    message = Message(
        "Line {line}, column {column}: {cause}\n  {text}\n  {mark}",
        line=line,
        column=column,
        cause=_shortened(cause, after),
        text=before + after,
        mark=" " * cell_len(before) + "^",
    )
    return BadStatement(message, line, column)


def _shortened(cause: str, rest: str) -> str:
    """The server lists every keyword that could come next. The one nearest to what was typed says more."""
    from difflib import get_close_matches

    if not (expected := _EXPECTED.search(cause)):
        return cause
    typed = re.split(r"\W", rest.upper(), maxsplit=1)[0]
    if near := get_close_matches(typed, re.findall(r"'([A-Z ]+)'", expected[1]), n=1, cutoff=0.7):
        return Message("{cause}. Did you mean {near}?", cause=cause[: expected.start()], near=near[0])
    return cause
