import json
import signal
import sys

import pytest

from cleargraph import InvalidRequest, Refused, Unavailable
from cleargraph.graph import limits
from cleargraph.graph.tokens import tokenize
from cleargraph.querying.names import mentioned
from tests.items import concept, entity, plant

PUMPS = "MATCH (e:Entity)-[:INSTANCE_OF]->(:Concept {id: $type}) RETURN e.id AS id ORDER BY id"


def test_a_result_is_a_list_of_rows_from_the_files_as_they_are(tree):
    tree.write(entity("p3", "pump"))
    result = tree.workspace.query(PUMPS, {"type": "pump"})
    assert (result.columns, len(result), result[-1]) == (["id"], 2, {"id": "p3"})
    assert [row["id"] for row in result] == ["p1", "p3"]
    assert (result.notices, result.counters, result.sync) == ([], {}, None)


def test_a_read_writes_no_file_and_names_what_is_unreadable(tree, cypher):
    cypher("MATCH (c:Concept {id: 'pump'}) SET c.label = 'Edited'")
    before = tree.write({tree.path("v1"): "{"}).files()
    result = tree.cli("query", "MATCH (c:Concept {id: 'pump'}) RETURN c.label AS label", "--format", "json")
    assert (result.exit_code, json.loads(result.stdout)) == (0, [{"label": "Edited"}])
    assert "v1.json is held" in result.stderr
    assert tree.files() == before


def test_every_type_of_value_has_a_json_form(tree):
    (row,) = tree.json(
        "query",
        """MATCH path = (v:Value)<-[r:power]-(:Entity)-[:PART_OF]->() MATCH (head:_Head)
        RETURN v, r, path, head._held AS bytes, [0.0 / 0, -1.0 / 0] AS floats, {at: date('2024-02-29')} AS map,
          datetime('2024-02-29T12:00:00+01:00') AS time, duration('P1DT2H') AS span, point({x: 1, y: 2}) AS point""",
    )
    assert (row["v"]["_labels"], row["v"]["value"], row["r"]["_type"]) == (["Value"], 5, "power")
    steps = row["path"]["_path"]
    assert [step.get("id", step.get("_forward")) for step in steps] == [None, False, "p1", True, "works"]
    assert list(row["bytes"]) == ["_base64"]
    assert (row["floats"], row["map"]) == (["NaN", "-Infinity"], {"at": "2024-02-29"})
    assert (row["time"], row["span"]) == ("2024-02-29T12:00:00.000000000+01:00", "P1DT2H")
    assert row["point"] == {"srid": 7203, "x": 1.0, "y": 2.0}


@pytest.mark.parametrize("value", ["date('+999999999-01-01')", "reduce(list = [], n IN range(1, 200) | [list])"])
def test_a_value_that_python_cannot_hold_is_named(make_tree, value):
    with pytest.raises(InvalidRequest, match="Python cannot"):
        make_tree().workspace.query(f"RETURN {value}")


@pytest.mark.skipif(sys.platform == "win32", reason="A process cannot send another Ctrl-C.")
def test_ctrl_c_ends_a_write_without_waiting_for_it(tree, cypher):
    endless = "MATCH (c:Concept) SET c.label = 'Edited' WITH c UNWIND range(1, 1000000000000) AS n RETURN sum(n)"
    running = "SHOW TRANSACTIONS YIELD currentQuery WHERE currentQuery = $statement"
    with tree.spawn("query", "--write", endless) as process:
        while process.poll() is None and not cypher(running, statement=endless):
            pass
        process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "\nAborted!\n")
    assert tree.sync().changes == []


def test_explain_and_profile_give_the_plan(tree):
    before = tree.files()
    assert "Create" in [row["operator"] for row in tree.workspace.query("EXPLAIN CREATE (:Concept {id: 'fan'})")]
    assert tree.workspace.query("PROFILE MATCH (e:Entity) RETURN e.id")[0]["rows"] == 4
    assert tree.files() == before


def test_a_statement_past_its_time_is_given_up(tree):
    # The server cannot interrupt this pattern, so only the client's deadline can end the wait.
    with pytest.raises(Unavailable, match=r"time limit of 0\.05 s"):
        tree.workspace.query("RETURN $text =~ '(.*a){12}'", {"text": "a" * 26 + "b"}, timeout=0.05)
    result = tree.cli("query", "UNWIND range(1, 10000000000) AS n RETURN sum(n)", "--timeout", "0.2")
    assert (result.exit_code, result.stderr.count("\n")) == (3, 1)
    assert tree.workspace.query("RETURN 1 AS one").rows == [{"one": 1}]


@pytest.mark.parametrize("statement", ["UNWIND range(1, 10000000000) AS n RETURN n", "RETURN range(1, 1000000)"])
def test_too_large_a_result_is_refused(tree, monkeypatch, statement):
    monkeypatch.setattr(limits, "MOST_ROWS", 1500)
    monkeypatch.setattr(limits, "MOST_BYTES", 1_000_000)
    with pytest.raises(Refused, match="more than 1,500 rows or 1 MB"):
        tree.workspace.query(statement)
    assert len(tree.workspace.query("UNWIND range(1, 1500) AS n RETURN n")) == 1500


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_a_time_limit_must_be_one(make_tree, seconds):
    with pytest.raises(InvalidRequest, match="time limit"):
        make_tree().workspace.query("RETURN 1", timeout=seconds)


def test_a_parameter_given_as_an_option_is_not_ignored(make_tree):
    with pytest.raises(TypeError, match="'id'"):
        make_tree().workspace.query("RETURN 1", id="p1")


def test_names_that_the_graph_lacks_are_noticed(tree, cypher):
    cypher("CREATE (n:Gone {former: 1}) DELETE n")
    notices = tree.workspace.query(
        "MATCH (c:concept)-[:ISA|feed]->(:Pump), (e:Gone) RETURN c.lable, e.power, e.type, e.former"
    ).notices
    assert [notice.split(". ", 1)[1] for notice in notices] == [
        "Did you mean Concept?",
        "Did you mean IS_A?",
        "Did you mean feeds?",
        "The entities of that concept are (e:Entity)-[:INSTANCE_OF]->()-[:IS_A*0..]->(:Concept {id: 'pump'}).",
        "`cleargraph schema` lists those in use.",
        "Did you mean label?",
        "It is an edge: -[:power]->.",
        "It is an edge: -[:INSTANCE_OF]->.",
        "`cleargraph schema` lists those in use.",
    ]


def test_names_in_use_or_built_in_are_not(make_tree):
    tree = make_tree(plant() | concept("fan", properties={"colour": "red"}))
    assert tree.workspace.query("MATCH (c:Concept|Missing)<-[:feeds]-() RETURN c.colour, c.iri").notices == []


@pytest.mark.parametrize(
    ("statement", "names"),
    [
        (
            "MATCH (n:A:`B c`|!D {e: 1})-[r:F|G*1..2 {h: $i}]->() RETURN n",
            "label:A label:B c label:D property:e type:F type:G property:h",
        ),
        ("RETURN '(n:A)', \"[:B]\" /* (:C) */ // (:D)", ""),
        ("MATCH (n)-[r]->() WHERE n:A AND r:B RETURN {c: n.d, e: n:F}", "label:A type:B property:d label:F"),
        ("MATCH (n) RETURN n {a: x, .b}, n.at.year, date.truncate('day'), n.c IS :: STRING", "property:at property:c"),
        ("WITH {a: 1} AS m UNWIND $rows AS row RETURN m.a, row.b, size(m)", ""),
        ("MATCH (n) WHERE EXISTS { (n)<-[:A]-(:B) } RETURN [x IN xs WHERE x:C | x.id]", "type:A label:B label:C"),
        ("MATCH (n) SET n:$($label) WITH {a: 1} AS n RETURN n.a", ""),
    ],
)
def test_names_are_found_by_their_role(statement, names):
    assert " ".join(f"{role}:{name}" for role, name in mentioned(tokenize(statement))) == names
