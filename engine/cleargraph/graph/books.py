"""All of a graph's bookkeeping, within one transaction."""

from cleargraph.graph.connection import Transaction
from cleargraph.graph.head import Head, write_head
from cleargraph.graph.log import Cursor, Log
from cleargraph.graph.pages import list_pages
from cleargraph.graph.records import Records


class Books:
    """The head, the records and the log. Changes stay in memory until `save`."""

    def __init__(self, tx: Transaction, head: Head) -> None:
        record_pages, log_pages = list_pages(tx)
        self._tx = tx
        self.head = head
        self.records = Records(tx, record_pages, head.pages)
        self.log = Log(tx, log_pages, head)

    @property
    def cursor(self) -> Cursor:
        """The newest revision."""
        return Cursor(self.head.revision, self.head.nonce)

    def save(self, seal: str | None) -> None:
        """Write whatever changed."""
        self.log.save()
        self.head.pages = self.records.save(self.head.revision)
        self.head.seal = seal
        write_head(self._tx, self.head)
