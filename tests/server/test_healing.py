"""Whatever happened to a server, the next command gets a working one with the same graph."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack
from dataclasses import replace

import pytest

from cleargraph.errors import Unavailable
from cleargraph.server import PrivateServer, processes
from cleargraph.server.failures import explained
from cleargraph.server.folder import ServerFolder, read
from cleargraph.server.java import Java
from cleargraph.server.launch import launch
from tests.server.support import command, connect, eventually, nothing_runs, port_of, running, value

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and file semantics")


@pytest.fixture
def graph_is_kept(private):
    """Commit a node now; the result tells whether a server still has it, in the same database."""
    name = uuid.uuid4().hex
    value(private.ensure(), f"CREATE (n:Kept {{name: '{name}'}}) RETURN 1")
    query = f"MATCH (n:Kept {{name: '{name}'}}) CALL db.info() YIELD id RETURN id"
    before = value(private.ensure(), query)
    return lambda address: value(address, query) == before


def test_a_failed_first_start_quotes_its_cause_and_leaves_no_obstacle(private, server_folder, server_settings):
    private.remove()
    with pytest.raises(Unavailable, match=r"could not start.*Too small.* heap.*CLEARGRAPH_HEAP_MB"):
        PrivateServer(server_folder, replace(server_settings, heap_megabytes=1)).ensure()
    assert eventually(lambda: nothing_runs(server_folder))
    half_made = server_folder / "data" / "databases" / "system"
    half_made.mkdir(parents=True)
    (half_made / "neostore").write_bytes(b"cut short")

    reports = []
    address = PrivateServer(server_folder, server_settings, lambda *report: reports.append(report)).ensure()
    assert value(address, "RETURN 1") == 1
    assert reports == [("Starting Neo4j", 0, 1), ("Starting Neo4j", 1, 1)]


def test_the_jvm_of_a_killed_supervisor_is_adopted(private, server_folder):
    address, pid = private.ensure(), private.status().pid
    with connect(address) as driver, driver.session() as session, session.begin_transaction() as open_work:
        for supervisor in running(server_folder, "supervisor"):
            supervisor.kill()
        assert private.ensure() == address
        assert open_work.run("RETURN 1").value() == [1]
    assert private.status().pid == pid
    assert running(server_folder, "supervisor")


def test_a_killed_jvm_comes_back_on_its_port(private, server_folder, graph_is_kept):
    before = private.ensure()
    [jvm] = running(server_folder, "neo4j")
    jvm.kill()
    assert private.ensure() == before
    assert graph_is_kept(before)
    assert private.status().pid != jvm.pid


def test_strangers_on_the_old_ports_and_pid_are_left_alone(private, server_folder, graph_is_kept):
    before = private.ensure()
    ports = read(server_folder / "control").split()[:2]
    for process in running(server_folder, "supervisor") + running(server_folder, "neo4j"):
        processes.kill(process)

    with ExitStack() as stack:
        bolt, desk = (stack.enter_context(socket.create_server(("127.0.0.1", int(port)))) for port in ports)
        bystander = stack.enter_context(
            subprocess.Popen([sys.executable, "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE)
        )
        (server_folder / "run" / "neo4j.pid").write_text(str(bystander.pid))
        assert not private.status().running

        after = private.ensure()
        assert port_of(after) != port_of(before)
        assert graph_is_kept(after)
        assert bystander.poll() is None
        with desk.accept()[0] as caller:
            assert before.password.encode() not in caller.recv(4096)
        bolt.setblocking(False)
        with pytest.raises(BlockingIOError):
            bolt.accept()


@posix
def test_stop_ends_an_orphan_cleanly_and_a_start_outlives_its_callers_ctrl_c(private, server_folder, graph_is_kept):
    before = private.ensure()
    for supervisor in running(server_folder, "supervisor"):
        processes.kill(supervisor)
    assert private.stop()
    assert nothing_runs(server_folder)
    assert read(server_folder / "logs" / "console.log").endswith("Stopped.")
    assert (private.status().running, private.status().uri) == (False, before.uri)
    assert not private.stop()

    caller = command(server_folder, start_new_session=True)
    assert eventually(lambda: running(server_folder, "neo4j"))
    pid = private.status().pid
    os.killpg(caller.pid, signal.SIGINT)
    assert "KeyboardInterrupt" in caller.communicate()[1]
    assert private.ensure() == before
    assert private.status().pid == pid
    assert graph_is_kept(before)


def test_a_wrong_password_file_is_named_and_a_lost_one_is_replaced(private, server_folder, graph_is_kept):
    before = private.ensure()
    private.stop()
    (server_folder / "password").write_text("not the password")
    with pytest.raises(Unavailable, match=r"refuses the password.*delete the file"):
        private.ensure()
    assert not private.status().running

    (server_folder / "password").unlink()
    after = private.ensure()
    assert after.password != before.password
    assert graph_is_kept(after)


def test_a_server_stops_only_when_no_client_is_left(private, server_folder, server_settings):
    idle = 1.5
    address, pid = private.ensure(), private.status().pid
    # A new supervisor takes the short idle time, without the cost of another JVM.
    for supervisor in running(server_folder, "supervisor"):
        processes.kill(supervisor)
    impatient = PrivateServer(server_folder, replace(server_settings, idle_seconds=idle))

    def stays_up_with(activity):
        until = time.monotonic() + 2 * idle
        while time.monotonic() < until:
            activity()
            time.sleep(idle / 10)
        return impatient.status().pid == pid and (server_folder / "control").exists()

    with connect(address) as driver:
        driver.verify_connectivity()
        impatient.ensure()
        assert stays_up_with(lambda: None)
    assert stays_up_with(impatient.ensure)
    if sys.platform != "darwin":
        assert stays_up_with(lambda: socket.create_connection(("127.0.0.1", port_of(address))).close())

    # Asking for the status all the while does not keep it up.
    assert eventually(lambda: not impatient.status().running and nothing_runs(server_folder))
    assert not (server_folder / "control").exists()


@posix
def test_a_server_stops_when_its_folder_is_deleted(private, server_folder):
    private.ensure()
    shutil.rmtree(server_folder)
    assert eventually(lambda: nothing_runs(server_folder))
    assert not server_folder.exists()


def test_a_full_disk_is_reported_before_neo4j_can_hang_on_it(tmp_path, monkeypatch):
    full = shutil.disk_usage(tmp_path)._replace(free=4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    folder = ServerFolder(tmp_path)
    with pytest.raises(Unavailable, match="No space left"), explained(folder):
        launch(Java(folder, tmp_path, 100))
    assert nothing_runs(tmp_path)


def test_a_folder_that_cannot_be_made_is_explained(tmp_path, server_settings):
    (tmp_path / "file").touch()
    with pytest.raises(Unavailable, match="CLEARGRAPH_HOME"):
        PrivateServer(tmp_path / "file" / "server", server_settings).ensure()
