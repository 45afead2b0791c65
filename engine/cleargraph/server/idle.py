"""Tell when a server has had no client for long enough, whatever program the clients are."""

import time

import psutil

from cleargraph.server.control import LOOPBACK
from cleargraph.server.processes import sockets

# Well within the time that a closed connection stays in the system's table.
_LONGEST_PAUSE_SECONDS = 10
# With less, a server could stop before the caller that started it has connected.
_LEAST_SECONDS = 1


class IdleClock:
    """Runs from the last sign of a client."""

    def __init__(self, jvm: psutil.Process, port: int, seconds: float) -> None:
        self._jvm, self._address, self._seconds = jvm, (LOOPBACK, port), max(seconds, _LEAST_SECONDS)
        self._seen = set(self._connections())
        self._used = self._looked = time.monotonic()

    def restart(self) -> None:
        self._used = time.monotonic()

    def expired(self) -> bool:
        now = time.monotonic()
        if now - self._used >= self._seconds or now - self._looked >= self._pause:
            connections = self._connections()
            # A closed connection that is new to us is a client that came and went between two looks.
            if psutil.CONN_ESTABLISHED in connections.values() or connections.keys() - self._seen:
                self._used = now
            self._seen, self._looked = set(connections), now
        return now - self._used >= self._seconds

    @property
    def _pause(self) -> float:
        return min(self._seconds / 4, _LONGEST_PAUSE_SECONDS)

    def _connections(self) -> dict[tuple[object, object], str]:
        try:
            ends = [(end.laddr, end.raddr, end.status) for end in psutil.net_connections("tcp4")]
        except psutil.AccessDenied:
            # macOS shows the whole table to root alone. A process's own lists only open connections.
            ends = [(end.laddr, end.raddr, end.status) for end in sockets(self._jvm)]
        return {(near, far): status for near, far, status in ends if far and self._address in (near, far)}
