from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from dashboard.access import throttle
from dashboard.access.models import Attempt, AuditEntry
from dashboard.jobs import registry
from dashboard.server.connection import Connection


@registry.periodic(3600)
def prune(connection: Connection) -> None:
    now = timezone.now()
    SessionStore.clear_expired()
    Attempt.objects.filter(at__lt=now - throttle.WINDOW).delete()
    AuditEntry.objects.filter(at__lt=now - timedelta(days=settings.AUDIT_DAYS)).delete()
