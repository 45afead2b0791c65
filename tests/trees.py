"""A workspace for a test: its files, its library object and its command line."""

import json
import os
import subprocess
import sys
from dataclasses import replace

from click.testing import CliRunner

from cleargraph import Settings, Workspace
from cleargraph.cli.root import cli


class Tree:
    """Paths are below `clear/`."""

    def __init__(self, root, environment):
        self.root, self.clear, self.environment = root, root / "clear", environment
        self.clear.mkdir(parents=True, exist_ok=True)
        self.settings = Settings.from_environment(os.environ | environment)
        self.workspace = Workspace(root, settings=self.settings)

    def with_settings(self, **changes):
        """Another `Workspace` for the same folder. The caller closes it."""
        return Workspace(self.root, settings=replace(self.settings, **changes))

    def write(self, files):
        """Write documents as JSON, and text or bytes as they are. None removes a file."""
        for path, content in files.items():
            target = self.clear / path
            if content is None:
                target.unlink()
                continue
            if isinstance(content, dict):
                content = json.dumps(content, indent=2, ensure_ascii=False) + "\n"
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def path(self, id):
        """The path of the one file with that name."""
        (path,) = self.clear.rglob(f"{id}.json")
        return path.relative_to(self.clear).as_posix()

    def read(self, id):
        return json.loads((self.clear / self.path(id)).read_bytes())

    def edit(self, id, **keys):
        """Set keys in an item's file; `...` removes one."""
        return self.write({self.path(id): {k: v for k, v in (self.read(id) | keys).items() if v is not ...}})

    def remove(self, *ids):
        return self.write({self.path(id): None for id in ids})

    def files(self):
        """Every file's bytes, hidden ones too."""
        return {p.relative_to(self.clear).as_posix(): p.read_bytes() for p in self.clear.rglob("*") if p.is_file()}

    def sync(self, **options):
        return self.workspace.sync(**options)

    def cli(self, *arguments, input=None):
        """Run a command in this process. The result has `exit_code`, `stdout` and `stderr`."""
        arguments = ["-C", str(self.root), *arguments]
        return CliRunner().invoke(cli, arguments, input=input, env=self.environment, catch_exceptions=False)

    def json(self, *arguments):
        return json.loads(self.cli(*arguments, "--format", "json").stdout)

    def spawn(self, *arguments, **options):
        """Start a command in a process of its own."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"} | options
        command = [sys.executable, "-m", "cleargraph", "-C", str(self.root), *arguments]
        return subprocess.Popen(command, env=os.environ | self.environment, **options)

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "core.autocrlf=false"]
        command = ["git", *identity, "-c", "init.defaultBranch=main", "-c", "commit.gpgsign=false", *arguments]
        return subprocess.run(command, cwd=self.root, check=True, capture_output=True, text=True).stdout

    def commit(self, message="Change"):
        """Commit every file, in a new repository if there is none."""
        if not (self.root / ".git").exists():
            self.git("init")
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", message)
        return self
