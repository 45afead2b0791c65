"""A connection to one database, and the driver's errors in the product's words."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions as failures

from cleargraph.errors import InvalidRequest, Refused, Unavailable
from cleargraph.graph.statements import statement
from cleargraph.settings import Address
from cleargraph_loaders.messages import Message

T = TypeVar("T")
CONNECT_SECONDS = 4
RETRY_SECONDS = 4
# Without a handler, Python prints what the driver logs about errors that are then raised anyway.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class TimedOut(Unavailable):
    """A transaction ran, or waited for a lock, past its time limit."""


class OutOfMemory(Unavailable):
    """A transaction needed more memory than the server allows."""


class Overtaken(Exception):
    """Another client changed what this transaction had read. Running it again is safe."""


class Rollback(Exception, Generic[T]):
    """Raised by a unit of work to give its result without committing."""

    def __init__(self, result: T) -> None:
        self.result = result


class Transaction:
    """Runs the statements in `cypher/`, by name."""

    def __init__(self, inner: neo4j.ManagedTransaction) -> None:
        self.inner = inner

    def column(self, name: str, /, **parameters: Any) -> Iterator[Any]:
        """The first column, streamed."""
        return (record[0] for record in self.inner.run(statement(name), parameters))

    def value(self, name: str, /, **parameters: Any) -> Any:
        """The first column of the first row, or None."""
        return next(iter(list(self.column(name, **parameters))), None)

    def rows(self, name: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Every row, by column name."""
        return [dict(record) for record in self.inner.run(statement(name), parameters)]


class Connection:
    """A pool of connections, safe to share between threads."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._verified = False
        try:
            parts = urlsplit(address.uri)
            if not (parts.scheme.startswith(("bolt", "neo4j")) and parts.hostname and parts.port != 0):
                raise ValueError(parts.scheme)
            self.driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.user, address.password),
                connection_timeout=CONNECT_SECONDS,
                connection_acquisition_timeout=CONNECT_SECONDS * 1.5,
                max_transaction_retry_time=RETRY_SECONDS,
                initial_retry_delay=0.05,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
        except (failures.ConfigurationError, ValueError) as error:
            raise InvalidRequest(
                Message(
                    "{uri} is not an address such as bolt://host:7687 or neo4j+s://host. "
                    "It cannot hold a user or password.",
                    uri=re.sub(r"(?:(?<=//)|^(?!.*//)).*@", "", address.uri),
                )
            ) from error

    def graph(self) -> Graph:
        """The database, for one operation."""
        if not self._verified:
            # Outside a managed transaction, which would go on retrying a server that is not there.
            with _translated(self.address), self.driver.session(database=self.address.database) as session:
                session.run(statement("books/nothing")).consume()
            self._verified = True
        return Graph(self)

    def close(self) -> None:
        """Close every connection."""
        self.driver.close()


class Graph:
    """The database during one operation: each transaction sees those before it, on a cluster too.

    Bookmarks do not outlive the operation, since a restored database would be waited for in vain.
    """

    def __init__(self, connection: Connection) -> None:
        self.address = connection.address
        self._driver = connection.driver
        self._bookmarks = neo4j.Bookmarks.from_raw_values([])

    def read(self, work: Callable[[Transaction], T], timeout: float | None = None) -> T:
        """Run work in a transaction that the server keeps from writing."""
        with self.session() as session:
            return session.execute_read(_unit(work, timeout))

    def write(self, work: Callable[[Transaction], T], timeout: float | None = None) -> T:
        """Run work on the leader, and commit unless it raises. It may be run more than once."""
        try:
            with self.session() as session:
                result = session.execute_write(_unit(work, timeout))
                self._bookmarks = session.last_bookmarks()
                return result
        except Rollback as rollback:
            return rollback.result  # type: ignore[no-any-return]

    def latest_bookmark(self, wait: bool) -> str:
        """The bookmark of the newest commit by any client. With `wait`, its data is visible on return."""
        with self.session(bookmarks=None) as session:
            session.run(statement("books/nothing")).consume()
            bookmarks = session.last_bookmarks()
            if wait:
                session.run(statement("books/nothing")).consume()
        return " ".join(bookmarks.raw_values)

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        """A session whose errors are the product's."""
        options = {"database": self.address.database, "bookmarks": self._bookmarks} | options
        with _translated(self.address), self._driver.session(**options) as session:
            yield session


def _unit(work: Callable[[Transaction], T], timeout: float | None) -> Callable[[neo4j.ManagedTransaction], T]:
    return neo4j.unit_of_work(timeout=timeout)(lambda inner: work(Transaction(inner)))


@contextmanager
def _translated(address: Address) -> Iterator[None]:
    try:
        yield
    except failures.Neo4jError as error:
        raise _from_server(error, address) from error
    except failures.DriverError as error:
        cause = str(error).strip().splitlines()[-1]
        raise Unavailable(
            Message(
                "No answer from Neo4j at {uri} ({cause}). Check the address, and that the server is running.",
                uri=address.uri,
                cause=cause,
            )
        ) from error


def _from_server(error: failures.Neo4jError, address: Address) -> Exception:
    code = (error.code or "").rpartition(".")[2]
    if code in ("Unauthorized", "AuthenticationRateLimit"):
        if address.password_file:
            return Unavailable(
                Message(
                    "The private server refused the password in {path}. If you changed it, write the new one "
                    "there. Or delete that file: the server then restarts with a new password and the same graph.",
                    path=address.password_file,
                )
            )
        return Unavailable(
            Message(
                "Neo4j at {uri} refused the password of the user {user}. "
                "Check CLEARGRAPH_USER and CLEARGRAPH_PASSWORD.",
                uri=address.uri,
                user=address.user,
            )
        )
    if code == "DatabaseNotFound":
        return Unavailable(
            Message("Neo4j at {uri} has no database named {name}.", uri=address.uri, name=address.database)
        )
    if code.startswith("TransactionTimedOut") or code in ("LockClientStopped", "LockAcquisitionTimeout"):
        return TimedOut(Message("Neo4j stopped the transaction at its time limit. Nothing changed."))
    if code == "ConstraintValidationFailed" and "still has relationships" in (error.message or ""):
        # Only a user's statement deletes a node without its edges, and the server objects only at the commit.
        return Refused(Message("A node that still has edges can only be deleted with DETACH DELETE. Nothing changed."))
    if code in ("MemoryPoolOutOfMemoryError", "TransactionMemoryLimit", "TransactionOutOfMemoryError"):
        return OutOfMemory(
            Message(
                "Neo4j ran out of memory for this. Nothing changed. For a private server, raise CLEARGRAPH_HEAP_MB."
            )
        )
    if code in ("EntityNotFound", "DeadlockDetected", "ConstraintValidationFailed"):
        return Overtaken(error.message)
    return Unavailable(Message("Neo4j at {uri} reported: {cause}", uri=address.uri, cause=error.message))
