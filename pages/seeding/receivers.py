from typing import Any

from django.dispatch import receiver

from dashboard.mirror import signals
from dashboard.server.connection import Connection
from pages.seeding.models import OwedBuild


@receiver(signals.bank_deleted)
def _bank_deleted(connection: Connection, bank: str, **_: Any) -> None:
    OwedBuild.objects.filter(server=connection.key, bank=bank).delete()
