"""Asking: whole commands, and a query through the library."""

from itertools import count

from tests.benchmarks.harness import seconds

LOOK_UP = "MATCH (e:Entity {id: $id})-[:INSTANCE_OF]->(c) RETURN e.label, c.id"
RELABEL = "MATCH (c:Concept {id: 'c1'}) SET c.label = $label"


def measure(bench):
    def command(work, *arguments):
        bench.record(work, seconds(lambda: bench.run(*arguments)))

    command("`--help`", "--help")
    command("`query`, one entity", "query", LOOK_UP, "--param", "id=e1")
    command("`query --saved instances`, a quarter of the entities", "query", "--saved", "instances", "-p", "concept=c1")
    command("`show`, one concept", "show", "c1")
    command("`tree`, all concepts", "tree")
    command("`schema`", "schema")

    labels = (f"label=Edit {n}" for n in count())
    edit = seconds(lambda: bench.run("query", "--write", RELABEL, "--param", next(labels)))
    bench.record("`query --write`, one property", edit)
    bench.run("query", "--write", RELABEL, "--param", "label=Concept c1")

    with bench.workspace() as workspace:
        look_up = seconds(lambda: workspace.query(LOOK_UP, {"id": "e1"}), repeats=21)
    bench.record("`Workspace.query`, one entity", f"{look_up * 1000:.0f} ms")
