from typing import Any

from django.conf import settings

from dashboard.jobs import registry
from dashboard.jobs.running import Run
from dashboard.mirror import page_sync, poller
from dashboard.server.connection import Connection
from pages.console import reflect_job


@registry.periodic(poller.ROUND_SECONDS)
def update_index(connection: Connection) -> None:
    # A separate worker answers no searches; each web process then catches up when it is asked.
    if settings.CELERY_BROKER_URL == "memory://":
        from pages.search.index.indexing import index_of

        index_of(connection).store.unmap()
        index_of(connection).current(page_sync.status(connection), seconds=0)


@registry.job(reflect_job.KIND)
def reflect(run: Run) -> dict[str, Any]:
    return reflect_job.reflect(run)
