"""How long-running work tells its caller where it is."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from cleargraph_loaders.messages import Message

T = TypeVar("T")
STEP = 2000

Progress = Callable[[Message, int, int], None]
"""Called with the task, the amount done and the total. A task ends when `done` reaches `total`."""


def silent(task: Message, done: int, total: int) -> None:
    """Report nothing."""


def tracked(things: Sequence[T], task: Message, progress: Progress) -> Iterator[T]:
    """Go through things, reporting on the way if there are enough of them to wait for."""
    for done, thing in enumerate(things):
        if done % STEP == 0 and len(things) > STEP:
            progress(task, done, len(things))
        yield thing
    if len(things) > STEP:
        progress(task, len(things), len(things))
