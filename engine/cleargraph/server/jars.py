"""The jars that make up the server, as pinned in `jars.txt`."""

import hashlib
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path


@dataclass(frozen=True)
class Jar:
    """One Maven artifact and the content it must have."""

    group: str
    artifact: str
    version: str
    classifier: str
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return "-".join(filter(None, [self.artifact, self.version, self.classifier])) + ".jar"

    def matches(self, path: Path) -> bool:
        try:
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256
        except FileNotFoundError:
            return False


def _parse(line: str) -> Jar:
    coordinate, size, sha256 = line.split()
    group, artifact, version, *classifier = coordinate.split(":")
    return Jar(group, artifact, version, "".join(classifier), int(size), sha256)


_LINES = files("cleargraph.server").joinpath("jars.txt").read_text(encoding="utf-8").splitlines()
JARS = tuple(_parse(line) for line in _LINES if not line.startswith("#"))
VERSION = next(jar.version for jar in JARS if (jar.group, jar.artifact) == ("org.neo4j", "neo4j"))


def jar_folder(cache: Path) -> Path:
    """Where the jars are kept. It is named after the list, so releases that pin other jars never mix."""
    digest = hashlib.sha256("".join(jar.sha256 for jar in JARS).encode()).hexdigest()
    return cache / f"neo4j-{VERSION}-{digest[:8]}"
