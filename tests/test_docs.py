import re
import shlex
import shutil
from pathlib import Path

import pytest

from cleargraph.cli.root import cli
from cleargraph.starter.demo import EXAMPLE

ROOT = Path(__file__).parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}


@pytest.fixture
def example(make_tree):
    tree = make_tree()
    shutil.copytree(EXAMPLE, tree.root, dirs_exist_ok=True)
    tree.workspace.validate()
    return tree


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[ROOT / page], re.DOTALL | re.MULTILINE)


def test_the_readmes_session_is_real(example):
    (session,) = blocks("README.md", "console")
    steps = re.findall(r"^\$ cleargraph (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
    assert len(steps) > 2
    for command, shown in steps:
        assert example.cli(*shlex.split(command)).output.strip() == shown.strip()


def test_the_readmes_python_runs(example, monkeypatch):
    monkeypatch.chdir(example.root)
    for name, value in example.environment.items():
        monkeypatch.setenv(name, value)
    (code,) = blocks("README.md", "python")
    names = {}
    exec(code, names)
    assert (len(names["pumps"]), names["findings"]) == (3, [])


def test_every_command_is_in_the_manual():
    text = "\n".join(PAGES.values())
    assert [name for name in cli.commands if not re.search(rf"(`|cleargraph ){name}\b", text)] == []


def test_every_link_leads_somewhere():
    def anchors(text):
        return {
            re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"^#+ (.*)", text, re.M)
        }

    broken = []
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)(?:#([\w-]+))?\)", text):
            path = (page.parent / target).resolve() if target else page
            if not path.exists() or (anchor and anchor not in anchors(path.read_text(encoding="utf-8"))):
                broken.append(f"{page.name}: {target}#{anchor}")
    assert broken == []
