"""The kinds of job and the periodic chores. Each app registers its own in `tasks.py`, which is loaded at start."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from dashboard.server.connection import Connection

if TYPE_CHECKING:
    from dashboard.jobs.running import Run

Queue = Literal["short", "explore"]
JobFunction = Callable[["Run"], dict[str, Any] | None]
ChoreFunction = Callable[[Connection], object]


@dataclass(frozen=True)
class Kind:
    function: JobFunction
    queue: Queue
    repeatable: bool
    keep_days: int | None


@dataclass(frozen=True)
class Chore:
    function: ChoreFunction
    seconds: float


kinds: dict[str, Kind] = {}
chores: dict[str, Chore] = {}


def kind(
    name: str, *, queue: Queue = "short", repeatable: bool = False, keep_days: int | None = 30
) -> Callable[[JobFunction], JobFunction]:
    """Register a kind of job. Only a `repeatable` one, which must be idempotent and free, outlives a dead worker."""

    def register(function: JobFunction) -> JobFunction:
        kinds[name] = Kind(function, queue, repeatable, keep_days)
        return function

    return register


def every(seconds: float) -> Callable[[ChoreFunction], ChoreFunction]:
    """Run a function about this often against the current server, in one process at a time. It leaves no job row."""

    def register(function: ChoreFunction) -> ChoreFunction:
        chores[f"{function.__module__}.{function.__name__}"] = Chore(function, seconds)
        return function

    return register
