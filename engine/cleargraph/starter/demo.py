"""A tour of the main job: real commands, on a copy of the example."""

import difflib
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from cleargraph.errors import Refused, Unavailable
from cleargraph.graph.statements import statement
from cleargraph.progress import Progress, silent
from cleargraph.results import Result
from cleargraph.settings import Settings
from cleargraph.site import Site
from cleargraph.starter.pruning import forget
from cleargraph_loaders.messages import Message

EXAMPLE = Path(__file__).with_name("example")
_EDITED = "clear/ontology/entities/riverside_works/intake_pump_2.json"
_BROKEN = "clear/ontology/entities/riverside_works/filter_1.json"
_IDLE_SECONDS = 60


class Step(Result):
    """A command with what it printed, or a change to a file as a diff."""

    title: Message
    command: str | None
    output: str


class Tour(Result):
    """What the demo did."""

    workspace: str | None
    """Where the example stays. None if it was temporary."""
    steps: list[Step]


def demo(
    directory: str | os.PathLike[str] | None = None,
    *,
    settings: Settings | None = None,
    progress: Progress = silent,
    on_step: Callable[[Step], None] = lambda step: None,
) -> Tour:
    """Run the tour in `directory`, which is left holding the example, or else in a folder that is removed."""
    own = replace(settings or Settings.from_environment(), outside=None, outside_is_private=False, password=None)
    steps = []
    with _temporary(own, progress) if directory is None else _lasting(Path(directory), own, progress) as site:
        # Here, so that the caller sees the download and the start, and the steps show only their own work.
        site.address()
        for step in _steps(site):
            steps.append(step)
            on_step(step)
    return Tour(workspace=None if directory is None else str(site.root), steps=steps)


def _steps(site: Site) -> Iterator[Step]:
    yield _run(site, Message("Load the example, an imaginary water works, into Neo4j."), "sync")
    yield _run(site, Message("Look at its concepts, and the entities of each."), "tree", "equipment", "--instances")
    yield _run(site, Message("Ask in Cypher: which pumps are there, and how strong?"), "query", _cypher("ask"))

    edited, broken = site.root / _EDITED, site.root / _BROKEN
    before, sound = edited.read_bytes(), broken.read_bytes()
    yield _run(site, Message("Edit in Cypher: one pump has a new motor."), "query", "--write", _cypher("edit"))
    yield _diff(site, Message("Its file has followed."), _EDITED, before)

    broken.write_bytes(sound.replace(b'"clear_well"', b'"clear_wel"'))
    yield _diff(site, Message("Now break a reference in another file."), _BROKEN, sound)
    yield _run(site, Message("Validation finds it."), "validate", expected=1)

    edited.write_bytes(before)
    broken.write_bytes(sound)
    yield _run(site, Message("With both files put back, all is well."), "validate")


def _cypher(name: str) -> str:
    return "\n" + "".join(f"    {line}\n" for line in statement(f"inspect/demo/{name}").splitlines()).rstrip()


def _run(site: Site, title: Message, *arguments: str, expected: int = 0) -> Step:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("CLEARGRAPH_")}
    environment |= {"CLEARGRAPH_HOME": str(site.settings.home), "CLEARGRAPH_CACHE": str(site.settings.cache)}
    run = subprocess.run(
        [sys.executable, "-P", "-m", "cleargraph", "-C", site.root, *arguments],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    command = " ".join(["cleargraph", *(f'"{word}"' if " " in word else word for word in arguments)])
    if run.returncode != expected:
        raise Unavailable(Message("The demo stopped at `{command}`:\n{output}", command=command, output=run.stdout))
    return Step(title=title, command=command, output=run.stdout)


def _diff(site: Site, title: Message, path: str, before: bytes) -> Step:
    old, new = (data.decode().splitlines() for data in (before, (site.root / path).read_bytes()))
    lines = [line for line in difflib.unified_diff(old, new, n=2, lineterm="") if line[:2] not in ("--", "++", "@@")]
    return Step(title=title, command=None, output="\n".join([path, *lines]) + "\n")


@contextmanager
def _temporary(settings: Settings, progress: Progress) -> Iterator[Site]:
    with tempfile.TemporaryDirectory(prefix="cleargraph-demo-") as name:
        folder = Path(name).resolve()
        # The short idle time ends the server of a demo that is killed.
        site = Site(folder / "works", replace(settings, home=folder / "state", idle_seconds=_IDLE_SECONDS), progress)
        _write_example(site.root)
        try:
            yield site
        finally:
            site.server().remove()


@contextmanager
def _lasting(directory: Path, settings: Settings, progress: Progress) -> Iterator[Site]:
    root = directory.resolve()
    site = Site(root, settings, progress)
    if not root.exists() or (root.is_dir() and not any(root.iterdir())):
        if site.folder.exists():
            _forget_former(root, settings, progress)
        _write_example(root)
    elif not _holds_example(root) or site.shared:
        raise Refused(Message("{path} is in use. Give the demo a new or empty folder, or none.", path=str(root)))
    try:
        yield site
    except BaseException:
        # The folder stays one that the demo can run in.
        for path in (_EDITED, _BROKEN):
            (root / path).write_bytes((EXAMPLE / path).read_bytes())
        raise


def _forget_former(root: Path, settings: Settings, progress: Progress) -> None:
    """The example must not be taken for a change to a workspace that used to be here."""
    try:
        forget(Site(root, settings, progress, trying=root))
    except Refused as refusal:
        raise Refused(
            Message("A workspace used to be at {path}. {reason}", path=str(root), reason=refusal.message)
        ) from refusal


def _example() -> dict[Path, bytes]:
    return {path.relative_to(EXAMPLE): path.read_bytes() for path in EXAMPLE.rglob("*.json")}


def _write_example(root: Path) -> None:
    """File by file, since a copy would keep the permissions of a read-only installation."""
    for path, data in _example().items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)


def _holds_example(root: Path) -> bool:
    """Whether `clear/` is the example, unchanged."""
    example = _example()
    files = (path for path in (root / "clear").rglob("*") if not path.is_dir() and not path.name.startswith("."))
    return {path.relative_to(root) for path in files} == example.keys() and all(
        (root / path).read_bytes() == data for path, data in example.items()
    )
