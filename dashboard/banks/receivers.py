from typing import Any

from django.dispatch import receiver

from dashboard.banks import polling
from dashboard.banks.models import BackupLimits, Budget, FailedFacts, ModelSources, OperationRecord, RefreshOverride
from dashboard.mirror import signals
from dashboard.mirror.models import BankState
from dashboard.server.connection import Connection


@receiver(signals.deleting_bank)
def _deleting_bank(connection: Connection, bank: str, **_: Any) -> None:
    polling.read_last_calls(connection, bank)


@receiver(signals.bank_deleted)
def _bank_deleted(connection: Connection, bank: str, **_: Any) -> None:
    """Its spend stays, since the money was still spent."""
    for model in (OperationRecord, ModelSources, RefreshOverride, Budget, BackupLimits, FailedFacts):
        model.objects.filter(state__in=BankState.objects.on(connection, bank)).delete()
