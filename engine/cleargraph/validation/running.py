"""Running rules: side by side on a graph, or one after another in a trial's transaction."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

from cleargraph.errors import InvalidRequest, Refused, Unavailable
from cleargraph.graph.connection import Graph, Overtaken, TimedOut, Transaction
from cleargraph.graph.faults import BadStatement, OutOfTime
from cleargraph.graph.head import Head
from cleargraph.graph.limits import abandon
from cleargraph.graph.probe import probe
from cleargraph.graph.rule_rows import Hit, check_columns, count_of, hits_of
from cleargraph.graph.statements import statement
from cleargraph.validation.census import Census
from cleargraph.validation.results import Failure
from cleargraph.validation.rules import OWN, Rule
from cleargraph_loaders.messages import Message

T = TypeVar("T")
THREADS = 2


@dataclass(frozen=True)
class Task:
    """A rule to run: on the items with these handles, or on all."""

    rule: Rule
    scope: list[str] | None = None


@dataclass
class Answer:
    """What a rule found."""

    hits: list[Hit] = field(default_factory=list)
    checked: int = 0


class RuleFailed(Exception):
    """A rule's own fault. It ends the transaction that the rule ran in."""

    def __init__(self, rule: Rule, message: Message, line: int | None = None) -> None:
        self.failure = Failure(code=rule.code, path=rule.path, line=line, message=message)


class Runner:
    """With a transaction, everything runs in it."""

    def __init__(self, graph: Graph, tx: Transaction | None, seconds: float) -> None:
        self.graph, self.tx, self.seconds = graph, tx, seconds
        self._open: set[Transaction] = set()
        self._interrupted = False

    def consult(self, work: Callable[[Transaction], T]) -> T:
        """Read the graph's bookkeeping. The statement for its head may lock, which a reading session refuses."""
        try:
            return work(self.tx) if self.tx else self.graph.write(work)
        except Overtaken as error:
            raise Unavailable(Message("Another client deleted a node just as it was read. Run it again.")) from error

    def is_all_logged(self, head: Head) -> bool:
        """Whether the nodes are as the head's revision has them: no edit is held, and nobody has written since."""
        return not head.held_edits() and (last := probe(self.graph)) is not None and last.seal() == head.seal

    def run(self, tasks: Sequence[Task], census: Census) -> dict[str, Answer | Failure]:
        """By code. In a transaction, a failure is raised instead, since nothing more can run there."""
        if self.tx:
            return {task.rule.code: self._answer(task, census) for task in tasks}
        tasks = longest_first(tasks, census)
        with ThreadPoolExecutor(THREADS) as pool:
            try:
                outcomes = pool.map(lambda task: self.attempt(task, census), tasks)
                return dict(zip((task.rule.code for task in tasks), outcomes, strict=True))
            except BaseException:
                self.interrupt()
                raise

    def attempt(self, task: Task, census: Census) -> Answer | Failure:
        """Run one rule in a transaction of its own."""
        try:
            return self._answer(task, census)
        except RuleFailed as failed:
            return failed.failure

    def interrupt(self) -> None:
        """End the running rules. Ctrl-C reaches only the main thread, which would wait for them."""
        self._interrupted = True
        for tx in list(self._open):
            abandon(tx)

    def _answer(self, task: Task, census: Census) -> Answer:
        rule = task.rule
        try:
            if rule.pack == OWN:
                _vet(self.graph, rule, census)
            if task.scope == [] or not census.can_find(rule):
                return Answer([], 0 if rule.concept else census.count(rule))
            if self.tx:
                return self._ask(self.tx, task, census)
            return self.graph.read(lambda tx: self._ask_apart(tx, task, census), self.seconds)
        except (OutOfTime, TimedOut) as error:
            message = Message(
                "It passed its time limit of {seconds:g} s. Narrow it, or raise the job's time_limit.",
                seconds=self.seconds,
            )
            raise RuleFailed(rule, message) from error
        except (InvalidRequest, Refused) as error:
            raise RuleFailed(rule, error.message, error.line if isinstance(error, BadStatement) else None) from error

    def _ask_apart(self, tx: Transaction, task: Task, census: Census) -> Answer:
        self._open.add(tx)
        try:
            # The driver takes an abandoned transaction for a lost connection, and tries it again.
            if self._interrupted:
                raise CancelledError
            return self._ask(tx, task, census)
        finally:
            self._open.discard(tx)

    def _ask(self, tx: Transaction, task: Task, census: Census) -> Answer:
        rule, scope = task.rule, task.scope
        if scope is None and rule.suspects and not (scope := census.suspects(tx)):
            return Answer([], census.count(rule))
        scoped = scope is not None
        parameters = census.parameters(rule) | ({"scope": {"handles": scope}} if scoped else {})
        # The server's limit is enough for a built-in rule with a transaction of its own.
        seconds = self.seconds if rule.pack == OWN or self.tx else None
        hits = hits_of(tx, statement_of(rule, scoped), parameters, seconds)
        if rule.pack == OWN:
            # A pattern such as IS_A*0.. repeats a row for each path, which its author does not mean.
            hits = list({repr(hit): hit for hit in hits}.values())
        if not rule.concept:
            return Answer(hits, census.count(rule))
        counting = f"{_opening('each_instance')} {_opening('count_items')}"
        return Answer(hits, count_of(tx, counting, {"concept": rule.concept}))


def longest_first(tasks: Iterable[Task], census: Census) -> list[Task]:
    """As far as can be told, so that the threads end together."""
    return sorted(tasks, key=lambda task: -census.count(task.rule) * len(task.rule.text))


def statement_of(rule: Rule, scoped: bool = False) -> str:
    """The rule's text after the clause that binds `item`. They share a line, so that errors name the file's lines."""
    name = "each_instance" if rule.concept else "each_in_scope" if scoped else "each"
    return f"{_opening(name).replace('LABELS', '|'.join(rule.labels))} {rule.text}"


@cache
def _opening(name: str) -> str:
    return " ".join(line for line in statement(f"validation/{name}").splitlines() if not line.startswith("//"))


def _vet(graph: Graph, rule: Rule, census: Census) -> None:
    from cleargraph.graph.guard import guard

    check_columns(guard(graph, statement_of(rule), census.parameters(rule)).columns)
