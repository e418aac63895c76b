"""Starting and cancelling jobs."""

import logging
from collections.abc import Callable
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from dashboard.jobs import processes, registry
from dashboard.jobs.models import Job
from dashboard.jobs.running import Run, abandon
from dashboard.problems import Problem
from dashboard.server.connection import Connection

logger = logging.getLogger(__name__)


class AlreadyRunning(Problem):
    status = 409

    def __init__(self, job: Job) -> None:
        super().__init__(f"“{job.title or job.kind}” is already {job.status}. Wait for it to end, or cancel it.")
        self.job = job


def submit(kind: str, connection: Connection, args: dict[str, Any] | None = None, **fields: Any) -> Job:
    """Queue a job. `fields` are any of Job's bank, title, user, lock and next_url."""
    job = _create(kind, connection, args, **fields)
    transaction.on_commit(lambda: send(job))
    return job


def run_now(
    kind: str,
    connection: Connection,
    args: dict[str, Any] | None = None,
    *,
    on_step: Callable[[str], None] | None = None,
    **fields: Any,
) -> Job:
    """Run a job in this thread, as the commands do, and return its finished row. The dashboard can watch it."""
    now = timezone.now()
    claim = {"status": Job.Status.RUNNING, "attempt": 1, "worker": processes.own_name(), "started_at": now}
    job = _create(kind, connection, args, heartbeat_at=now, **claim, **fields)
    Run(job, connection, on_step).execute()
    job.refresh_from_db()
    return job


def cancel(job: Job) -> None:
    """A queued job ends at once; a running one at its next check."""
    row = Job.objects.filter(pk=job.pk)
    row.filter(status=Job.Status.QUEUED).update(status=Job.Status.CANCELLED, finished_at=timezone.now())
    row.filter(status=Job.Status.RUNNING).update(cancel_requested=True)


def send(job: Job) -> None:
    """Hand the id to Celery. If the broker is down the row stays queued, and the scheduler sends it again."""
    from kombu.exceptions import OperationalError

    from dashboard.celery import app

    Job.objects.filter(pk=job.pk, status=Job.Status.QUEUED).update(heartbeat_at=timezone.now())
    try:
        app.send_task("dashboard.job", [job.pk], queue=registry.job_types[job.kind].queue, retry=False)
    except OperationalError as error:
        Job.objects.filter(pk=job.pk, status=Job.Status.QUEUED).update(heartbeat_at=None)
        logger.warning("Job %s waits for the broker in CELERY_BROKER_URL: %s", job.pk, error)


def _create(kind: str, connection: Connection, args: dict[str, Any] | None, **fields: Any) -> Job:
    if kind not in registry.job_types:
        raise LookupError(f"No job of the kind {kind!r} is registered.")
    conflicts = Job.objects.on(connection).filter(kind=kind, lock=fields.get("lock", ""), status__in=Job.ACTIVE)
    if fields.get("lock"):
        for conflict in conflicts.filter(status=Job.Status.RUNNING):
            if processes.is_gone(conflict.worker):
                abandon(conflict)
        if "worker" in fields:
            # A command may have no worker beside it to run what a killed one left queued, so it takes that over.
            conflicts.filter(status=Job.Status.QUEUED, attempt__gt=0).update(
                status=Job.Status.INTERRUPTED, finished_at=timezone.now()
            )
    try:
        with transaction.atomic():
            return Job.objects.create(kind=kind, server=connection.key, args=args or {}, **fields)
    except IntegrityError:
        if (holder := conflicts.first()) is None:
            raise
        raise AlreadyRunning(holder) from None
