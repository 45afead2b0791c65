"""Queries, as the library offers them."""

from collections.abc import Mapping
from typing import Any, TypedDict, Unpack

from cleargraph.errors import InvalidRequest
from cleargraph.graph.answers import Answer, answer, refuse_loose_edges
from cleargraph.graph.connection import Graph, Transaction
from cleargraph.graph.guard import Plan, WouldWrite, guard
from cleargraph.graph.tokens import execution_mode, tokenize
from cleargraph.querying.items import item_named
from cleargraph.querying.names import mentioned
from cleargraph.querying.results import QueryResult, Schema
from cleargraph.querying.saved import saved_queries, saved_query
from cleargraph.querying.schema import idioms, labels_in_use, types_in_use
from cleargraph.querying.suggestions import beyond_built_in, unknown_names
from cleargraph.site import Site
from cleargraph.sync.options import Options
from cleargraph.sync.results import SyncResult
from cleargraph.sync.run import open_syncer
from cleargraph.view import fresh_view
from cleargraph_loaders.kinds.catalogue import KINDS
from cleargraph_loaders.messages import Message

DEFAULT_SECONDS = 30.0
MOST_SECONDS = 86_400


class QueryOptions(TypedDict, total=False):
    """How a statement is run."""

    write: bool
    """Let it change the graph, and write the files before returning."""
    allow_deletes: bool
    """Let it delete more items than sync would without asking."""
    timeout: float
    """Its time limit in seconds."""
    saved: bool
    """Take `cypher` as the name of a saved query."""


def query(site: Site, cypher: str, params: Mapping[str, Any], **options: Unpack[QueryOptions]) -> QueryResult:
    """Run one statement. It is planned first, so that one that cannot run syncs nothing."""
    if unknown := options.keys() - QueryOptions.__optional_keys__:
        raise TypeError(f"query() got an unexpected keyword argument {min(unknown)!r}; parameters go in `params`")
    seconds = options.get("timeout", DEFAULT_SECONDS)
    if not 0 < seconds <= MOST_SECONDS:
        raise InvalidRequest(Message("The time limit must be over 0 and at most {most} seconds.", most=MOST_SECONDS))
    statement = saved_query(cypher).statement if options.get("saved") else cypher
    tokens = tokenize(statement)
    mode = execution_mode(tokens)
    only_planned = mode is not None and mode.symbol == "EXPLAIN"
    try:
        plan = guard(site.graph(), statement, params, write=only_planned or options.get("write", False))
    except WouldWrite as error:
        raise WouldWrite(
            Message("The statement would change the graph. Allow that with --write, or write=True in Python.")
        ) from error
    if plan.effect == "read" or only_planned:
        result = _read(site, statement, params, seconds)
    else:
        result = _write(site, plan, statement, params, seconds, options.get("allow_deletes", False))
    if options.get("saved") and not result.rows:
        _check_ids(site.graph(), params)
    # A statement that changed something may have coined or removed any name on purpose.
    if not (result.counters or only_planned) and (names := beyond_built_in(mentioned(tokens))):
        result.notices.extend(site.graph().read(lambda tx: unknown_names(tx, names)))
    return result


def schema(site: Site) -> Schema:
    """The labels, edge types and properties in use."""
    view = fresh_view(site)
    labels, types = view.graph.read(lambda tx: (labels_in_use(tx), types_in_use(tx)))
    return Schema(labels=labels, types=types, idioms=idioms(), saved=saved_queries(), notices=view.notices)


def _check_ids(graph: Graph, params: Mapping[str, Any]) -> None:
    """A saved query's parameters are named for the kinds of item that they take."""

    def check(tx: Transaction) -> None:
        for kind in params.keys() & KINDS.keys():
            item_named(tx, str(params[kind]), [kind])

    graph.read(check)


def _read(site: Site, statement: str, params: Mapping[str, Any], seconds: float) -> QueryResult:
    view = fresh_view(site)
    found = view.graph.read(lambda tx: answer(tx, statement, params, seconds), timeout=seconds)
    return QueryResult(**vars(found), notices=view.notices)


def _write(
    site: Site, plan: Plan, statement: str, params: Mapping[str, Any], seconds: float, allow_deletes: bool
) -> QueryResult:
    answers: list[Answer] = []

    def edit(tx: Transaction) -> bool:
        answers[:] = [answer(tx, statement, params, seconds)]
        if plan.may_leave_edges and "nodes_deleted" in answers[0].counters:
            refuse_loose_edges(tx)
        return bool(answers[0].counters)

    with open_syncer(site) as syncer:
        before = after = SyncResult(**syncer.run(Options()).fields())
        if plan.effect == "index":
            syncer.graph.write(edit, timeout=seconds)
        else:
            after = SyncResult(**syncer.run(Options(edit=edit, allow_deletes=allow_deletes, seconds=seconds)).fields())
    notices = []
    if after is not before and (before.to_files or (before.to_graph and syncer.shared)):
        notices.append(
            Message(
                "Earlier changes were synced first: {to_graph} to the graph, {to_files} to the files.",
                to_graph=before.to_graph,
                to_files=before.to_files,
            )
        )
    return QueryResult(**vars(answers[0]), notices=notices, sync=after, ok=_open(after) <= _open(before))


def _open(result: SyncResult) -> set[tuple[str, str]]:
    return {(item.kind, item.id) for item in (*result.conflicts, *result.held)}
