"""Progress on standard error: a bar on a terminal, and otherwise a line for each task."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from cleargraph.cli.shell import warn

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID


class Bars:
    """A `cleargraph.progress.Progress`."""

    def __init__(self) -> None:
        self._display: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._announced: set[str] = set()

    def __call__(self, task: str, done: int, total: int) -> None:
        if not sys.stderr.isatty():
            if task not in self._announced:
                self._announced.add(task)
                warn(f"{task} ...")
            return
        display = self._display or self._open()
        if task not in self._tasks:
            self._tasks[task] = display.add_task(task)
        display.update(self._tasks[task], completed=done, total=total if total > 1 else None)
        if done >= total:
            display.remove_task(self._tasks.pop(task))
            if not self._tasks:
                self.close()

    def close(self) -> None:
        """Take the bars off the screen. A task that failed never ends by itself."""
        if self._display:
            self._display.stop()
        self._display = None
        self._tasks.clear()

    def _open(self) -> Progress:
        from rich.console import Console
        from rich.progress import Progress

        self._display = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
        self._display.start()
        return self._display
