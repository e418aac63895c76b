"""Keeps the ledger in our database, since hook files are overwritten and a reboot erases the logs."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.db import transaction

from dashboard.repos.models import DailyCount, HookEvent, Scan
from dashboard.repos.records.events import Event, Ledger

KEEP_SIGHTINGS = timedelta(days=180)


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:32]


@contextmanager
def ledger_of(watch: Scan, now: datetime) -> Iterator[Ledger]:
    """What is added to the ledger is saved together with how far the logs were read, or not at all."""
    ledger = Ledger(now)
    sightings, tallies = HookEvent.objects.filter(watch=watch), DailyCount.objects.filter(watch=watch)
    ledger.positions = Scan.objects.values_list("positions", flat=True).get(pk=watch.pk)
    for at, fields in sightings.filter(at__gte=now - KEEP_SIGHTINGS).values_list("at", "event"):
        event = Event(at, **fields)
        ledger.latest[event.key] = event
    for day, bank, folder, column, number in tallies.filter(day__gte=ledger.first_day).values_list(
        "day", "bank", "folder", "column", "number"
    ):
        ledger.days[day, bank, folder, column] = number
    known, counted = dict(ledger.latest), dict(ledger.days)

    yield ledger

    new_sightings = [
        HookEvent(watch=watch, key=digest(key), at=event.at, event=_fields(event))
        for key, event in ledger.latest.items()
        if known.get(key) != event and event.at >= now - KEEP_SIGHTINGS
    ]
    new_tallies = [
        DailyCount(watch=watch, key=digest(key), day=key[0], bank=key[1], folder=key[2], column=key[3], number=number)
        for key, number in ledger.days.items()
        if counted.get(key) != number
    ]
    unique = ["watch", "key"]
    with transaction.atomic():
        HookEvent.objects.bulk_create(new_sightings, 500, False, True, ["at", "event"], unique)
        DailyCount.objects.bulk_create(new_tallies, 500, False, True, ["number"], unique)
        sightings.filter(at__lt=now - KEEP_SIGHTINGS).delete()
        tallies.filter(day__lt=ledger.first_day).delete()
        Scan.objects.filter(pk=watch.pk).update(positions=ledger.positions)


def _fields(event: Event) -> dict[str, object]:
    defaults = Event._field_defaults
    return {name: value for name, value in event._asdict().items() if name != "at" and value != defaults.get(name, ...)}
