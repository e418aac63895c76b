"""What the banks add to other screens, and how they learn of other apps' writes."""

from typing import Any

from django.dispatch import receiver

from dashboard import hooks
from dashboard.banks import attention
from dashboard.mirror import bank_list, signals
from dashboard.server.connection import Connection

hooks.attention.register(attention.stored)


@receiver(signals.bank_changed)
def _bank_changed(connection: Connection, bank: str, **_: Any) -> None:
    bank_list.changed(connection, bank)
