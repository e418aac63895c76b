"""Keeps the event history in our database, since hook files are overwritten and a reboot erases the logs."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction

from dashboard.repos.models import DailyCount, HookEvent, Scan
from dashboard.repos.records.events import Event, EventHistory

EVENT_RETENTION = timedelta(days=180)


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


@contextmanager
def stored_history(stored_scan: Scan, now: datetime) -> Iterator[EventHistory]:
    """What is added to the history is saved together with how far the logs were read, or not at all."""
    history = EventHistory(now)
    events, counts = HookEvent.objects.filter(scan=stored_scan), DailyCount.objects.filter(scan=stored_scan)
    history.positions = Scan.objects.values_list("positions", flat=True).get(pk=stored_scan.pk)
    for at, fields in events.filter(at__gte=now - EVENT_RETENTION).values_list("at", "event"):
        event = Event(at, **fields)
        history.latest[event.key] = event
    for day, bank, folder, column, number in counts.filter(day__gte=history.first_day).values_list(
        "day", "bank", "folder", "column", "number"
    ):
        history.days[day, bank, folder, column] = number
    known, counted = dict(history.latest), dict(history.days)

    yield history

    new_events = [
        HookEvent(scan=stored_scan, key=digest(key), at=event.at, event=_fields(event))
        for key, event in history.latest.items()
        if known.get(key) != event and event.at >= now - EVENT_RETENTION
    ]
    new_counts = [
        DailyCount(
            scan=stored_scan, key=digest(key), day=key[0], bank=key[1], folder=key[2], column=key[3], number=number
        )
        for key, number in history.days.items()
        if counted.get(key) != number
    ]
    upsert: dict[str, Any] = {"batch_size": 500, "update_conflicts": True, "unique_fields": ["scan", "key"]}
    with transaction.atomic():
        HookEvent.objects.bulk_create(new_events, update_fields=["at", "event"], **upsert)
        DailyCount.objects.bulk_create(new_counts, update_fields=["number"], **upsert)
        events.filter(at__lt=now - EVENT_RETENTION).delete()
        counts.filter(day__lt=history.first_day).delete()
        Scan.objects.filter(pk=stored_scan.pk).update(positions=history.positions)


def _fields(event: Event) -> dict[str, object]:
    defaults = Event._field_defaults
    return {name: value for name, value in event._asdict().items() if name != "at" and value != defaults.get(name, ...)}
