"""Pausing a page's automatic refreshes, slowing them to a schedule, and undoing either.

The coding-agents plugin puts its own timing back on its pages in every session, but leaves the least interval between
two refreshes alone. So an override sets both.
"""

import contextlib
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from dashboard.banks.models import RefreshOverride
from dashboard.banks.operations import labels
from dashboard.banks.spend import attribution
from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import Model, Node
from dashboard.mirror.models import BankState
from dashboard.server.connection import Connection

DAILY = "0 3 * * *"
INTERVAL = "min_refresh_interval_seconds"
#: It counts from the end of a refresh, so a whole day would put each one later than the last.
NEARLY_A_DAY = 23 * 3600
NEVER = 50 * 365 * 24 * 3600
Timing = dict[str, Any]
Trigger = Mapping[str, Any]


def timing(trigger: Trigger) -> Timing:
    """The parts of a trigger that start a refresh. Empty for a model that refreshes only when asked."""
    keys = ("refresh_after_consolidation", "refresh_cron", "full_refresh_cron")
    return {key: trigger[key] for key in keys if trigger.get(key)}


def is_automatic(trigger: Trigger) -> bool:
    return bool(timing(trigger)) and _seconds(trigger) < NEVER


def is_eager(trigger: Trigger) -> bool:
    """Whether slowing it would change anything."""
    return bool(timing(trigger)) and trigger.get("refresh_cron") != DAILY and _seconds(trigger) < NEARLY_A_DAY


def describe(trigger: Trigger) -> str:
    cron = trigger.get("refresh_cron") or trigger.get("full_refresh_cron")
    if not is_automatic(trigger):
        return "Only when asked"
    if trigger.get("refresh_cron") == DAILY:
        return "Daily at 03:00 UTC"
    if _seconds(trigger) == NEARLY_A_DAY:
        return "About once a day"
    return "On new memories" if trigger.get("refresh_after_consolidation") else f"On the schedule {cron}"


def newest(state: BankState) -> dict[str, RefreshOverride]:
    """Each model's latest override."""
    return {override.model_id: override for override in RefreshOverride.objects.filter(state=state).order_by("pk")}


def in_force(override: RefreshOverride, trigger: Trigger) -> bool:
    """A timing that someone else sets ends a person's override. One from the plugin does not."""
    maybe_from_plugin = trigger.get("tags_match") == "all"
    insists = maybe_from_plugin or override.reason == RefreshOverride.Reason.BUDGET
    return timing(trigger) == timing(override.after) or (insists and _has_its_interval(override, trigger))


def apply(client: Client, state: BankState, model: Model, reason: str) -> None:
    """Pauses or slows the model. The earlier timing is stored first, so a crash in between loses nothing."""
    overrides = RefreshOverride.objects.filter(state=state, model_id=model.id)
    with transaction.atomic():
        # A budget goes on top of the user's own override, which is back in force the next day.
        replaced = overrides.filter(reason=reason) if reason == RefreshOverride.Reason.BUDGET else overrides
        before = _original(replaced, model.trigger)
        after: Timing = {INTERVAL: NEVER}
        if reason == RefreshOverride.Reason.SLOWED:
            own = _seconds(before) if _seconds(before) < NEVER else 0
            after = {"refresh_cron": DAILY, INTERVAL: max(own, NEARLY_A_DAY)}
        replaced.delete()
        RefreshOverride.objects.create(state=state, model_id=model.id, reason=reason, before=before, after=after)
    attribution.store_names(state, [model])
    _set(client, state.bank, model, after)


def undo(client: Client, state: BankState, model_id: str, *, budget_only: bool = False) -> bool:
    """Puts the timing back, unless someone else has set one since. Returns whether an override was in force."""
    overrides = RefreshOverride.objects.filter(state=state, model_id=model_id)
    overrides = overrides.filter(reason=RefreshOverride.Reason.BUDGET) if budget_only else overrides
    try:
        model = client.models.get(state.bank, model_id)
        restored = any(in_force(override, model.trigger) for override in overrides)
        _set(client, state.bank, model, _original(overrides, model.trigger))
    except errors.NotFound:
        # It may be back, still paused, after a save or from the trash. It then shows as paused, with its Undo.
        overrides.filter(reason=RefreshOverride.Reason.BUDGET).update(reason=RefreshOverride.Reason.PAUSED)
        return False
    overrides.delete()
    return restored


def release(connection: Connection, bank: str, model_id: str) -> None:
    """For a model whose timing a person chooses anew: takes our interval off, which would hold that timing back."""
    model = connection.client.models.get(bank, model_id)
    overrides = RefreshOverride.objects.filter(state__in=BankState.objects.on(connection, bank), model_id=model_id)
    original = _original(overrides, model.trigger)
    # A pause that we have no record of came with a copy of the page.
    interval = {} if _seconds(original) == NEVER else _interval(original)
    if interval != _interval(model.trigger):
        _set(connection.client, bank, model, timing(model.trigger) | interval)


def release_ended(connection: Connection, state: BankState, pages: Iterable[Node]) -> bool:
    """Does the same where the timing was chosen in another client. Returns whether there was such a model."""
    overrides = newest(state)
    triggers = {node.model_id: node.trigger for node in pages}
    if overrides.keys() - triggers.keys():
        triggers |= {m.id: m.trigger for m in connection.client.models.list(state.bank, content=True, pages=False)}

    def has_ended(override: RefreshOverride, trigger: Trigger) -> bool:
        return _has_its_interval(override, trigger) and not in_force(override, trigger)

    ended = [each for model_id, each in overrides.items() if has_ended(each, triggers.get(model_id, {}))]
    for override in ended:
        with contextlib.suppress(errors.NotFound):
            # Our copy of the tree may be older than the override.
            if has_ended(override, connection.client.models.get(state.bank, override.model_id).trigger):
                release(connection, state.bank, override.model_id)
    return bool(ended)


def _interval(trigger: Trigger) -> Timing:
    return {} if trigger.get(INTERVAL) is None else {INTERVAL: trigger[INTERVAL]}


def _seconds(trigger: Trigger) -> int:
    return int(trigger.get(INTERVAL) or 0)


def _has_its_interval(override: RefreshOverride, trigger: Trigger) -> bool:
    """The overrides of an earlier release set none."""
    return INTERVAL in override.after and override.after[INTERVAL] == trigger.get(INTERVAL)


def _original(overrides: Iterable[RefreshOverride], trigger: Trigger) -> Timing:
    """The timing and interval without the overrides, undone newest first. What someone else has set stays."""
    when, interval = timing(trigger), _interval(trigger)
    for override in sorted(overrides, key=lambda override: -override.pk):
        if when == timing(override.after):
            when = timing(override.before)
        if _has_its_interval(override, interval):
            interval = _interval(override.before)
    return when | interval


def _set(client: Client, bank: str, model: Model, wanted: Timing) -> None:
    if (now := timing(model.trigger) | _interval(model.trigger)) != wanted:
        cleared = {key: False if key == "refresh_after_consolidation" else None for key in now}
        if timing(client.models.update(bank, model.id, trigger=cleared | wanted).trigger) != timing(wanted):
            raise errors.WriteNotConfirmed(f"Hindsight reported success, but “{model.name}” still refreshes as it did.")
    if _seconds(wanted) < NEVER:
        # A refresh that waits out a longer interval is not woken, and every new one would be folded into it.
        latest = timezone.now() + timedelta(seconds=_seconds(wanted)) + labels.HELD_BACK
        cancel_refreshes(client, bank, {model.id}, due_after=latest)


def cancel_refreshes(
    client: Client, bank: str, model_ids: Collection[str], *, due_after: datetime | None = None
) -> None:
    """A refresh that is queued, or between two of its retries, would go on spending."""
    for status in ("pending",) if due_after else ("processing", "pending"):
        for operation in list(client.operations.all(bank, status=status, kind=labels.REFRESH)):
            if due_after and (operation.next_retry_at or due_after) <= due_after:
                continue
            with contextlib.suppress(errors.Conflict, errors.NotFound):
                if (operation.model_id or client.operations.get(bank, operation.id).model_id) in model_ids:
                    client.operations.cancel(bank, operation.id)
