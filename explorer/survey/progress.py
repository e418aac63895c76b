"""Reporting a survey's progress, and stopping it in time."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TypeVar

T = TypeVar("T")


class OutOfTime(Exception):
    """Raised by work that is worth nothing if it is left half done."""


@dataclass
class ProgressTracker:
    """Reports progress to the caller, checks for a cancellation, and tracks the cap on time."""

    progress: Callable[[str, int, int], object]
    check: Callable[[], object]
    max_seconds: float | None
    _started: float = field(default_factory=time.monotonic)
    _reported: tuple[str, float] = ("", 0.0)

    def step(self, name: str, done: int = 0, total: int = 0) -> None:
        """Cheap enough to call for every file: the callbacks, which may use a database, run five times a second."""
        now = time.monotonic()
        if name != self._reported[0] or now - self._reported[1] > 0.2:
            self._reported = name, now
            self.check()
            self.progress(name, done, total)

    def keep_going(self) -> None:
        """Reports the latest step again, which lets the caller stop it."""
        self.step(self._reported[0])

    def time_is_up(self, share: float) -> bool:
        """Whether this share of the time is gone."""
        return self.max_seconds is not None and time.monotonic() - self._started >= self.max_seconds * share

    @contextmanager
    def in_background(self, work: Callable[["ProgressTracker"], T]) -> Iterator[Callable[[], T]]:
        """Do work in a thread, and give a function that waits for its result. Leaving the block stops it.

        The caller's callbacks are still called only from this thread.
        """
        latest = [(self._reported[0], 0, 0)]
        left = threading.Event()

        def check() -> None:
            if left.is_set():
                raise CancelledError

        def result() -> T:
            while not wait([future], timeout=0.2).done:
                self.step(*latest[-1])
            return future.result()

        with ThreadPoolExecutor(1) as pool:
            future = pool.submit(work, replace(self, progress=lambda *step: latest.append(step), check=check))
            try:
                yield result
            finally:
                left.set()
