"""Running a statement that has passed the guard."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from neo4j.exceptions import ClientError

from cleargraph.errors import Refused
from cleargraph.graph import limits
from cleargraph.graph.connection import Transaction
from cleargraph.graph.faults import blamed
from cleargraph.graph.plain import plain
from cleargraph_loaders.messages import Message


@dataclass(frozen=True)
class Answer:
    """What a statement returned, as plain data."""

    columns: list[str]
    rows: list[dict[str, Any]]
    counters: dict[str, int]
    """What it changed, such as `nodes_created`. Zeros are left out."""


def answer(tx: Transaction, statement: str, parameters: Mapping[str, Any], seconds: float) -> Answer:
    """Run a statement within the limits. With EXPLAIN or PROFILE, the rows are the steps of its plan."""
    with limits.limited(tx, seconds), blamed(statement):
        result = tx.inner.run(statement, dict(parameters))
        columns = list(result.keys())
        records = islice(result, limits.MOST_ROWS + 1)
        rows = [dict(zip(columns, map(plain, record), strict=True)) for record in records]
        if len(rows) > limits.MOST_ROWS:
            limits.abandon(tx)
            raise limits.TooLarge
        summary = result.consume()
    if plan := summary.profile or summary.plan:
        rows = list(_plan_rows(plan, 0))
        columns = list(rows[0])
    counters = {name: count for name, count in sorted(vars(summary.counters).items()) if type(count) is int and count}
    return Answer(columns, rows, counters)


def refuse_loose_edges(tx: Transaction) -> None:
    """After a DELETE. The server would object only at the commit, and sync reads the graph back before that."""
    try:
        tx.value("inspect/touch_neighbours")
    except ClientError as error:
        if "deleted in this transaction" not in (error.message or ""):
            raise
        message = Message("A node that still has edges can only be deleted with DETACH DELETE. Nothing changed.")
        raise Refused(message) from error


def _plan_rows(step: Mapping[str, Any], depth: int) -> Iterator[dict[str, Any]]:
    arguments, children = step.get("args", {}), step.get("children", [])
    yield {
        "operator": "| " * depth + step["operatorType"].partition("@")[0],
        "details": arguments.get("Details", ""),
        "estimated_rows": round(arguments.get("EstimatedRows", 0)),
        **({"rows": step["rows"], "db_hits": step.get("dbHits", 0)} if "rows" in step else {}),
    }
    # As in Neo4j's own tables: the side branch comes first, and is the one indented.
    for index, child in reversed(list(enumerate(children))):
        yield from _plan_rows(child, depth + index)
