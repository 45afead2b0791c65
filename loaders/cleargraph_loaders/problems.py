"""Faults in files that no graph can see, because the file or the faulty part never reaches it."""

from collections.abc import Iterable
from dataclasses import dataclass

from cleargraph_loaders.messages import Message


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault in one file."""

    code: str
    message: Message
    pointer: str = ""
    line: int | None = None
    """Set where no pointer can name the place, as in broken JSON."""


class Unloadable(Exception):
    """A file cannot become an item."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems


def pointer_to(steps: Iterable[str | int]) -> str:
    """The JSON pointer for a series of keys and indexes."""
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)


def steps_of(pointer: str) -> list[str]:
    """The keys and indexes of a JSON pointer, as text."""
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]
