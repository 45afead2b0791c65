"""How long-running work tells its caller where it is."""

from collections.abc import Callable

from cleargraph_loaders.messages import Message

Progress = Callable[[Message, int, int], None]
"""Called with the task, the amount done and the total. A task ends when `done` reaches `total`."""


def silent(task: Message, done: int, total: int) -> None:
    """Report nothing."""
