"""What the benchmarks share: a generated workspace with a private server, timers, and the table of results."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from cleargraph import Settings, Workspace
from tests.benchmarks.data import Ontology

COMMAND = Path(sys.executable).with_name("cleargraph")


def seconds(work, repeats=5, before=lambda: None):
    """The median time of some work. `before` prepares each run and is not timed."""
    times = []
    for _ in range(repeats):
        before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def _shown(time):
    return f"{time:.{3 if time < 0.1 else 2}f} s"


@dataclass
class Bench:
    """One size of ontology. The first suite syncs it, and every suite leaves it synced and as generated."""

    items: int
    ontology: Ontology
    folder: Path
    """For whatever a suite needs beside the workspace."""
    rows: list[tuple[str, str, str, str]] = field(default_factory=list)

    @property
    def root(self):
        return self.folder / "workspace"

    @property
    def environment(self):
        kept = {k: v for k, v in os.environ.items() if not k.startswith("CLEARGRAPH_") or k[11:] in ("CACHE", "MIRROR")}
        return kept | {"CLEARGRAPH_HOME": str(self.folder / "home")}

    def workspace(self, root=None, **options):
        return Workspace(root or self.root, settings=Settings.from_environment(self.environment), **options)

    def start(self, *arguments, root=None):
        command = [COMMAND, "-C", root or self.root, *arguments]
        return psutil.Popen(command, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def run(self, *arguments, root=None, exits=(0,)):
        """Run a whole command, and return what it prints."""
        with self.start(*arguments, root=root) as process:
            out, err = process.communicate()
        if process.returncode not in exits:
            raise RuntimeError(f"cleargraph {' '.join(arguments)} ended with {process.returncode}:\n{out}{err}")
        return out

    def record(self, work, time, peer="", peer_time=None):
        """Add a row: our time, and the peer's from the same run. `time` may also be any measure as text."""
        ours = time if isinstance(time, str) else _shown(time)
        theirs = f"{peer}: {_shown(peer_time)}" if peer_time else peer
        self.rows.append((work, ours, theirs, f"{time / peer_time:.2f}" if peer_time else ""))
        print(f"| {self.items:,} | {' | '.join(self.rows[-1])} |", flush=True)
