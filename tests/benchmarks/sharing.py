"""Two workspaces on one graph, and another Cypher client."""

import json
import shutil
import statistics
import time
from contextlib import ExitStack
from itertools import count

import neo4j

from tests.benchmarks.harness import seconds
from tests.benchmarks.syncing import relabeller

FILE = "clear/ontology/entities/e0.json"


def measure(bench):
    guest, path = bench.folder / "guest", bench.root / FILE
    original, edit = path.read_bytes(), relabeller(path)
    guest.mkdir()
    bench.run("connect", str(bench.root), root=guest)
    bench.record("`sync` that receives the whole tree", seconds(lambda: bench.run("sync", root=guest), 1))
    time.sleep(2)
    bench.run("sync", root=guest)

    def send_and_receive():
        bench.run("sync")
        bench.run("sync", root=guest)

    bench.record("an edit reaches another workspace, two `sync` commands", seconds(send_and_receive, 5, edit))
    bench.record("the same with `watch` on both", watched(bench, guest, edit))
    path.write_bytes(original)
    bench.run("disconnect", root=guest)
    shutil.rmtree(guest)
    bench.run("sync")

    login, numbers = json.loads(bench.run("server", "credentials", "--format", "json")), count()
    with neo4j.GraphDatabase.driver(login["uri"], auth=(login["user"], login["password"])) as driver:

        def raw_edit():
            driver.execute_query("MATCH (e:Entity {id: 'e0'}) SET e.basis = $text", text=f"Raw {next(numbers)}")

        bench.record("`sync` that finds another client's edit", seconds(lambda: bench.run("sync"), 5, raw_edit))
    path.write_bytes(original)
    bench.run("sync")


def watched(bench, guest, edit):
    """From saving a file in one workspace until the other's has the same bytes."""
    with ExitStack() as stack:
        for root in (bench.root, guest):
            watcher = stack.enter_context(bench.start("watch", "--format", "json", root=root))
            stack.callback(watcher.terminate)
            watcher.stdout.readline()  # The first sync.
            watcher.stdout.readline()  # The first findings.
        times = []
        for _ in range(9):
            time.sleep(1)
            start = time.perf_counter()
            edit()
            wanted = (bench.root / FILE).read_bytes()
            while (guest / FILE).read_bytes() != wanted:
                if time.perf_counter() > start + 60:
                    raise RuntimeError("The edit did not arrive.")
                time.sleep(0.005)
            times.append(time.perf_counter() - start)
    return statistics.median(times)
