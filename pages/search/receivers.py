from typing import Any

from django.dispatch import receiver

from dashboard.jobs.models import Job
from dashboard.mirror import signals
from dashboard.server.connection import Connection
from pages.console import reflect_job


@receiver(signals.bank_deleted)
def _bank_deleted(connection: Connection, bank: str, **_: Any) -> None:
    Job.objects.on(connection, bank).filter(kind=reflect_job.KIND).exclude(status__in=Job.ACTIVE).delete()
