from typing import Any

from django.dispatch import receiver

from dashboard.mirror import signals
from dashboard.server.connection import Connection
from explorer.models import Placement


@receiver(signals.bank_deleted)
def _bank_deleted(connection: Connection, bank: str, **_: Any) -> None:
    Placement.objects.on(connection, bank).delete()
