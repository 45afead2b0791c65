"""Turn what went wrong in a server's folder into a cause and a way out."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from cleargraph.errors import Unavailable
from cleargraph.server.folder import ServerFolder, read
from cleargraph_loaders.messages import Message

# From most to least telling. In a chain of causes the last is the root.
_CAUSES = (
    r"^Caused by: (.+)",
    r"^Error occurred during initialization of VM\n(.+)",
    r"^(.+)\nError: Could not create the Java Virtual Machine",
    r"^(?:\S+ \S+ )?(?:ERROR|Error:|Exception in thread) +(.+)",
    r"^(\S.*)",
)
_LONGEST_QUOTE = 400


def cause(log: Path) -> str:
    """The line of a log that best says why a program failed."""
    text = read(log)
    for pattern in _CAUSES:
        if lines := re.findall(pattern, text, re.MULTILINE):
            return str(lines[-1]).strip()[:_LONGEST_QUOTE]
    return ""


def failed_start(log: Path) -> Unavailable:
    if not (line := cause(log)):
        return Unavailable(
            Message(
                "The private Neo4j ended as it started, and wrote nothing to {log}. Check that the disk "
                "is not full and that there is free memory, then try again.",
                log=str(log),
            )
        )
    return Unavailable(
        Message(
            'The private Neo4j could not start: "{cause}". The whole log is {log}. Check the free disk '
            "space, the free memory and CLEARGRAPH_HEAP_MB, then try again.",
            cause=line,
            log=str(log),
        )
    )


def no_answer(folder: ServerFolder) -> Unavailable:
    return Unavailable(
        Message(
            "The private Neo4j does not answer. Run `cleargraph server stop` and try again. Its logs are in {logs}.",
            logs=str(folder.logs),
        )
    )


def refused_query(folder: ServerFolder, code: str) -> Unavailable:
    if ".Security." in code:
        return Unavailable(
            Message(
                "The private Neo4j refuses the password in {file}. Write the right one there, or delete "
                "the file to get a new one; the graph is kept.",
                file=str(folder.password),
            )
        )
    log = folder.logs / "debug.log"
    return Unavailable(
        Message(
            'The private Neo4j could not open its database ({code}): "{cause}". The whole log is {log}. '
            "If the disk is full, make room. If the store is damaged, move {data} away and sync: the "
            "graph is rebuilt from the files, without the edits that only it had.",
            code=code,
            cause=cause(log),
            log=str(log),
            data=str(folder.data),
        )
    )


@contextmanager
def explained(folder: ServerFolder) -> Iterator[None]:
    """Report the system's errors, such as a full disk or a missing permission, as our own."""
    try:
        yield
    except OSError as error:
        raise Unavailable(
            Message(
                "Could not run the private Neo4j in {folder}: {cause}. Check the free space and the "
                "permissions, or set CLEARGRAPH_HOME to another folder.",
                folder=str(folder.path),
                cause=str(error),
            )
        ) from error
