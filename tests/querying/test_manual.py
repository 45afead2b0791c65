"""The sessions in docs/query.md are what the commands print."""

import re
import shlex
import shutil
from pathlib import Path

from cleargraph.starter.demo import EXAMPLE

MANUAL = (Path(__file__).parents[2] / "docs" / "query.md").read_text(encoding="utf-8")


def test_each_session(make_tree):
    tree = make_tree()
    shutil.copytree(EXAMPLE, tree.root, dirs_exist_ok=True)
    sessions = re.findall(r"```console\n\$ cleargraph (.*?)\n(.*?)```", MANUAL, re.DOTALL)
    assert len(sessions) == MANUAL.count("$ cleargraph") > 0
    for command, output in sessions:
        assert tree.cli(*shlex.split(command)).output == output
