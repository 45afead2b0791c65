"""Running a full run's rules while the files are still being scanned, in the hope that none has changed."""

from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from cleargraph.graph.head import Head, read_head
from cleargraph.validation.census import Census
from cleargraph.validation.results import Failure
from cleargraph.validation.rules import OWN, Rule
from cleargraph.validation.running import Answer, Runner, Task, longest_first


class HeadStart:
    """The server would otherwise be idle during the scan. One rule runs at a time, so that the scan is not slowed."""

    def __init__(self, runner: Runner, rules: Collection[Rule]) -> None:
        self._runner = runner
        self._tasks = [Task(rule) for rule in rules if rule.text and rule.pack != OWN]
        self._pool = ThreadPoolExecutor(1)
        self._head: Head | None = None
        self._futures: dict[str, Future[Answer | Failure]] = {}

    def __enter__(self) -> Self:
        runner = self._runner
        if self._tasks and (head := runner.consult(read_head)) and runner.is_all_logged(head):
            self._head, census = head, runner.consult(Census)
            for task in longest_first(self._tasks, census):
                self._futures[task.rule.code] = self._pool.submit(runner.attempt, task, census)
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error:
            self._runner.interrupt()
        self._pool.shutdown(cancel_futures=True)

    def begun(self, head: Head | None) -> dict[str, Future[Answer | Failure]]:
        """Begin no more rules. Those that have begun count if the head is the same: any sync that writes changes it."""
        begun = {code: future for code, future in self._futures.items() if not future.cancel()}
        return begun if head == self._head else {}
