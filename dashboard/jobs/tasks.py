from datetime import timedelta

from django.utils import timezone

from dashboard.jobs import registry
from dashboard.jobs.models import Job, Lease
from dashboard.server.connection import Connection


@registry.periodic(3600)
def prune(connection: Connection) -> None:
    now = timezone.now()
    Lease.objects.filter(until__lt=now - timedelta(days=1)).delete()
    for name, kind in registry.job_types.items():
        if kind.keep_days is not None:
            Job.objects.filter(kind=name, finished_at__lt=now - timedelta(days=kind.keep_days)).delete()
