"""Fetching the real jars from a mirror on loopback that can be made to misbehave."""

import base64
import os
import shutil
import socket
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cleargraph.errors import Unavailable
from cleargraph.progress import silent
from cleargraph.server import PrivateServer
from cleargraph.server.install import install
from cleargraph.server.jars import JARS, jar_folder

SECRET = "s3cr3t-token"
WITH_CLASSIFIER = next(jar for jar in JARS if jar.classifier)
PLAIN = next(jar for jar in JARS if jar.artifact == "neo4j-kernel")
MISSING = (WITH_CLASSIFIER, PLAIN)
BY_PATH = {f"/maven/{jar.group.replace('.', '/')}/{jar.artifact}/{jar.version}/{jar.name}": jar for jar in JARS}


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        jar = BY_PATH.get(self.path)
        if self.headers["Authorization"] != "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode():
            return self.send_error(401)
        if not jar:
            return self.send_error(404)
        self.server.served.append(jar)
        content = (self.server.jars / jar.name).read_bytes()
        if jar == PLAIN and self.server.faults:
            content = self.server.faults.pop()(content)
        self.send_response(200)
        self.send_header("Content-Length", str(jar.size))
        self.end_headers()
        return self.wfile.write(content)

    def log_message(self, *_):
        """Keep the test's output quiet."""


def cut_short(content):
    return content[: len(content) // 2]


def altered(content):
    return b"X" + content[1:]


@pytest.fixture(scope="module")
def real_jars(server_settings):
    return install(server_settings, silent)


@pytest.fixture
def mirror(real_jars, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.jars, server.served, server.faults = real_jars, [], []
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def mirrored(server_settings, real_jars, mirror, tmp_path):
    """Settings for the mirror, and for a cache that lacks two jars."""
    folder = jar_folder(tmp_path / "cache")
    folder.mkdir(parents=True)
    for jar in set(JARS) - set(MISSING):
        try:
            os.link(real_jars / jar.name, folder / jar.name)
        except OSError:
            shutil.copy(real_jars / jar.name, folder)
    url = f"http://me:{SECRET}@127.0.0.1:{mirror.server_port}/maven/"
    return replace(server_settings, cache=folder.parent, mirror=url)


def complete(folder):
    return all(jar.matches(folder / jar.name) for jar in MISSING) and not (folder / "partial").exists()


def test_missing_jars_are_fetched_once_with_progress_in_bytes(mirrored, mirror):
    reports = []
    folder = install(mirrored, lambda _task, done, total: reports.append((done, total)))
    assert complete(folder)
    size = sum(jar.size for jar in MISSING)
    assert reports == sorted(reports)
    assert reports[0][0] < size
    assert reports.index((size, size)) == len(reports) - 1
    install(mirrored, silent)
    assert len(mirror.served) == len(MISSING)


def test_callers_at_once_share_one_download(mirrored, mirror):
    with ThreadPoolExecutor(3) as pool:
        assert all(map(complete, list(pool.map(install, [mirrored] * 3, [silent] * 3))))
    assert len(mirror.served) == len(MISSING)


def test_a_damaged_jar_and_the_leftovers_of_a_killed_download_are_replaced(mirrored, real_jars):
    folder = jar_folder(mirrored.cache)
    (folder / WITH_CLASSIFIER.name).write_bytes(altered((real_jars / WITH_CLASSIFIER.name).read_bytes()))
    leftover = folder / "partial" / PLAIN.name
    leftover.parent.mkdir()
    leftover.write_bytes(b"half a jar")
    assert complete(install(mirrored, silent))


def test_a_dropped_connection_is_retried(mirrored, mirror):
    mirror.faults = [cut_short]
    assert complete(install(mirrored, silent))
    assert mirror.served.count(PLAIN) == 2


@pytest.mark.parametrize(
    ("faults", "cause"), [([cut_short] * 3, "connection .* failed"), ([altered], "wrong checksum")]
)
def test_a_bad_download_never_reaches_the_cache_and_the_next_try_heals(mirrored, mirror, faults, cause):
    mirror.faults = list(faults)
    with pytest.raises(Unavailable, match=cause):
        install(mirrored, silent)
    assert not list(mirrored.cache.rglob(PLAIN.name))
    assert complete(install(mirrored, silent))


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://you:{secret}@127.0.0.1:{open}/maven", "HTTP 401"),
        ("http://me:{secret}@127.0.0.1:{open}/{secret}", "HTTP 404"),
        ("http://me:{secret}@127.0.0.1:{closed}/maven", "connection .* failed"),
        ("https://me:{secret}@127.0.0.1:{open}/maven", "no trusted connection"),
        ("me:{secret}@127.0.0.1:{open}/maven", "not a valid"),
    ],
)
def test_a_mirror_that_fails_is_explained_without_its_credentials(mirrored, mirror, tmp_path, url, cause):
    with socket.create_server(("127.0.0.1", 0)) as unused:
        closed = unused.getsockname()[1]
    settings = replace(mirrored, mirror=url.format(secret=SECRET, open=mirror.server_port, closed=closed))
    with pytest.raises(Unavailable, match=cause) as failure:
        PrivateServer(tmp_path / "server", settings).ensure()
    assert "CLEARGRAPH_MIRROR" in failure.value.message
    assert SECRET not in "".join(traceback.format_exception(failure.value))


def test_a_cache_that_cannot_be_written_is_explained(mirrored, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Unavailable, match="CLEARGRAPH_CACHE"):
        install(replace(mirrored, cache=tmp_path / "file"), silent)
