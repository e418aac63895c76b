"""Work that a request starts, but waits for only so long."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from django import db

from dashboard.problems import explain

logger = logging.getLogger(__name__)


class BackgroundTask:
    """Runs one piece of work at a time, in a thread that outlives the request."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._began = 0.0
        #: What the last run raised.
        self.error: Exception | None = None

    def run(self, work: Callable[[], object], seconds: float) -> bool:
        """Whether the work ended within `seconds` of its start.

        Work that is still running from an earlier call goes first. Once that is older than `seconds`, nobody waits.
        """
        if (earlier := self._thread) and not self._wait(earlier, seconds):
            return False
        with self._lock:
            if self._thread is None or self._thread is earlier:
                self._began = time.monotonic()
                self._thread = threading.Thread(target=self._do, args=[work], name="search update", daemon=True)
                self._thread.start()
            thread = self._thread
        return self._wait(thread, seconds)

    def _wait(self, thread: threading.Thread, seconds: float) -> bool:
        thread.join(max(self._began + seconds - time.monotonic(), 0))
        return not thread.is_alive()

    def _do(self, work: Callable[[], object]) -> None:
        try:
            with suppress(InterruptedError):
                work()
            self.error = None
        except Exception as error:
            self.error = error
            if explain(error) is None:
                logger.exception("Updating the search index failed")
        finally:
            db.connection.close()
