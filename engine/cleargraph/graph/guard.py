"""Whether a user's statement may run. The server's plan decides, so a label named `Merge` is no write."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from cleargraph.errors import InvalidRequest, Refused
from cleargraph.graph.connection import Graph, Transaction
from cleargraph.graph.faults import BadStatement, at_place, blamed, other_database
from cleargraph.graph.limits import limited
from cleargraph.graph.tokens import Token, at, calls, execution_mode, tokenize
from cleargraph_loaders.messages import Message

PLAN_SECONDS = 30.0
PROCEDURES = frozenset(
    {
        "db.awaitIndex",
        "db.awaitIndexes",
        "db.index.fulltext.awaitEventuallyConsistentIndexRefresh",
        "db.index.fulltext.listAvailableAnalyzers",
        "db.index.fulltext.queryNodes",
        "db.index.fulltext.queryRelationships",
        "db.index.vector.queryNodes",
        "db.index.vector.queryRelationships",
        "db.info",
        "db.labels",
        "db.ping",
        "db.propertyKeys",
        "db.relationshipTypes",
        "db.schema.nodeTypeProperties",
        "db.schema.relTypeProperties",
        "db.schema.visualization",
    }
)
"""Built in, and they only read this database."""
_EXPLAIN = "EXPLAIN\n"
_OWN_INDEXES = "cleargraph_"


class WouldWrite(Refused):
    """The statement is harmless but for changing the graph."""


@dataclass(frozen=True)
class Plan:
    """What a statement that passed the guard would do."""

    effect: Literal["read", "write", "index"]
    """An `index` statement needs a transaction of its own."""
    columns: list[str]
    may_leave_edges: bool = False
    """Whether it has a DELETE without DETACH."""


def guard(
    source: Graph | Transaction, statement: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
) -> Plan:
    """Have the server plan a statement, without running it.

    Raises `InvalidRequest` for a malformed statement or parameter, and `Refused` for what may not run. A
    transaction cannot be used further once the server has rejected a statement in it.
    """
    if isinstance(source, Graph):
        return source.read(lambda tx: guard(tx, statement, parameters, write=write))
    tokens, given = tokenize(statement), dict(parameters or {})
    _check_text(statement, tokens)
    columns, summary = _explain(source, statement, execution_mode(tokens), given)
    steps = list(_steps(summary.plan or {}))
    uses = any(token.symbol == "USE" for token in tokens)
    for operator, database, _ in steps:
        _check_operator(operator)
        if database == "system" or (uses and database != (summary.database or database)):
            raise other_database()
    # A subquery inside an expression has no operators in the plan, only text.
    texts = [tokens, *(details for operator, _, details in steps if operator != "ProcedureCall")]
    named = {next(calls(details))[1] for operator, _, details in steps if operator == "ProcedureCall"}
    _check_reach(source, texts, named)
    if missing := sorted({token.text for token in tokens if token.kind == "parameter"} - given.keys()):
        raise InvalidRequest(Message("No value was given for {names}.", names=", ".join(f"${n}" for n in missing)))

    # FOREACH has no operators for its clauses, only text.
    words = [token.symbol for token in tokens]
    plan = Plan(
        "read" if summary.query_type == "r" else "write", columns, words.count("DELETE") > words.count("DETACH")
    )
    if steps[0][0] in ("CreateIndex", "DropIndex"):
        _check_index(source, tokens, given)
        plan = Plan("index", columns)
    elif summary.query_type == "s":
        raise _administration()
    if plan.effect != "read" and not write:
        raise WouldWrite(Message("The statement would change the graph, and may only read."))
    return plan


def _check_text(statement: str, tokens: Sequence[Token]) -> None:
    if all(token.symbol == ";" for token in tokens):
        raise BadStatement(Message("The statement is empty."))
    for index, token in enumerate(tokens[1:]):
        if tokens[index].symbol == ";" and token.symbol != ";":
            raise at_place(Message("A second statement begins here. Give one at a time."), statement, token.start)


def _explain(tx: Transaction, statement: str, mode: Token | None, parameters: dict[str, Any]) -> tuple[list[str], Any]:
    # EXPLAIN and PROFILE exclude each other. Spaces keep the places of errors.
    text = statement
    if mode and statement.startswith(mode.text, mode.start):
        text = statement[: mode.start] + statement[mode.start :].replace(mode.text, " " * len(mode.text), 1)
    with limited(tx, PLAN_SECONDS), blamed(statement, _EXPLAIN):
        try:
            result = tx.inner.run(_EXPLAIN + text, parameters)
        except (OverflowError, RecursionError, TypeError, ValueError) as error:
            raise InvalidRequest(
                Message("The statement or a parameter holds what Neo4j cannot take: {cause}", cause=str(error))
            ) from error
        return list(result.keys()), result.consume()


def _steps(plan: Mapping[str, Any]) -> Iterator[tuple[str, str, list[Token]]]:
    """Each operator, the database that it runs on, and its details."""
    pending = [plan]
    while pending:
        step = pending.pop()
        operator, _, database = step.get("operatorType", "AdministrationCommand").partition("@")
        yield operator, database, tokenize(step.get("args", {}).get("Details", ""))
        pending += step.get("children", ())


def _check_operator(operator: str) -> None:
    if operator == "LoadCSV":
        raise _load_csv()
    if operator in ("TransactionApply", "TransactionForeach"):
        raise Refused(
            Message("A statement is one transaction, so that it can be undone whole. Leave out IN TRANSACTIONS.")
        )
    if operator in ("CreateConstraint", "DropConstraint"):
        raise Refused(
            Message(
                "Constraints cannot be changed: sync needs its own, and another could keep a file out of the graph."
            )
        )
    if operator in ("AdministrationCommand", "TerminateTransactions", "ShowSettings"):
        raise _administration()


def _check_reach(tx: Transaction, texts: Sequence[Sequence[Token]], procedures: set[str]) -> None:
    """Refuse what could reach beyond the graph."""
    candidates = set()
    for tokens in texts:
        for index, token in enumerate(tokens):
            if token.symbol == "LOAD" and at(tokens, index + 1).symbol == "CSV":
                raise _load_csv()
        candidates |= {name for before, name in calls(tokens) if before.symbol == "CALL" or "." in name}
    refused = sorted(procedures - PROCEDURES)
    # Only the server knows which of these names are procedures, or functions from plugins.
    if not refused and (candidates := {name.lower() for name in candidates - PROCEDURES}):
        refused = [
            name
            for listing in ("inspect/procedures", "inspect/plugin_functions")
            for name in tx.value(listing, names=sorted(candidates))
        ]
    if refused:
        raise Refused(
            Message(
                "{name} is refused: a statement may only call what is built into Neo4j and merely reads the graph.",
                name=refused[0],
            )
        )


def _check_index(tx: Transaction, tokens: Sequence[Token], parameters: Mapping[str, Any]) -> None:
    # From the statement: in the plan, newer servers put a parameter of their own in the name's place.
    token = at(tokens, [token.symbol for token in tokens].index("INDEX") + 1)
    name = str(parameters[token.text]) if token.kind == "parameter" else token.text
    if name.startswith(_OWN_INDEXES) or name in tx.value("inspect/lookup_indexes"):
        raise Refused(Message("The index name {name} is kept for an index that cleargraph needs.", name=name))


def _load_csv() -> Refused:
    return Refused(Message("LOAD CSV is refused, since it reads files and addresses. Pass the rows as a parameter."))


def _administration() -> Refused:
    return Refused(Message("Commands that administer the server are refused. Use a Neo4j client for them."))
