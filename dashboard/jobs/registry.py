"""The kinds of job and the periodic tasks. Each app registers its own in `tasks.py`, which is loaded at start."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from dashboard.server.connection import Connection

if TYPE_CHECKING:
    from dashboard.jobs.running import Run

Queue = Literal["short", "explore"]
JobFunction = Callable[["Run"], dict[str, Any] | None]
PeriodicFunction = Callable[[Connection], object]


@dataclass(frozen=True)
class JobType:
    function: JobFunction
    queue: Queue
    repeatable: bool
    keep_days: int | None


@dataclass(frozen=True)
class PeriodicTask:
    function: PeriodicFunction
    seconds: float


job_types: dict[str, JobType] = {}
periodic_tasks: dict[str, PeriodicTask] = {}


def job(
    name: str, *, queue: Queue = "short", repeatable: bool = False, keep_days: int | None = 30
) -> Callable[[JobFunction], JobFunction]:
    """Register a kind of job. Only a `repeatable` one, which must be idempotent and free, outlives a dead worker."""

    def register(function: JobFunction) -> JobFunction:
        job_types[name] = JobType(function, queue, repeatable, keep_days)
        return function

    return register


def periodic(seconds: float) -> Callable[[PeriodicFunction], PeriodicFunction]:
    """Run a function about this often against the current server, in one process at a time. It leaves no job row."""

    def register(function: PeriodicFunction) -> PeriodicFunction:
        periodic_tasks[f"{function.__module__}.{function.__name__}"] = PeriodicTask(function, seconds)
        return function

    return register
