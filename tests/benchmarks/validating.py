"""Validation beside pyoxigraph, pySHACL and Jena. Every contender has to find the planted faults."""

import itertools
import json
import statistics
import time
from collections import Counter

from cleargraph.validation.catalogue import built_in
from cleargraph.validation.census import Census
from cleargraph.validation.running import Runner, Task
from tests.benchmarks import peers
from tests.benchmarks.data import FAULTS, write_turtle
from tests.benchmarks.harness import seconds

PLANTED = dict.fromkeys(("label", "domain", "range", "functional"), FAULTS)
_KINDS = {
    "label_missing": "label",
    "subject_type_mismatch": "domain",
    "object_type_mismatch": "range",
    "functional_conflict": "functional",
}
# A file this young is read again by every command, which is not the state that is measured.
_SETTLING_SECONDS = 2.1


def measure(bench):
    data, shapes = bench.folder / "data.ttl", bench.folder / "shapes.ttl"
    write_turtle(bench.ontology, data)
    peers.write_shapes(bench.ontology, shapes)
    load, check = _median(lambda: peers.run_pyoxigraph(data))
    _, shacl_check = _median(lambda: peers.run_pyshacl(data, shapes), repeats=1)
    jars = peers.fetch_jena()
    (jena,) = _median(lambda: peers.run_jena(jars, data, shapes))

    _validate(bench)
    rules = _four_rules(bench)
    bench.record("the label, domain, range and functional rules", rules, "pyoxigraph's checks", check)
    bench.record("the same", rules, "pySHACL's checks", shacl_check)
    full = seconds(lambda: _validate(bench, "--full"))
    bench.record("`validate --full`, every core rule", full, "pyoxigraph's load and four checks", load + check)
    bench.record("the same", full, "Jena SHACL's command", jena)
    _after_one_edit(bench)
    _with_many_findings(bench)


def _median(run, repeats=3):
    runs = [run() for _ in range(repeats)]
    assert all(faults == PLANTED for *_, faults in runs), runs
    return [statistics.median(times) for times in zip(*(times for *times, _ in runs), strict=True)]


def _validate(bench, *arguments, planted=PLANTED):
    result = json.loads(bench.run("validate", "--format", "json", *arguments, exits=(1,)))
    errors = [finding for finding in result["findings"] if finding["severity"] == "error"]
    faults = Counter(_KINDS.get(finding["reason"] or finding["code"]) for finding in errors)
    assert faults == planted, faults
    return result


def _four_rules(bench):
    """From the first statement to the last row. `relation_invalid` is the domain and the range."""
    tasks = [Task(built_in()[code]) for code in ("label_missing", "relation_invalid", "functional_conflict")]
    with bench.workspace() as workspace:
        runner = Runner(workspace._site.graph(), None, 60)

        def run():
            answers = runner.run(tasks, runner.consult(Census))
            assert [len(answers[task.rule.code].hits) for task in tasks] == [FAULTS, 2 * FAULTS, FAULTS]

        seconds(run, repeats=3)
        return seconds(run)


def _entity_files(bench, count):
    names = itertools.islice((name for name in bench.ontology.types if name not in bench.ontology.unlabelled), count)
    paths = [bench.root / "clear" / "ontology" / "entities" / f"{name}.json" for name in names]
    return {path: path.read_bytes() for path in paths}


def _settle(bench):
    time.sleep(_SETTLING_SECONDS)
    bench.run("sync")


def _after_one_edit(bench):
    ((path, original),) = _entity_files(bench, 1).items()
    edits = itertools.count()

    def edit():
        path.write_bytes(original.replace(b'"Generated"', b'"Edit %d"' % next(edits)))

    def validate():
        assert _validate(bench)["rechecked"]

    seconds(validate, repeats=2, before=edit)
    # In turns, since the difference is smaller than a busy machine's drift.
    turns = [
        (seconds(validate, 1, before=edit), seconds(lambda: bench.run("sync"), 1, before=lambda: _settle(bench)))
        for _ in range(5)
    ]
    edited, idle = map(statistics.median, zip(*turns, strict=True))
    bench.record("`validate` after one edit", edited, "idle `sync`", idle)
    bench.record("`validate --full` after one edit", seconds(lambda: _validate(bench, "--full"), before=edit))
    path.write_bytes(original)
    _settle(bench)


def _with_many_findings(bench):
    """Half of the items lose their labels, so that the sizes can be compared."""
    originals = _entity_files(bench, bench.items // 2)
    for path, data in originals.items():
        path.write_bytes(data.replace(b'"label"', b'"note"'))
    _settle(bench)
    planted = PLANTED | {"label": FAULTS + len(originals)}
    taken = seconds(lambda: _validate(bench, "--full", planted=planted), repeats=3)
    bench.record(f"`validate --full` with {len(originals):,} more findings", taken)
    for path, data in originals.items():
        path.write_bytes(data)
    _settle(bench)
