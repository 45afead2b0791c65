"""Download the server's jars. Only a jar with the pinned checksum gets into the cache."""

import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

import requests
from jgo.maven import MavenContext, PythonResolver

from cleargraph.errors import Unavailable
from cleargraph.progress import Progress
from cleargraph.server.jars import VERSION, Jar
from cleargraph_loaders.messages import Message

_THREADS = 6
_ATTEMPTS = 3
_SILENCE_SECONDS = 10


def fetch(jars: Sequence[Jar], folder: Path, mirror: str | None, progress: Progress) -> None:
    """Put these jars in the folder. The caller holds its lock. Jars that arrive survive a failure."""
    task = Message("Downloading Neo4j {version}", version=VERSION)
    total = sum(jar.size for jar in jars)
    download = _Download(folder, mirror)
    shutil.rmtree(download.staging, ignore_errors=True)
    pool = ThreadPoolExecutor(_THREADS)
    try:
        # Largest first, so that no thread is left alone with a big one at the end.
        pending = {pool.submit(download.get, jar) for jar in sorted(jars, key=lambda jar: -jar.size)}
        while pending:
            # Reported from the caller's thread. Reaching the total would end the task too soon.
            progress(task, min(sum(list(download.received.values())), total - 1), total)
            finished, pending = wait(pending, timeout=0.1, return_when=FIRST_EXCEPTION)
            for future in finished:
                future.result()
    finally:
        download.cancelled.set()
        pool.shutdown(cancel_futures=True)
        shutil.rmtree(download.staging, ignore_errors=True)
    progress(task, total, total)


class _Download:
    """What the downloading threads share."""

    def __init__(self, folder: Path, mirror: str | None) -> None:
        self.folder = folder
        # jgo leaves partial files and only warns of a bad checksum, so it writes beside the jars.
        self.staging = folder / "partial"
        self.received: dict[str, int] = {}
        self.cancelled = threading.Event()
        self._maven = MavenContext(
            resolver=PythonResolver(progress_callback=self._counting),
            repo_cache=self.staging,
            local_repos=[],
            remote_repos={"mirror": mirror.rstrip("/")} if mirror else None,
            timeout=_SILENCE_SECONDS,
        )
        # The setting is named and never quoted: a token may be anywhere in its URL.
        self._source = "CLEARGRAPH_MIRROR" if mirror else "Maven Central"

    def get(self, jar: Jar) -> None:
        try:
            path = self._transfer(jar)
        except (requests.RequestException, RuntimeError, ValueError) as error:
            # Not chained: these errors quote the URL.
            raise Unavailable(_explain(error, jar, self._source)) from None
        if not jar.matches(path):
            raise Unavailable(
                Message(
                    "{jar} from {source} has the wrong checksum and was discarded. Try again; if it "
                    "happens again, set CLEARGRAPH_MIRROR to another Maven repository.",
                    jar=jar.name,
                    source=self._source,
                )
            )
        path.replace(self.folder / jar.name)
        self.received[jar.name] = jar.size

    def _transfer(self, jar: Jar, attempts: int = _ATTEMPTS) -> Path:
        component = self._maven.project(jar.group, jar.artifact).at_version(jar.version)
        artifact = component.artifact(classifier=jar.classifier)
        try:
            return artifact.resolve()
        except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError) as error:
            # One of hundreds of connections may well drop. A time-out has cost too much to repeat.
            if attempts == 1 or isinstance(error, requests.Timeout) or self.cancelled.is_set():
                raise
        if artifact.cached_path:
            artifact.cached_path.unlink(missing_ok=True)
        return self._transfer(jar, attempts - 1)

    @contextmanager
    def _counting(self, name: str, _size: int) -> Iterator[Callable[[int], None]]:
        done = 0

        def count(size: int) -> None:
            nonlocal done
            if self.cancelled.is_set():
                raise CancelledError
            done += size
            self.received[name] = max(done, self.received.get(name, 0))

        yield count


def _explain(error: Exception, jar: Jar, source: str) -> Message:
    if isinstance(error, ValueError):
        return Message(
            "CLEARGRAPH_MIRROR or a proxy setting is not a valid http:// or https:// URL. "
            "Special characters in a password must be percent-encoded."
        )
    if isinstance(error, requests.exceptions.SSLError):
        return Message(
            "Could not download Neo4j: no trusted connection to {source}. Behind a proxy with its own "
            "certificate, set REQUESTS_CA_BUNDLE to that certificate's file.",
            source=source,
        )
    if isinstance(error, RuntimeError):
        return Message(
            "Could not download Neo4j: {source} refused or does not have {jar}. Try again, or set "
            "CLEARGRAPH_MIRROR to a full Maven repository, with its credentials if it needs any.",
            source=source,
            jar=jar.name,
        )
    return Message(
        "Could not download Neo4j: the connection to {source} failed ({cause}). Check the network and try "
        "again, or set CLEARGRAPH_MIRROR to a Maven repository that you can reach.",
        source=source,
        cause=type(error).__name__,
    )
