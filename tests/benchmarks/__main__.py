"""Prints a Markdown table of timings: `python -m tests.benchmarks [--items N]... [--suite NAME]...`."""

import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

import click

from tests.benchmarks.data import generate, write_tree
from tests.benchmarks.harness import Bench

SUITES = ["syncing", "sharing", "validating", "asking"]


@click.command()
@click.option("--items", "sizes", type=click.IntRange(min=1000), multiple=True, default=[1000, 10_000, 100_000])
@click.option("--suite", "suites", type=click.Choice(SUITES), multiple=True, default=SUITES)
def main(sizes, suites):
    """Time cleargraph and its peers on generated ontologies."""
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Items | Work | cleargraph | Beside | Ratio |\n|--:|---|--:|---|--:|")
    for items in sizes:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(items, generate(items), Path(folder))
            write_tree(bench.ontology, bench.root)
            try:
                bench.run("server", "start")
                if "syncing" not in suites:
                    bench.run("sync")
                for suite in sorted(suites, key=SUITES.index):
                    import_module(f"tests.benchmarks.{suite}").measure(bench)
            finally:
                bench.run("server", "stop")


main()
