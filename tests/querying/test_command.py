import csv
import io
import json
import os
import sys

import pytest
from rich.cells import cell_len

from cleargraph.cli.tables import say_table


@pytest.fixture
def empty(make_tree):
    return make_tree()


def test_each_format(empty):
    statement = "UNWIND [['离心泵', 5], ['[b]fan[/b]', null]] AS row RETURN row[0] AS name, row[1] AS power"

    def output(*arguments):
        return empty.cli("query", statement, *arguments).stdout

    rows = [{"name": "离心泵", "power": 5}, {"name": "[b]fan[/b]", "power": None}]
    assert output() == "name        power\n----------  -----\n离心泵          5\n[b]fan[/b]   null\n"
    assert json.loads(output("--format", "json")) == rows
    assert [json.loads(line) for line in output("--format", "jsonl").splitlines()] == rows
    assert output("--format", "csv").splitlines() == ["name,power", "离心泵,5", "[b]fan[/b],"]


@pytest.mark.parametrize(("format", "expected"), [("json", "[]\n"), ("jsonl", ""), ("csv", "n\n"), ("table", "n\n-\n")])
def test_no_rows(empty, format, expected):
    assert empty.cli("query", "UNWIND [] AS n RETURN n", "--format", format).stdout == expected


def test_a_spreadsheet_runs_no_cell(empty):
    values = ["=1+1", " @SUM(A1)", "-2", "\tx", -2, 'a\rb,"c"', ["=x"]]
    result = empty.cli("query", "UNWIND $v AS v RETURN v AS `=v`", "-p", f"v={json.dumps(values)}", "--format", "csv")
    cells = [row[0] for row in csv.reader(io.StringIO(result.stdout_bytes.decode(), newline=""))]
    assert cells == ["'=v", "'=1+1", "' @SUM(A1)", "'-2", "'\tx", "-2", 'a\rb,"c"', '["=x"]']


def test_a_table_shows_structures_and_no_control_characters(tree):
    statement = "MATCH p = (:Entity {id: 'v1'})<-[r:feeds]-() MATCH (h:_Head) RETURN p, r, h._held, $text"
    line = tree.cli("query", statement, "--text", "text=a\x1b[2J\n\u202eb").stdout.splitlines()[2]
    assert line.startswith('(:Entity {id: "v1"})<-[:feeds]-(:Entity {id: "p1"})  [:feeds {evidence_kind: "named", ')
    assert line.endswith("bytes>  a\\x1b[2J\\n\\u202eb")


@pytest.mark.parametrize("columns", [2, 9])
def test_a_table_fits_a_terminal(monkeypatch, capsys, columns):
    monkeypatch.setenv("COLUMNS", "50")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    row = {f"c{n}": "离心泵" * 15 for n in range(columns)}
    say_table(list(row), [row])
    lines = capsys.readouterr().out.replace("\x1b[1m", "").replace("\x1b[0m", "").splitlines()
    assert 45 <= max(map(cell_len, lines)) <= 50
    assert "".join(lines).count("泵") == 15 * columns


def test_parameters_are_json_where_that_parses(empty):
    given = ["a=007", "b=1e5", 'c="1e5"', "d=[1, true]", "e=NaN", "f=x=y", "g="]
    arguments = [word for pair in given for word in ("--param", pair)]
    rows = empty.json("query", "RETURN [$a, $b, $c, $d, $e, $f, $g, $h] AS all", *arguments, "--text", "h=12")
    assert rows == [{"all": ["007", 100000.0, "1e5", [1, True], "NaN", "x=y", "", "12"]}]


def test_a_statement_comes_from_a_file_or_standard_input(empty):
    text = "\ufeff// 注释\r\nRETURN '泵' AS name;\r\n".encode()
    (empty.root / "ask.cypher").write_bytes(text)
    for arguments in (["--file", "ask.cypher"], ["--file", "-"], ["-"], []):
        assert empty.cli("query", *arguments, "--format", "jsonl", input=text).stdout == '{"name": "泵"}\n'


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["RETURN 1", "--saved", "about"], "only one"),
        (["RETURN 1", "--param", "novalue"], "NAME=VALUE"),
        (["RETURN 1", "--param", "a=1", "--text", "a=2"], "twice"),
        (["RETURN $a", "--param", f"a={2**64}"], "cannot take"),
        (["RETURN 1", "--allow-deletes"], "needs --write"),
        (["--file", "absent.cypher"], "Cannot read"),
        (["--file", "wide.cypher"], "not UTF-8"),
        (["--file", os.curdir], "Cannot read"),
        (["--saved", "instance"], "Did you mean instances?"),
        (["--saved", "../sync/sweep"], "There are: about, "),
        (["--saved", "about"], "$entity"),
        ([], "empty"),
    ],
)
def test_bad_usage_gets_one_message(empty, arguments, reason):
    (empty.root / "wide.cypher").write_bytes("RETURN 1".encode("utf-16"))
    result = empty.cli("query", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert reason in result.stderr
