"""Asking the graph: every rule of a job, or only what changed since its rows were remembered."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field

from cleargraph.graph.books import Books
from cleargraph.graph.connection import Transaction
from cleargraph.graph.head import Head, read_head
from cleargraph.graph.log import Cursor
from cleargraph.graph.pages import Damaged
from cleargraph.graph.rule_rows import Hit
from cleargraph.sync.survey import Survey
from cleargraph.validation.census import Census
from cleargraph.validation.head_start import HeadStart
from cleargraph.validation.incremental import Scope, scope_since
from cleargraph.validation.memory import Memory, Rows
from cleargraph.validation.results import Failure
from cleargraph.validation.rules import OWN, Rule
from cleargraph.validation.running import Runner, Task


@dataclass
class Answers:
    """By code."""

    items: int
    hits: dict[str, list[Hit]] = field(default_factory=dict)
    checked: dict[str, int] = field(default_factory=dict)
    failures: list[Failure] = field(default_factory=list)
    rechecked: int | None = None


def ask(
    runner: Runner, rules: Collection[Rule], survey: Survey, memory: Memory | None, full: bool, early: HeadStart
) -> Answers:
    """Run rules that have Cypher. Their rows are remembered if they are exactly those of one revision."""
    lasting = [rule for rule in rules if rule.pack != OWN]
    signature = hashlib.sha256(repr([(r.code, r.text, r.parameters) for r in lasting]).encode()).hexdigest()
    old = memory.get(Rows) if memory and not full else None

    def prepare(tx: Transaction) -> tuple[Head | None, Census, Scope | None]:
        head, census = read_head(tx), Census(tx)
        if not (old and old.signature == signature and head and runner.is_all_logged(head)):
            return head, census, None
        try:
            tried = survey.changed if runner.tx else {}
            predicates = {*old.predicates} ^ {*census.predicates}
            return head, census, scope_since(tx, Books(tx, head), Cursor(*old.cursor), tried, predicates)
        except Damaged:
            return head, census, None

    head, census, scope = runner.consult(prepare)
    tasks = [scope.task(rule) if scope else Task(rule) for rule in rules]
    # A trial's changes are in the nodes, but not in the head.
    begun = early.begun(None if runner.tx else head)
    results = runner.run([task for task in tasks if task.rule.code not in begun], census)
    results |= {code: future.result() for code, future in begun.items()}
    answers = Answers(census.items, rechecked=len(scope.handles) if scope else None)
    for task in tasks:
        code, result = task.rule.code, results[task.rule.code]
        if isinstance(result, Failure):
            answers.failures.append(result)
            continue
        answers.checked[code], answers.hits[code] = result.checked, result.hits
        if old and scope and task.scope is not None:
            again = scope.keys if task.rule.depends_on == "neighbours" else ()
            kept = [hit for hit in old.hits[code] if hit.key not in again]
            answers.hits[code] = kept + [hit for hit in result.hits if hit.key in again]

    complete = all(rule.code in answers.hits for rule in lasting)
    if memory and head and head.revision and complete and not runner.tx and runner.is_all_logged(head):
        hits = {rule.code: answers.hits[rule.code] for rule in lasting}
        memory.put(Rows(signature, (head.revision, head.nonce), census.predicates, hits))
    return answers
