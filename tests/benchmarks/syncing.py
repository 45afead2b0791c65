"""Whole `sync` commands: the first one, idle ones beside `git status`, and large deletes."""

import shutil
import subprocess
import time
from itertools import count

import psutil

from cleargraph.server import PrivateServer
from cleargraph.settings import Settings
from tests.benchmarks.harness import seconds


def first_sync(bench):
    """Its time, and the peak resident memory of the command and of the server."""
    settings = Settings.from_environment(bench.environment)
    server = psutil.Process(
        PrivateServer(settings.state_folder(bench.root.resolve()) / "server", settings).status().pid
    )
    peaks, start = [0, 0], time.perf_counter()
    with bench.start("sync") as command:
        while True:
            try:
                command.wait(0.02)
                break
            except psutil.TimeoutExpired:
                peaks = [max(peak, p.memory_info().rss) for peak, p in zip(peaks, (command, server), strict=True)]
        if command.returncode:
            raise RuntimeError(command.stderr.read())
    return time.perf_counter() - start, *(peak / 1e6 for peak in peaks)


def relabeller(path):
    """Gives an entity's file a new label at each call."""
    text, numbers = path.read_text(encoding="utf-8"), count()
    return lambda: path.write_text(text.replace('"Generated"', f'"Edit {next(numbers)}"'), encoding="utf-8")


def measure(bench):
    def git(*arguments):
        where = [f"--git-dir={bench.folder / 'git'}", f"--work-tree={bench.root}"]
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.org", "-c", "gc.auto=0"]
        subprocess.run(["git", *where, *identity, *arguments], check=True, stdout=subprocess.DEVNULL)

    git("init", "--quiet")
    git("add", "--all")
    git("commit", "--quiet", "--no-gpg-sign", "--message", "Generated")
    time.sleep(2)  # Younger files are read again, by git and by sync alike.

    elapsed, python, server = first_sync(bench)
    bench.record("first `sync`, on a server just started", elapsed)
    bench.record("its peak memory", f"{python:,.0f} MB", f"server: {server:,.0f} MB")

    git("status", "--porcelain")
    bench.record(
        "`sync`, nothing changed",
        seconds(lambda: bench.run("sync"), 9),
        "`git status`",
        seconds(lambda: git("status", "--porcelain"), 9),
    )
    path = bench.root / "clear/ontology/entities/e0.json"
    original, edit = path.read_bytes(), relabeller(path)
    ours, theirs = seconds(lambda: bench.run("sync"), 9, edit), seconds(lambda: git("status", "--porcelain"), 9, edit)
    bench.record("`sync`, one file changed", ours, "`git status`", theirs)
    path.write_bytes(original)

    ontology, aside = bench.root / "clear/ontology", bench.folder / "aside"
    shutil.move(ontology, aside)
    bench.record("`sync`, every file deleted", seconds(lambda: bench.run("sync", "--allow-deletes"), 1))
    shutil.move(aside, ontology)
    bench.record("`sync` of the whole tree again, server warm", seconds(lambda: bench.run("sync"), 1))
