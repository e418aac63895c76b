"""Pausing a page's automatic refreshes, slowing them to a schedule, and undoing either."""

import contextlib
from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction

from dashboard.banks.models import RefreshOverride
from dashboard.banks.operations import labels
from dashboard.banks.spend import attribution
from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import Model
from dashboard.mirror.models import BankState

DAILY = "0 3 * * *"
Timing = dict[str, Any]


def timing(trigger: Mapping[str, Any]) -> Timing:
    """The parts of a trigger that start a refresh. Empty for a model that refreshes only when asked."""
    keys = ("refresh_after_consolidation", "refresh_cron", "full_refresh_cron")
    return {key: trigger[key] for key in keys if trigger.get(key)}


def describe(when: Timing) -> str:
    if when.get("refresh_after_consolidation"):
        return "On new memories"
    cron = when.get("refresh_cron") or when.get("full_refresh_cron")
    return "Daily at 03:00 UTC" if cron == DAILY else f"On the schedule {cron}" if cron else "Only when asked"


def apply(client: Client, state: BankState, model: Model, reason: str) -> None:
    """Pauses or slows the model. The earlier timing is stored first, so a crash in between loses nothing."""
    now = timing(model.trigger)
    after = {"refresh_cron": DAILY} if reason == RefreshOverride.Reason.SLOWED else {}
    overrides = RefreshOverride.objects.filter(state=state, model_id=model.id)
    with transaction.atomic():
        # A budget goes on top of the user's own override, which is back in force the next day.
        replaced = overrides.filter(reason=reason) if reason == RefreshOverride.Reason.BUDGET else overrides
        before = _original(list(replaced), now)
        replaced.delete()
        RefreshOverride.objects.create(state=state, model_id=model.id, reason=reason, before=before, after=after)
    attribution.store_names(state, [model])
    _set(client, state.bank, model, after)


def undo(client: Client, state: BankState, model_id: str, *, budget_only: bool = False) -> bool:
    """Puts the timing back. Returns False, and changes nothing, where someone else has set it since."""
    overrides = RefreshOverride.objects.filter(state=state, model_id=model_id)
    overrides = overrides.filter(reason=RefreshOverride.Reason.BUDGET) if budget_only else overrides
    try:
        model = client.models.get(state.bank, model_id)
        now = timing(model.trigger)
        if restored := any(override.after == now for override in overrides):
            _set(client, state.bank, model, _original(list(overrides), now))
    except errors.NotFound:
        # It may be back, still paused, after a save or from the trash. It then shows as paused, with its Undo.
        overrides.filter(reason=RefreshOverride.Reason.BUDGET).update(reason=RefreshOverride.Reason.PAUSED)
        return False
    overrides.delete()
    return restored


def _original(overrides: list[RefreshOverride], now: Timing) -> Timing:
    """The timing without the overrides that are still in force, undone newest first."""
    for override in sorted(overrides, key=lambda override: -override.pk):
        if override.after == now:
            now = override.before
    return now


def _set(client: Client, bank: str, model: Model, wanted: Timing) -> None:
    cleared = {key: False if key == "refresh_after_consolidation" else None for key in timing(model.trigger)}
    if timing(client.models.update(bank, model.id, trigger=cleared | wanted).trigger) != wanted:
        raise errors.WriteNotConfirmed(f"Hindsight reported success, but “{model.name}” still refreshes as it did.")


def cancel_refreshes(client: Client, bank: str, model_ids: Collection[str]) -> None:
    """A refresh that is queued, or between two of its retries, would go on spending."""
    for status in ("processing", "pending"):
        for operation in list(client.operations.all(bank, status=status, kind=labels.REFRESH)):
            with contextlib.suppress(errors.Conflict, errors.NotFound):
                if (operation.model_id or client.operations.get(bank, operation.id).model_id) in model_ids:
                    client.operations.cancel(bank, operation.id)
