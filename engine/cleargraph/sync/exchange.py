"""One transaction of a sync: lock the head, absorb others' edits, plan a batch, write it, and seal."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from cleargraph.errors import Refused
from cleargraph.graph.books import Books
from cleargraph.graph.connection import Graph, Rollback, Transaction
from cleargraph.graph.head import Head, HeldEdit, read_head
from cleargraph.graph.log import Change, Cursor
from cleargraph.graph.pages import Damaged, pack
from cleargraph.graph.probe import Probe, next_seal, probe
from cleargraph.sync.absorb import Absorbed, absorb
from cleargraph.sync.decide import Decision, Situation, decide
from cleargraph.sync.discarded import keep_discarded
from cleargraph.sync.draw import Drawing
from cleargraph.sync.options import Options
from cleargraph.sync.report import Hold, hold_edit, path_of
from cleargraph.sync.suspects import find_suspects
from cleargraph_loaders.kinds.catalogue import KINDS
from cleargraph_loaders.kinds.item import Key, Version, split_key
from cleargraph_loaders.messages import Message

_KIND_ORDER = {name: index for index, name in enumerate(KINDS)}


class NoBooks(Exception):
    """The graph is new or wiped, or its bookkeeping is damaged."""

    def __init__(self, head: Head | None) -> None:
        self.head = head


class OtherGraph(Exception):
    """The graph has not grown from the one that the base was agreed with."""


@dataclass
class Outcome:
    """What one transaction did."""

    decision: Decision
    deferred: list[Key]
    """Items that changed in the graph but did not fit into the batch."""
    held_in_graph: dict[Key, Hold]
    sealed: bool = False
    sync: int | None = None
    """The first revision of this sync."""


@dataclass
class Exchange:
    """A unit of work for `Graph.write`. It writes no file, so the driver may run it again."""

    graph: Graph
    situation: Situation
    options: Options
    batch: Sequence[Key]
    limit: int
    """The most items to plan, with those that changed in the graph."""
    verify: bool
    """Whether to read the graph back if the seal is broken. Nodes to be written are checked regardless."""
    sync: int | None = None
    suspected: set[Key] = field(default_factory=set)
    alone: bool = False
    """Whether no other client had written when the edit began."""

    def __call__(self, tx: Transaction) -> Outcome:
        head = read_head(tx, lock=True)
        if head is None:
            raise NoBooks(None)
        # Probed before the edit, whose new names would look like another client's commits.
        self.alone = bool(self.options.edit and (last := probe(self.graph)) and last.seal() == head.seal)
        edited = bool(self.options.edit and self.options.edit(tx))
        try:
            if edited and read_head(tx) != head:
                raise Damaged
            return self._exchange(tx, Books(tx, head), edited)
        except Damaged as error:
            if edited:
                message = Message(
                    "The statement would change cleargraph's bookkeeping, the nodes whose labels begin with an "
                    "underscore. Match the nodes you mean by label. Nothing changed."
                )
                raise Refused(message) from error
            raise NoBooks(head) from error

    def _exchange(self, tx: Transaction, books: Books, edited: bool) -> Outcome:
        head, situation, mode = books.head, self.situation, self.options.mode
        cursor = situation.base.cursor or Cursor(0, 0)
        if not books.log.contains(cursor):
            raise OtherGraph
        held_before = head.held_edits()
        drawing = Drawing(tx, books, situation.survey.changed, situation.units)
        last = probe(self.graph, wait=True)
        sealed = last is not None and last.seal() == head.seal
        retry_held = held_before.keys() & {*self.batch} & {*situation.survey.changed, *self.options.take}
        read_back = bool(
            edited or self.suspected or retry_held or (self.verify and (self.options.reread or not sealed))
        )
        absorbed = self._absorb(tx, books, drawing, last, held_before) if read_back else Absorbed(held=held_before)

        keys = in_order({*self.batch, *absorbed.versions, *self._arrivals(books, cursor)})
        # An edit is decided whole, since any part of it may be a reason to undo it.
        limit = self.limit if mode in ("both", "carry") and not edited else len(keys)
        records = books.records.get({*keys[:limit], *absorbed.versions, *absorbed.held})
        recorded: dict[Key, Version | None] = {key: record.version for key, record in records.items()}
        former = {key: record.former for key, record in records.items() if record.former}
        former |= {new: (old, *former.get(old, ())) for old, new in absorbed.renamed.items()}
        versions = recorded | absorbed.versions
        decision = decide(keys[:limit], versions, former, absorbed.held.keys(), situation, self.options)
        in_graph = {key: hold_edit(key, edit.reason, path_of(recorded.get(key))) for key, edit in absorbed.held.items()}
        outcome = Outcome(decision, keys[limit:], in_graph, sealed or read_back, self.sync)
        if edited:
            _refuse_if_held(absorbed, held_before, decision)
        if mode == "plan":
            raise Rollback(outcome)

        foreign = [Change(key, recorded.get(key), version) for key, version in absorbed.versions.items()]
        own = list(decision.plan.to_graph.values())
        outcome.sync = self._log(books, foreign, own, edited)
        writes = bool(foreign or own or read_back)
        if writes:
            versions = {change.key: change.after for change in foreign + own}
            drawing.draw(versions, absorbed, self.options.renamed, head.revision, everywhere=read_back)
        if self.options.inspect:
            self.options.inspect(tx, situation.survey)
        if mode == "trial":
            raise Rollback(outcome)
        situation.stage(books.cursor, decision, outcome.deferred)
        if not writes:
            raise Rollback(outcome)
        head.held = pack(absorbed.held)
        books.save(next_seal(tx, last, head.seal) if outcome.sealed else None)
        return outcome

    def _log(self, books: Books, foreign: list[Change], own: list[Change], edited: bool) -> int | None:
        """Other clients' edits are a sync of their own. Returns the number of this workspace's."""
        name, sync = self.situation.guards.site.name, self.sync
        if foreign and not edited:
            books.log.append(None, foreign)
        for changes in (foreign if edited else [], own):
            if changes:
                sync = books.log.append(name, changes, sync).sync
        return sync

    def _absorb(
        self, tx: Transaction, books: Books, drawing: Drawing, last: Probe | None, held: dict[Key, HeldEdit]
    ) -> Absorbed:
        context = drawing.recorded_context()
        suspects = find_suspects(
            tx,
            books.records.starting_with(""),
            context,
            self.suspected,
            lock=self.options.mode != "plan",
            others_wrote=lambda: last is None or not books.head.seal or probe(self.graph) != last,
        )
        suspects.one_transaction = self.alone
        discard = {key for key, side in self.options.take.items() if side == "file"}
        absorbed = absorb(suspects, context, self.situation.survey.changed, held, discard)
        if absorbed.discarded:
            self.situation.discarded = keep_discarded(self.situation.guards.site, absorbed.discarded)
        return absorbed

    def _arrivals(self, books: Books, cursor: Cursor) -> Iterable[Key]:
        """The items whose records have changed since this workspace last looked."""
        for first, end, records in books.records.pages_after(cursor.revision):
            yield from (key for key, record in records.items() if record.revision > cursor.revision)
            yield from (key for key in self.situation.base.keys_between(first, end) if key not in records)


def in_order(keys: Iterable[Key]) -> list[Key]:
    """Kind by kind, so that most references lead to items that are in the graph already."""
    return sorted(sorted(keys), key=lambda key: _KIND_ORDER[split_key(key)[0]])


def _refuse_if_held(absorbed: Absorbed, held_before: dict[Key, HeldEdit], decision: Decision) -> None:
    reasons = {
        key: edit.reason
        for key, edit in absorbed.held.items()
        if key not in held_before or edit.digest != held_before[key].digest
    }
    # The cause comes before the items that are held only because they refer to it.
    reasons = dict(sorted(reasons.items(), key=lambda pair: "id" in pair[1].params))
    for key in absorbed.versions:
        if reason := decision.obstacle(key):
            reasons[key] = reason
    if reasons:
        (kind, id), reason = split_key(next(iter(reasons))), next(iter(reasons.values()))
        cause = Message("The {kind} {id}: {reason}", kind=kind, id=id, reason=reason)
        raise Refused(
            Message("The edit was rolled back. {cause}", cause=cause)
            if len(reasons) == 1
            else Message("The edit was rolled back, for {count} items. {cause}", count=len(reasons), cause=cause)
        )
