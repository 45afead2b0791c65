"""Work for other processes: to be killed at a given write, or to race each other."""

import multiprocessing
import os
import sys

from tests.items import concept
from tests.trees import Tree

KILLED = 77
# Whatever reaches the disk or commits: SQLite's transactions end in `__exit__`, the driver's in `_commit`.
_BUILT_IN_WRITES = {"Connection.__exit__", "BufferedWriter.write", "fsync", "rename", "replace", "unlink", "rmdir"}
_WRITES = {"_rename", "_commit"}

PROCESSES = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
if sys.platform != "win32":
    PROCESSES.set_forkserver_preload(
        [__name__, "cleargraph.workspace", "cleargraph.editing.edit", "cleargraph.querying.operations"]
    )


def run(work, *arguments):
    """The exit code of some work in a process of its own."""
    process = PROCESSES.Process(target=work, args=arguments)
    process.start()
    process.join()
    return process.exitcode


def die_at(step, root, environment, action):
    """End without any cleaning up, as a kill does, just after the given write."""
    workspace = Tree(root, environment).workspace
    left = [step]

    def watch(frame, event, called):
        if (event == "c_return" and called.__qualname__ in _BUILT_IN_WRITES) or (
            event == "return" and frame.f_code.co_name in _WRITES
        ):
            left[0] -= 1
            if left[0] < 0:
                os._exit(KILLED)

    sys.setprofile(watch)
    workspace.sync() if action == "sync" else workspace.edit.rename("pump", "lifter")
    os._exit(0)


def write_in_cypher(root, environment, name, times):
    statement = """MATCH (list:Entity {id: 'p1'}) SET list.aliases = list.aliases + $id
        CREATE (:Concept {id: $id, label: $id})"""
    with Tree(root, environment).workspace as workspace:
        for number in range(times):
            workspace.query(statement, {"id": f"{name}_{number}"}, write=True)


def write_in_files(root, environment, name, times):
    tree = Tree(root, environment)
    with tree.workspace:
        tree.sync()
        for number in range(times):
            id = f"{name}_{number}"
            assert tree.write(concept(id)).edit("p1", aliases=[*tree.read("p1").get("aliases", []), id]).sync().ok
