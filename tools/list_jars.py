"""Rewrite the list of the server's jars for one Neo4j version: `python tools/list_jars.py 5.26.30`.

Needs Maven, whose resolution of the dependencies is the one that Neo4j is built and tested with.
"""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

LIST = Path(__file__).parents[1] / "engine" / "cleargraph" / "server" / "jars.txt"
POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>cleargraph</groupId><artifactId>server</artifactId><version>0</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version>
  </dependency></dependencies>
</project>"""


def resolve(version: str) -> list[str]:
    """Maven's lines: `group:artifact:jar[:classifier]:version:scope:path`."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "pom.xml").write_text(POM.format(version=version), encoding="utf-8")
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename", "-DoutputFile=resolved"]
        command = [shutil.which("mvn") or "mvn", "--quiet", "--strict-checksums", "dependency:list"]
        subprocess.run([*command, *options], cwd=scratch, check=True)
        lines = Path(scratch, "resolved").read_text(encoding="utf-8").splitlines()
    return [line.strip() for line in lines if ":jar:" in line]


def entry(line: str) -> str:
    coordinate, _, rest = line.replace(":runtime:", ":compile:").partition(":compile:")
    group, artifact, _, *classifier, version = coordinate.split(":")
    # Newer Mavens append the jar's module name.
    content = Path(rest[: rest.rindex(".jar") + len(".jar")]).read_bytes()
    name = ":".join([group, artifact, version, *classifier])
    return f"{name} {len(content)} {hashlib.sha256(content).hexdigest()}\n"


def main(version: str) -> None:
    header = "# group:artifact:version[:classifier], bytes, SHA-256. Written by tools/list_jars.py.\n"
    entries = sorted(map(entry, resolve(version)))
    LIST.write_text(header + "".join(entries), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
