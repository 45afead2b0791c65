import socket

import pytest

from cleargraph import InvalidRequest, Refused
from cleargraph.graph.connection import Connection
from cleargraph.graph.guard import WouldWrite, guard


@pytest.fixture
def graph(address):
    connection = Connection(address)
    yield connection.graph()
    connection.close()


@pytest.mark.parametrize(
    "statement",
    [
        "MATCH (n:Merge:Create) RETURN n.set AS delete",
        "RETURN 'LOAD CSV FROM x; CALL dbms.listConfig()' AS `CREATE (n)` // DETACH DELETE; LOAD CSV",
        "RETURN 1;",
        "CYPHER 5 runtime=slotted PROFILE RETURN 1",
        "EXPLAIN RETURN 1",
        "MATCH (profile) RETURN profile",
        "WITH 1 AS call MATCH (n) RETURN call",
        "CALL db.labels()",
        "CALL () { MATCH (n) RETURN n } RETURN COLLECT { CALL db.labels() YIELD label RETURN label }",
        "RETURN duration.between(date('2020-01-01'), date()), point.distance(null, null)",
        "SHOW INDEXES",
    ],
)
def test_a_read_passes_whatever_its_words(graph, statement):
    assert guard(graph, statement).effect == "read"


@pytest.mark.parametrize(
    ("statement", "effect"),
    [
        ("CREATE (n)", "write"),
        ("PROFILE CREATE (n)", "write"),
        ("/* \\u6cf5 */ PROFILE CREATE (n) /* */ RETURN 1", "write"),
        ("/* only reading */ MATCH (n) SET n.x = 1 RETURN n", "write"),
        ("FOREACH (x IN [1] | CREATE ())", "write"),
        ("MATCH (n) CALL (n) { DETACH DELETE n } RETURN 1", "write"),
        ("MATCH (n) \\u0044ELETE n", "write"),
        ("CREATE INDEX mine FOR (n:Entity) ON (n.label)", "index"),
        ("CREATE FULLTEXT INDEX IF NOT EXISTS FOR (n:Entity) ON EACH [n.label]", "index"),
        ("DROP INDEX mine IF EXISTS", "index"),
    ],
)
def test_a_write_passes_only_if_allowed(graph, statement, effect):
    with pytest.raises(WouldWrite):
        guard(graph, statement)
    assert guard(graph, statement, write=True).effect == effect


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("TERMINATE TRANSACTION 'neo4j-transaction-0'", "administer"),
        ("SHOW USERS", "administer"),
        ("SHOW SETTINGS", "administer"),
        ("CREATE USER other SET PASSWORD 'long enough'", "administer"),
        ("USE system CALL db.labels()", "USE"),
        ("USE elsewhere MATCH (n) RETURN n", "USE"),
        ("CALL dbms.listConfig()", "dbms.listConfig"),
        ("CALL db.stats.status", "db.stats.status"),
        ("CALL `db`.createLabel('X')", "db.createLabel"),
        # Inside an expression, a subquery has no operators in the plan.
        ("RETURN [x IN [1] | COUNT { CALL db.stats.status() YIELD section RETURN section }]", "db.stats.status"),
        ("UNWIND [1] AS x CALL (x) { CREATE () } IN TRANSACTIONS", "IN TRANSACTIONS"),
        ("UNWIND [1] AS x CALL (x) { RETURN 1 AS y } IN TRANSACTIONS RETURN y", "IN TRANSACTIONS"),
        ("CREATE CONSTRAINT FOR (n:Entity) REQUIRE n.label IS UNIQUE", "Constraints"),
        ("DROP CONSTRAINT cleargraph_head", "Constraints"),
        ("DROP INDEX `cleargraph_missing` IF EXISTS", "cleargraph needs"),
        ("DROP INDEX $name", "cleargraph needs"),
        ("CREATE INDEX cleargraph_mine FOR (n:X) ON (n.y)", "cleargraph needs"),
    ],
)
def test_some_statements_never_pass(graph, statement, reason):
    with pytest.raises(Refused, match=reason):
        guard(graph, statement, {"name": "cleargraph_missing"}, write=True)


def test_the_index_of_labels_cannot_be_dropped(graph, cypher):
    name = cypher("SHOW LOOKUP INDEXES YIELD name")[0]["name"]
    with pytest.raises(Refused, match="cleargraph needs"):
        guard(graph, f"DROP INDEX {name}", write=True)


@pytest.mark.parametrize(
    "statement",
    [
        "LOAD CSV FROM $url AS row RETURN row",
        "RETURN EXISTS { load /* */ csv FROM $url AS row RETURN row }",
        "RETURN [x IN [1] | COLLECT { LOAD CSV FROM $url AS row RETURN row }]",
        "RETURN [x IN [1] | COLLECT { LOAD \\u0043SV FROM $url AS row RETURN row }]",
    ],
)
def test_load_csv_reaches_neither_file_nor_address(make_tree, tmp_path, statement):
    tree = make_tree()
    (tmp_path / "rows.csv").write_text("a,b\n")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for url in ((tmp_path / "rows.csv").as_uri(), f"http://127.0.0.1:{listener.getsockname()[1]}/"):
            with pytest.raises(Refused, match="LOAD CSV is refused"):
                tree.workspace.query(statement, {"url": url}, write=True)
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_a_transaction_goes_on_after_the_guard(graph):
    def work(tx):
        with pytest.raises(Refused):
            guard(tx, "CREATE ()")
        return guard(tx, "RETURN 1 AS item, 2 AS detail").columns

    assert graph.write(work) == ["item", "detail"]


@pytest.mark.parametrize(
    ("statement", "line", "column", "shown"),
    [
        (
            "MATCH (n)\r\nWHERE n.a = '泵😀' RETRN n",
            2,
            18,
            "Did you mean RETURN?\n  WHERE n.a = '泵😀' RETRN n\n" + " " * 21 + "^",
        ),
        ("PROFILE MATCH (n) RETURN x", 1, 26, "`x` not defined"),
        ("CYPHER 5 RETURN x", 1, 17, "`x` not defined"),
        ("RETURN ';';\nRETURN 2", 2, 1, "second statement"),
        ("RETURN '" + "x" * 500 + "', y", 1, 512, "\n  ...xxx"),
    ],
)
def test_an_error_points_at_its_place(graph, statement, line, column, shown):
    with pytest.raises(InvalidRequest) as caught:
        guard(graph, statement)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert shown in str(caught.value)
    assert "EXPLAIN" not in str(caught.value)


@pytest.mark.parametrize(
    ("statement", "parameters", "reason"),
    [
        (" // nothing\n;", {}, "empty"),
        ("RETURN $a, $`b c`, '$d'", {"a": 1}, r"given for \$b c\.$"),
        ("RETURN $a", {"a": 2**63}, "cannot take"),
        ("RETURN $a", {"a": "\ud800"}, "cannot take"),
        ("RETURN $a", {"a": object()}, "cannot take"),
        ("RETURN '\udcff'", {}, "cannot take"),
        ("RETURN '\udcff'; RETURN 2", {}, "second statement"),
        ("CALL no.such()", {}, "no procedure"),
    ],
)
def test_a_malformed_request_is_named(graph, statement, parameters, reason):
    with pytest.raises(InvalidRequest, match=reason):
        guard(graph, statement, parameters)
