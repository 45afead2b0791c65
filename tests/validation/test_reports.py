"""Each report can be read by its own kind of reader, and the ontology's text stays text in it."""

import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

from tests.items import entity
from tests.validation.support import HEADER, RETURN, put

LABEL = "<script>a()</script> ``[x](http://example.org) @all {0} 100% ]]> & 泵\n::error::forged \x1b[2J \x00 \ud800"
PLAIN = "<script>a()</script>"


@pytest.fixture
def report(tree):
    """Of a run with an error, a warning, a fixed finding, a failed rule and one that checked nothing."""
    tree.edit("works", label=...).cli("validate")
    ((path, document),) = entity("v1", "valve", label=LABEL).items()
    tree.write({path: json.dumps(document, indent=2), "ontology/concepts/a,b %<i>.json": "{}"})
    tree.edit("works", label="Works").edit("pump", gloss=...)
    put(tree, "checks/quoting.cypher", f"{HEADER}WHERE item.id = 'v1'\n{RETURN}")
    put(tree, "checks/broken.cypher", f"{HEADER}RETURN <b>")
    put(tree, "checks/idle.cypher", HEADER.replace("Entity", "instance of tank") + RETURN)

    def render(format):
        result = tree.cli("validate", "--format", format)
        assert result.exit_code == 3
        assert not {"\x1b", "\x00"} & set(result.stdout)
        return result.stdout

    return render


def test_text(report):
    text = report("text")
    assert not any(line.lstrip().startswith("::") for line in text.splitlines())
    assert all(part in text for part in (PLAIN, "The rule broken failed (checks/broken.cypher:5)", "Fixed: 1"))


def test_sarif(report):
    log = json.loads(report("sarif"))
    schema = json.loads((Path(__file__).parent / "data" / "sarif-2.1.0-rtm.5.json").read_bytes())
    jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
    (run,) = log["runs"]
    places = {result["ruleId"]: result["locations"][0]["physicalLocation"] for result in run["results"]}
    assert places["quoting"] == {
        "artifactLocation": {"uri": "clear/ontology/entities/v1.json"},
        "region": {"startLine": 3, "startColumn": 3},
    }
    assert places["file_invalid"]["artifactLocation"]["uri"].endswith("/a%2Cb%20%25%3Ci%3E.json")
    assert places.keys() <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert "\\[x\\](http://example.org) @all {{0}}" in run["results"][-1]["message"]["text"]
    assert run["invocations"][0]["executionSuccessful"] is False


def test_junit(report):
    root = ElementTree.fromstring(report("junit"))
    assert [root.get(name) for name in ("failures", "errors", "skipped")] == ["2", "1", "2"]
    assert PLAIN in root.find("testsuite[@name='quoting']/testcase/failure").get("message")
    assert len(root.find("testsuite[@name='cycle']/testcase")) == 0


def test_github(report):
    *commands, summary = report("github").splitlines()
    assert [command.split("::")[1] for command in commands] == [
        "error file=checks/broken.cypher,line=5,title=broken",
        "error file=clear/ontology/concepts/a%2Cb %25<i>.json,line=1,col=1,title=file_invalid",
        "warning file=clear/ontology/concepts/machine/pump.json,line=1,col=1,title=gloss_missing",
        "error file=clear/ontology/entities/v1.json,line=3,col=3,title=quoting",
        "warning file=checks/idle.cypher,title=idle",
    ]
    assert "100%25 ]]> & 泵%0A::error::forged" in commands[3]
    assert summary == "Errors: 2, warnings: 1, info: 0. New: 3. Fixed: 1. Rules that failed: 1."


def test_markdown(report):
    blocks = MarkdownIt().parse(report("markdown"))
    tokens = [token for block in blocks for token in (block, *(block.children or ()))]
    assert not {"html_block", "html_inline", "link_open", "image", "fence"} & {token.type for token in tokens}
    assert [token.type for token in tokens if "@all" in token.content and token.type != "inline"] == ["code_inline"]


def test_html(report):
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda *tag: tags.append(tag), texts.append
    parser.feed(report("html"))
    assert not {"script", "i", "b", "link", "img"} & {name for name, _ in tags}
    assert not {"src", "href"} & {name for _, attributes in tags for name, _ in attributes}
    assert any(text.startswith(f"Wrong: {PLAIN}") for text in texts)


def test_one_run_writes_several_reports(tree):
    result = tree.edit("v1", label=...).cli("validate", "--report", "json=out/a.json", "--report", "junit=out/a.xml")
    assert (result.exit_code, "It has no label." in result.stdout) == (1, True)
    assert json.loads((tree.root / "out" / "a.json").read_bytes())["findings"][0]["id"] == "v1"
    assert ElementTree.parse(tree.root / "out" / "a.xml").getroot().get("failures") == "1"
    assert tree.cli("validate", "--report", "pdf=a.pdf").exit_code == 2
