"""Explorations whose pages can be read, and that wait for the embedded server in order to publish them.

Such a job goes back into the queue. There it takes no worker from the next repo, and outlives a restart and a failed
install. Once the server is up it runs again from the start, on the survey's cache.
"""

from django.db.models import QuerySet
from django.utils import timezone

from dashboard.jobs import queue, running
from dashboard.jobs.models import Job
from dashboard.server.connection import Connection, ServerStarting
from dashboard.server.embedded import Status
from explorer.models import Exploration
from explorer.runs import starting


def server_status(connection: Connection) -> Status | None:
    """None unless this is the embedded server and it is not up."""
    try:
        _ = connection.client
    except ServerStarting as starting_up:
        return starting_up.progress
    return None


def step_aside(run: running.Run) -> None:
    """Ends this attempt and queues the job again, if the server is not up. Only call it before any money is spent."""
    if run.args.get(starting.FOREGROUND) or not server_status(run.connection):
        return
    ours = Job.objects.filter(pk=run.job.pk, status=Job.Status.RUNNING, attempt=run.job.attempt)
    queued = {"status": Job.Status.QUEUED, "step": Exploration.WAITING, "done": 0, "total": 0}
    if not ours.filter(cancel_requested=False).update(heartbeat_at=timezone.now(), **queued):
        raise running.Cancelled
    raise running.Interrupted


def runs(connection: Connection) -> QuerySet[Exploration]:
    waiting = Exploration.objects.on(connection).filter(job__status__in=Job.ACTIVE, job__step=Exploration.WAITING)
    return waiting.select_related("job").defer(*Exploration.BULKY).order_by("pk")


def resume(connection: Connection) -> None:
    queued = runs(connection).filter(job__status=Job.Status.QUEUED)
    if connection.is_embedded and queued and not server_status(connection):
        for run in queued:
            queue.send(run.job)
