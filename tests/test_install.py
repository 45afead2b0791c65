"""What a user installs: a wheel, built from a copy so that the checkout stays clean."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from configparser import ConfigParser
from pathlib import Path

import pytest

from tests.items import plant

CHECKOUT = Path(__file__).parent.parent
PACKAGES = {
    "engine/cleargraph": "cleargraph",
    "loaders/cleargraph_loaders": "cleargraph_loaders",
    "cypher": "cleargraph_cypher",
}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folder that the wheel was built from, and one that it is unpacked in."""
    source, installed = tmp_path_factory.mktemp("source"), tmp_path_factory.mktemp("installed")
    for folder in PACKAGES:
        shutil.copytree(CHECKOUT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(CHECKOUT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    run = subprocess.run([sys.executable, "-c", build], cwd=source, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(installed)
    return source, installed


def files(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("folder", "package"), PACKAGES.items())
def test_the_wheel_holds_every_file(built, folder, package):
    source, installed = built
    assert files(installed / package) == files(source / folder) != set()


def test_the_command_runs_from_the_wheel(built, make_tree):
    installed, tree = built[1], make_tree(plant())
    entry_points = ConfigParser()
    entry_points.read(next(installed.glob("*.dist-info/entry_points.txt")))
    module, function = entry_points["console_scripts"]["cleargraph"].split(":")
    # With -S the editable install is not set up: the dependencies are found, and the checkout is not.
    paths = [str(installed), sysconfig.get_path("purelib"), sysconfig.get_path("platlib")]
    command = [sys.executable, "-B", "-S", "-c", f"from {module} import {function}; {function}()"]
    run = subprocess.run(
        [*command, "query", "--saved", "instances", "--param", "concept=pump", "--format", "json"],
        cwd=tree.root,
        env=os.environ | tree.environment | {"PYTHONPATH": os.pathsep.join(paths)},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    assert [row["id"] for row in json.loads(run.stdout)] == ["p1", "p2"]
