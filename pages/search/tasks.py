from contextlib import suppress
from typing import Any

from django.conf import settings

from dashboard.jobs import registry
from dashboard.jobs.running import Run
from dashboard.server.connection import Connection
from pages.search import rounds
from pages.search.console import reflecting
from pages.search.models import pulse


@registry.every(rounds.EVERY_SECONDS)
def sync(connection: Connection) -> None:
    try:
        with suppress(InterruptedError):
            rounds.run(connection)
    finally:
        # A separate worker answers no searches; each web process then catches up when it is asked.
        if settings.CELERY_BROKER_URL == "memory://":
            from pages.search.indexing import index_of

            index_of(connection).store.unmap()
            index_of(connection).current(pulse(connection.key), seconds=0)


@registry.kind(reflecting.KIND)
def reflect(run: Run) -> dict[str, Any]:
    return reflecting.reflect(run)
