"""Noticing other clients' edits without reading the graph.

Neo4j Community has no change feed, but a fresh bookmark holds the id of the last transaction. A sync
records the id that its own commit will have, the seal. While the two are equal, nobody else has written.
"""

import base64
from typing import NamedTuple

from cleargraph.graph.connection import Graph, Transaction

# PackStream: a list of one database, as its 16-byte id and an integer, then an empty list.
_PREFIX = b"\x91\xcc\x10"
_WIDTHS = {0xC9: 2, 0xCA: 4, 0xCB: 8}


class Probe(NamedTuple):
    """The last transaction of a database."""

    database: str
    transaction: int

    def seal(self, commits_ahead: int = 0) -> str:
        """As the head stores it."""
        return f"{self.database}:{self.transaction + commits_ahead}"


def probe(graph: Graph, wait: bool = False) -> Probe | None:
    """None if the bookmark, whose format is internal, is not the one known here."""
    try:
        data = base64.b64decode(graph.latest_bookmark(wait).removeprefix("FB:"), validate=True)
    except ValueError:
        return None
    database, number = data[3:19], data[19:-1]
    if not (data.startswith(_PREFIX) and data.endswith(b"\x90") and number):
        return None
    if len(number) == 1 and number[0] < 0x80:
        return Probe(database.hex(), number[0])
    return Probe(database.hex(), int.from_bytes(number[1:])) if _WIDTHS.get(number[0]) == len(number) - 1 else None


def next_seal(tx: Transaction, last: Probe | None, old_seal: str | None) -> str | None:
    """The id that this transaction's commit has if nobody else's comes between. Predicting more is never safe.

    There is none unless the server is a Community one: on a cluster, probes have not been shown to be right.
    """
    if last and ((old_seal or "").startswith(last.database) or tx.value("schema/edition") == "community"):
        return last.seal(commits_ahead=1)
    return None
