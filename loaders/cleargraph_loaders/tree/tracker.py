"""Which paths have changed, as the operating system tells it, so that a long-running program need not scan."""

import threading
import time
from collections.abc import Iterable
from pathlib import Path

RESCAN_SECONDS = 60
"""Events can be lost, as on a network drive, so the tree is scanned this often all the same."""
_MOST_PATHS = 1000
_STEP_MILLISECONDS = 10


class Tracker:
    """Safe to share between threads. Paths are relative to `clear/`, with forward slashes."""

    def __init__(self, clear: Path) -> None:
        self._clear = clear
        self._lock = threading.Lock()
        self._paths: set[str] | None = None
        self._baseline: object = None
        self._scanned_at = 0.0
        self._stop = threading.Event()
        self._thread: threading.Thread | None = None
        self._watching = False
        self.fresh: set[str] = set()
        """The paths that events have named since they were last taken."""
        self.last_event = 0.0
        """When the last event came, on the monotonic clock."""

    def take(self, baseline: object) -> set[str] | None:
        """The paths that may differ from the baseline, or None if the tree has to be scanned."""
        self._ensure_watching()
        with self._lock:
            paths, self._paths, self.fresh = self._paths, set() if self._watching else None, set()
            due = time.monotonic() > self._scanned_at + RESCAN_SECONDS
            if paths is None or due or baseline != self._baseline or len(paths) > _MOST_PATHS:
                self._baseline, self._scanned_at = baseline, time.monotonic()
                return None
            return paths

    def mark(self, paths: Iterable[str]) -> None:
        """Have some paths looked at next time."""
        with self._lock:
            if self._paths is not None:
                self._paths.update(paths)

    def invalidate(self) -> None:
        """Have the tree scanned next time."""
        with self._lock:
            self._paths = None

    def close(self) -> None:
        """Stop watching, until the next `take`."""
        self._stop.set()
        if self._thread:
            self._thread.join()

    def _ensure_watching(self) -> None:
        # After a failure, such as a limit on watched folders, scan instead and try again only now and then.
        retry = self._stop.is_set() or time.monotonic() > self.last_event + RESCAN_SECONDS
        if self._thread is None or (not self._thread.is_alive() and retry):
            started = threading.Event()
            self._stop.clear()
            self._thread = threading.Thread(target=self._watch, args=[started], name="cleargraph-watch", daemon=True)
            self._thread.start()
            started.wait()

    def _watch(self, started: threading.Event) -> None:
        import watchfiles

        try:
            for events in watchfiles.watch(
                self._clear,
                watch_filter=None,
                stop_event=self._stop,
                yield_on_timeout=True,
                ignore_permission_denied=True,
                debounce=5 * _STEP_MILLISECONDS,
                step=_STEP_MILLISECONDS,
                rust_timeout=5 * _STEP_MILLISECONDS,
            ):
                self._watching = True
                started.set()
                if (watchfiles.Change.deleted, str(self._clear)) in events:
                    self._stop.set()  # The watch went with the folder.
                self._note(Path(path).relative_to(self._clear).as_posix() for _, path in events)
        except (OSError, RuntimeError, ValueError):
            self.last_event = time.monotonic()
        finally:
            self._watching = False
            self.invalidate()
            started.set()

    @property
    def watching(self) -> bool:
        """Whether events are coming."""
        return self._watching

    def _note(self, paths: Iterable[str]) -> None:
        if visible := {path for path in paths if "/." not in f"/{path}" and not path.endswith("~")}:
            self.mark(visible)
            with self._lock:
                self.fresh, self.last_event = self.fresh | visible, time.monotonic()
