"""Running one job: claim the row, keep its heartbeat, record how it ended.

A claim is one atomic update, so a job that is delivered twice still runs once.
"""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from django import db
from django.db.models import F, QuerySet
from django.utils import timezone

from dashboard.hindsight.errors import ServerFault
from dashboard.jobs import processes, registry
from dashboard.jobs.models import Job
from dashboard.problems import explain
from dashboard.server.connection import Connection
from dashboard.text import printable

logger = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 2
PROGRESS_SECONDS = 0.25
MAX_ATTEMPTS = 5
INTERRUPTED = "The process that ran this job stopped before it was finished."

#: Set when the process is going down, so that jobs stop at their next check.
stopping = threading.Event()


class Stopped(BaseException):
    """Ends a job from `Run.check`. Like KeyboardInterrupt, it passes through `except Exception`."""


class Cancelled(Stopped):
    """The user asked for it."""


class Interrupted(Stopped):
    """The process is going down, or the job was given to another worker."""


class Run:
    """What a job's function works with."""

    def __init__(self, job: Job, connection: Connection, on_step: Callable[[str], None] | None = None) -> None:
        self.job = job
        self.args: dict[str, Any] = job.args
        self.connection = connection
        self._on_step = on_step
        self._lost = False
        self._reported = 0.0

    def step(self, text: str, done: int = 0, total: int = 0) -> None:
        """Show progress, and stop here if asked to. Cheap enough to call for every item of a loop."""
        is_new = text != self.job.step
        if is_new and self._on_step:
            self._on_step(text)
        if is_new or time.monotonic() - self._reported > PROGRESS_SECONDS:
            self._reported = time.monotonic()
            self.job.step, self.job.done, self.job.total = text, done, total
            self._row().update(step=printable(text), done=done, total=total)
            self._check_row()
        self.check()

    def save(self, **result: Any) -> None:
        """Add to the result now, so that it shows while the job runs and outlives a failure or a kill."""
        self.job.result.update(result)
        self._row().update(result=self.job.result)

    def check(self) -> None:
        """Raise Cancelled or Interrupted when the job should end. It needs no database, so any thread may call it."""
        if self.job.cancel_requested:
            raise Cancelled
        if self._lost or stopping.is_set():
            raise Interrupted

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, status=Job.Status.RUNNING, attempt=self.job.attempt)

    def _check_row(self) -> None:
        cancel = self._row().values_list("cancel_requested", flat=True).first()
        self._lost = cancel is None
        self.job.cancel_requested = bool(cancel)

    def _heartbeat(self, finished: threading.Event) -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            try:
                self._row().update(heartbeat_at=timezone.now())
                self._check_row()
            except db.Error as error:
                logger.warning("The heartbeat of job %s was not saved: %s", self.job.pk, error)
                db.connection.close()
        db.connection.close()

    def execute(self) -> None:
        job_type = registry.job_types[self.job.kind]
        finished = threading.Event()
        threading.Thread(target=self._heartbeat, args=[finished], name="heartbeat", daemon=True).start()
        try:
            self.check()
            self.job.result.update(job_type.function(self) or {})
            self._end(Job.Status.DONE)
        except Cancelled:
            self._end(Job.Status.CANCELLED)
        except Interrupted:
            abandon(self.job)
        except KeyboardInterrupt:
            self._end(Job.Status.CANCELLED)
            raise
        except Exception as error:
            if (message := explain(error)) is None:
                logger.exception("Job %s failed", self.job.pk)
                message = f"The dashboard hit a bug ({type(error).__name__}). Its log has the details."
            if isinstance(error, ServerFault) and error.detail:
                self.job.result["raw_error"] = printable(error.detail, multiline=True)
            self._end(Job.Status.FAILED, message)
        finally:
            finished.set()

    def _end(self, status: Job.Status, error: str = "") -> None:
        self._row().update(
            status=status, error=printable(error, multiline=True), result=self.job.result, finished_at=timezone.now()
        )


def claim(job_id: int) -> Job | None:
    now = timezone.now()
    claimed = Job.objects.filter(pk=job_id, status=Job.Status.QUEUED).update(
        status=Job.Status.RUNNING,
        attempt=F("attempt") + 1,
        worker=processes.own_name(),
        started_at=now,
        heartbeat_at=now,
    )
    return Job.objects.get(pk=job_id) if claimed else None


def abandon(job: Job) -> None:
    """Settle a running job that its worker will not finish. One that keeps killing its worker is given up."""
    row = Job.objects.filter(pk=job.pk, status=Job.Status.RUNNING, attempt=job.attempt)
    job_type = registry.job_types.get(job.kind)
    if job_type and job_type.repeatable and job.attempt < MAX_ATTEMPTS:
        row.update(status=Job.Status.QUEUED, heartbeat_at=None)
    else:
        row.update(status=Job.Status.INTERRUPTED, error=INTERRUPTED, finished_at=timezone.now())
