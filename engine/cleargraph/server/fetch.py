"""Download the server's jars. Only a jar with the pinned checksum gets into the cache."""

import shutil
import threading
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from pathlib import Path

import requests
from jgo.constants import MAVEN_CENTRAL_URL
from jgo.maven import MavenContext

from cleargraph.errors import Unavailable
from cleargraph.progress import Progress
from cleargraph.server.jars import VERSION, Jar
from cleargraph_loaders.messages import Message

_THREADS = 6
_SILENCE_SECONDS = 10
_RETRY_PAUSES = (0.2, 1)
_CHUNK_BYTES = 2**16


def fetch(jars: Sequence[Jar], folder: Path, mirror: str | None, progress: Progress) -> None:
    """Put these jars in the folder. The caller holds its lock. Jars that arrive survive a failure."""
    task = Message("Downloading Neo4j {version}", version=VERSION)
    total = sum(jar.size for jar in jars)
    download = _Download(folder, mirror)
    download.staging.mkdir(exist_ok=True)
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
        download.session.close()
        shutil.rmtree(download.staging, ignore_errors=True)
    progress(task, total, total)


class _Download:
    """What the downloading threads share.

    jgo says where a jar is. Its own download is not used: when refused, it drops the status, leaks the
    socket and may sleep for minutes.
    """

    def __init__(self, folder: Path, mirror: str | None) -> None:
        self.folder = folder
        self.staging = folder / "partial"
        self.received: dict[Jar, int] = {}
        self.cancelled = threading.Event()
        self.session = requests.Session()
        self._maven = MavenContext(repo_cache=self.staging, offline=True)
        self._repository = (mirror or MAVEN_CENTRAL_URL).rstrip("/")
        # The setting is named and never quoted: a token may be anywhere in its URL.
        self._source = "CLEARGRAPH_MIRROR" if mirror else "Maven Central"

    def get(self, jar: Jar) -> None:
        path = self.staging / jar.name
        for pause in (*_RETRY_PAUSES, None):
            try:
                self._transfer(jar, path)
                break
            except (requests.RequestException, ValueError) as error:
                if pause is None or not _may_pass(error) or self.cancelled.wait(pause):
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

    def _transfer(self, jar: Jar, path: Path) -> None:
        component = self._maven.project(jar.group, jar.artifact).at_version(jar.version)
        url = f"{self._repository}/{component.path_prefix.as_posix()}/{jar.name}"
        with self.session.get(url, stream=True, timeout=_SILENCE_SECONDS) as response:
            response.raise_for_status()
            with path.open("wb") as file:
                for chunk in response.iter_content(_CHUNK_BYTES):
                    if self.cancelled.is_set():
                        raise CancelledError
                    file.write(chunk)
                    # A retry does not move the progress back.
                    self.received[jar] = max(file.tell(), self.received.get(jar, 0))
                    if file.tell() > jar.size:
                        break


def _status(error: Exception) -> int | None:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code
    return None


def _may_pass(error: Exception) -> bool:
    """One of hundreds of requests may well fail by chance. A time-out has cost too much to repeat."""
    if status := _status(error):
        return status == 429 or status >= 500
    return not isinstance(error, (ValueError, requests.Timeout, requests.exceptions.SSLError))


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
    if status := _status(error):
        return Message(
            "Could not download Neo4j: {source} answered HTTP {status} for {jar}. Try again, or set "
            "CLEARGRAPH_MIRROR to a full Maven repository, with its credentials if it needs any.",
            source=source,
            status=status,
            jar=jar.name,
        )
    return Message(
        "Could not download Neo4j: the connection to {source} failed ({cause}). Check the network and try "
        "again, or set CLEARGRAPH_MIRROR to a Maven repository that you can reach.",
        source=source,
        cause=type(error).__name__,
    )
