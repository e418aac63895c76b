from contextlib import suppress
from typing import Any

from django.conf import settings

from dashboard.jobs import registry
from dashboard.jobs.running import Run
from dashboard.mirror import poller
from dashboard.server.connection import Connection
from pages.console import reflect_job
from pages.search.models import pulse


@registry.every(poller.EVERY_SECONDS)
def sync(connection: Connection) -> None:
    try:
        with suppress(InterruptedError):
            poller.run(connection)
    finally:
        # A separate worker answers no searches; each web process then catches up when it is asked.
        if settings.CELERY_BROKER_URL == "memory://":
            from pages.search.index.indexing import index_of

            index_of(connection).store.unmap()
            index_of(connection).current(pulse(connection.key), seconds=0)


@registry.kind(reflect_job.KIND)
def reflect(run: Run) -> dict[str, Any]:
    return reflect_job.reflect(run)
