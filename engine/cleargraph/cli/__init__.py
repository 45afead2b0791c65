"""The command line: a thin shell over `Workspace`. Commands import the library only when they run."""

import atexit
import gc
import io
import sys

from cleargraph.cli.root import OWN_PROCESS, cli


def main() -> None:
    """The console script."""
    # Importing makes a great many objects and no garbage: looking for some would add a tenth to most commands.
    gc.set_threshold(200_000)
    # Nor need the interpreter look through them all on its way out.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Pipes on Windows would otherwise get a code page that cannot hold the ontology's text.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    cli(prog_name="cleargraph", obj=OWN_PROCESS)
