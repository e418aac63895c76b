"""What a worker does with a message, and the tick that keeps the rows and the broker in step."""

import logging
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from dashboard.jobs import leases, processes, queue, registry, running
from dashboard.jobs.models import Job
from dashboard.problems import explain
from dashboard.server import connection

logger = logging.getLogger(__name__)

TICK_SECONDS = 2
SILENT_FOR = timedelta(seconds=60)
RESEND_AFTER = timedelta(seconds=30)
#: How long a periodic task stays locked after its process died on another machine, or in a restarted container.
PERIODIC_LOCK_SECONDS = 45

_while_starting: set[registry.PeriodicFunction] = set()


def even_while_starting(function: registry.PeriodicFunction) -> registry.PeriodicFunction:
    """Mark a periodic task that does not wait until the embedded server is installed and started."""
    _while_starting.add(function)
    return function


def run_job(job_id: int) -> None:
    """A job for a server that this process does not know stays queued for a process that does."""
    server = connection.known().get(Job.objects.filter(pk=job_id).values_list("server", flat=True).first() or "")
    if server and not running.stopping.is_set() and (job := running.claim(job_id)):
        running.Run(job, server).execute()


def run_periodic(name: str) -> None:
    server = connection.current()
    with leases.hold(f"periodic {name} {server.key}", PERIODIC_LOCK_SECONDS, renew=True) as held:
        if not held:
            return
        try:
            registry.periodic_tasks[name].function(server)
        except Exception as error:
            if (message := explain(error)) is None:
                raise
            # The screens say that the server is down; the next round tries again.
            logger.info("%s: %s", name, message)


def recover(*, starting: bool = False) -> None:
    """Settle the jobs of dead workers and send again what the broker may have lost."""
    now = timezone.now()
    for job in Job.objects.filter(status=Job.Status.RUNNING).defer("args", "result"):
        reused_name = starting and job.worker == processes.own_name()
        if reused_name or processes.is_gone(job.worker) or (job.heartbeat_at or now) < now - SILENT_FOR:
            running.abandon(job)
    waiting = Job.objects.filter(status=Job.Status.QUEUED, server__in=connection.known(), kind__in=registry.job_types)
    if not starting:
        waiting = waiting.filter(Q(heartbeat_at=None) | Q(heartbeat_at__lt=now - RESEND_AFTER))
    for job in waiting.order_by("pk").defer("args", "result"):
        queue.send(job)


def due_periodic_tasks() -> Iterator[str]:
    server = connection.current()
    starting = server.is_embedded and connection.embedded().status().phase in {"installing", "starting"}
    for name, task in registry.periodic_tasks.items():
        if starting and task.function not in _while_starting:
            continue
        if leases.is_due(f"due {name} {server.key}", task.seconds):
            yield name
