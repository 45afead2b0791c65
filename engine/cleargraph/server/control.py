"""The one question that callers ask a supervisor: "is the server up? I am about to use it."

An answer proves what a pid file cannot: that our own supervisor lives, has just seen its server and has
restarted the idle time. Question and answer are random words, new at each start and kept in a private
file, so a stranger on an old port learns nothing and cannot answer.
"""

import os
import socket
from collections.abc import Callable
from contextlib import suppress

from cleargraph.server.folder import ServerFolder, read, write

LOOPBACK = "127.0.0.1"
_ASK_SECONDS = 2
_LISTEN_SECONDS = 0.5


def ask(folder: ServerFolder) -> int | None:
    """The Bolt port, if the supervisor vouches for it."""
    try:
        bolt_port, port, question, answer = read(folder.control).split()
        # Not `create_connection`, whose name lookup imports the IDNA codec.
        with socket.socket() as connection:
            connection.settimeout(_ASK_SECONDS)
            connection.connect((LOOPBACK, int(port)))
            connection.sendall(question.encode())
            return int(bolt_port) if _receives(connection, answer) else None
    except (OSError, ValueError, OverflowError):
        return None


class Desk:
    """The supervisor's end."""

    def __init__(self, folder: ServerFolder, bolt_port: int) -> None:
        self._file = folder.control
        self._question, self._answer = os.urandom(16).hex(), os.urandom(16).hex()
        self._socket = socket.create_server((LOOPBACK, 0))
        self._text = f"{bolt_port} {self._socket.getsockname()[1]} {self._question} {self._answer}"
        write(self._file, self._text)

    def reachable(self) -> bool:
        """Whether callers can still find this desk."""
        return read(self._file) == self._text

    def serve(self, seconds: float, server_is_up: Callable[[], bool]) -> bool:
        """Wait that long for one caller. True if one was told that the server is up."""
        self._socket.settimeout(seconds)
        with suppress(OSError), self._socket.accept()[0] as connection:
            connection.settimeout(_LISTEN_SECONDS)
            if _receives(connection, self._question) and server_is_up():
                connection.sendall(self._answer.encode())
                return True
        return False

    def close(self) -> None:
        self._socket.close()
        # On Windows a reader blocks the deletion. A file that is left gets no answer, which is as good.
        with suppress(OSError):
            if self.reachable():
                self._file.unlink()


def _receives(connection: socket.socket, word: str) -> bool:
    with connection.makefile("rb") as stream:
        return stream.read(len(word)) == word.encode()
