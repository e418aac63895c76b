"""Celery workers and their scheduler as threads of the web process, for one machine without a broker."""

import logging
import threading
import time

from django import db
from django.conf import settings

from dashboard.jobs import processes, running, scheduler
from dashboard.jobs.models import Job

logger = logging.getLogger(__name__)

QUEUES = ("short", "explore")
SHORT_THREADS = 6
GRACE_SECONDS = 5


def start() -> None:
    if settings.CELERY_BROKER_URL == "memory://":
        threading.Thread(target=_schedule, name="scheduler", daemon=True).start()


def stop() -> None:
    """Ask this process's jobs to stop, and give them a moment to end their own child processes."""
    running.stopping.set()
    ours = Job.objects.filter(status=Job.Status.RUNNING, worker=processes.own_name())
    deadline = time.monotonic() + GRACE_SECONDS
    while ours.exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    for job in ours:
        running.abandon(job)


def consume(queue: str) -> threading.Thread:
    """Start a Celery worker for one queue, in a thread of this process."""
    from dashboard import celery

    worker = celery.create().WorkController(
        hostname=queue,
        queues=[queue],
        concurrency={"short": SHORT_THREADS, "explore": settings.EXPLORE_WORKERS}[queue],
        pool_cls="threads",
        # With a limit, the memory broker delivers the next message only at its 2 s drain time-out. Without one, a
        # worker on a real broker would hoard what the others could be doing.
        prefetch_multiplier=0 if settings.CELERY_BROKER_URL == "memory://" else 1,
        # Celery has one event loop a process, which two workers cannot share.
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    thread = threading.Thread(target=worker.start, name=f"{queue} worker", daemon=True)
    thread.start()
    return thread


def _schedule() -> None:
    from dashboard import celery

    for queue in QUEUES:
        consume(queue)
    while not running.stopping.is_set():
        try:
            celery.tick()
        except Exception:
            logger.exception("The scheduler's round failed")
            db.connection.close()
        running.stopping.wait(scheduler.TICK_SECONDS)
