"""Limits that the client keeps by itself.

The server's time limit does not interrupt a regular expression, and one row can be of any size. The driver
has no public way to stop waiting, so this module, and no other, reaches for its socket.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from neo4j import exceptions as failures
from neo4j._deadline import Deadline, connection_read_deadline

from cleargraph.errors import Refused
from cleargraph.graph.connection import Transaction
from cleargraph.graph.faults import OutOfTime
from cleargraph_loaders.messages import Message

MOST_ROWS = 300_000
MOST_BYTES = 64_000_000


class TooLarge(Refused):
    """A result passed the limit on its size."""

    def __init__(self) -> None:
        super().__init__(
            Message(
                "The result has more than {rows:,} rows or {megabytes} MB. Nothing changed. "
                "Return less, or page through it with ORDER BY, SKIP and LIMIT.",
                rows=MOST_ROWS,
                megabytes=MOST_BYTES // 1_000_000,
            )
        )


@contextmanager
def limited(tx: Transaction, seconds: float) -> Iterator[None]:
    """Give up on the block's statements after some time, or once they have returned too much.

    Read their results within the block. Giving up closes the connection, which rolls the transaction back.
    """
    connection = tx.inner._connection
    socket, received, end = connection.socket, 0, time.monotonic() + seconds
    receive = socket.recv_into

    def metered(buffer: Any, size: int) -> int:
        nonlocal received
        if received > MOST_BYTES:
            raise ConnectionAbortedError
        count: int = receive(buffer, size)
        received += count
        return count

    socket.recv_into = metered
    try:
        with connection_read_deadline(connection, Deadline(seconds)):
            yield
    except (failures.DriverError, failures.Neo4jError) as error:
        if received > MOST_BYTES:
            raise TooLarge from error
        if time.monotonic() >= end or "TransactionTimedOut" in (getattr(error, "code", None) or ""):
            raise OutOfTime(seconds) from error
        raise
    except KeyboardInterrupt:
        abandon(tx)
        raise
    finally:
        socket.recv_into = receive


def abandon(tx: Transaction) -> None:
    """End a transaction at once. A rollback would first wait for the statement to finish."""
    tx.inner._connection.kill()
