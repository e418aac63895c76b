"""Keeps the event history in our database, since hook files are overwritten and a reboot erases the logs."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, cast

from django.db import transaction

from dashboard.repos.models import DailyCount, HookEvent, Scan, SeenSession, SignalCount
from dashboard.repos.records.activity import ActivityHistory, Origin, Session, Signal, Tally
from dashboard.repos.records.events import Event, EventHistory

EVENT_RETENTION = timedelta(days=180)
_UPSERT: dict[str, Any] = {"batch_size": 500, "update_conflicts": True, "unique_fields": ["scan", "key"]}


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
    before = _load_activity(stored_scan, history.activity)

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
    with transaction.atomic():
        HookEvent.objects.bulk_create(new_events, update_fields=["at", "event"], **_UPSERT)
        DailyCount.objects.bulk_create(new_counts, update_fields=["number"], **_UPSERT)
        events.filter(at__lt=now - EVENT_RETENTION).delete()
        counts.filter(day__lt=history.first_day).delete()
        _save_activity(stored_scan, before, history.activity)
        Scan.objects.filter(pk=stored_scan.pk).update(positions=history.positions)


def _load_activity(stored_scan: Scan, activity: ActivityHistory) -> ActivityHistory:
    """Fills `activity`, and returns a copy by which to tell what a scan has changed."""
    before = ActivityHistory(activity.first_day)
    sessions, counts = SeenSession.objects.filter(scan=stored_scan), SignalCount.objects.filter(scan=stored_scan)
    for plugin, agent, name, fields in sessions.order_by("pk").values_list("plugin", "agent", "name", "session"):
        session = Session(**fields | {"turns": {number: tuple(turn) for number, turn in fields["turns"].items()}})
        before.sessions[plugin, agent, name] = session
        activity.sessions[plugin, agent, name] = replace(session, turns=dict(session.turns))
    for origin, signal, at, days in counts.values_list("origin", "signal", "at", "days"):
        key = Origin(*origin), cast(Signal, signal)
        before.tallies[key], activity.tallies[key] = Tally(at, days), Tally(at, dict(days))
    return before


def _save_activity(stored_scan: Scan, before: ActivityHistory, activity: ActivityHistory) -> None:
    sessions = [
        SeenSession(scan=stored_scan, key=digest(key), plugin=key[0], agent=key[1], name=key[2], session=vars(session))
        for key, session in activity.sessions.items()
        if before.sessions.get(key) != session
    ]
    counts = [
        SignalCount(scan=stored_scan, key=digest(key), origin=key[0], signal=key[1], at=tally.at, days=tally.days)
        for key, tally in activity.tallies.items()
        if before.tallies.get(key) != tally
    ]
    SeenSession.objects.bulk_create(sessions, update_fields=["session"], **_UPSERT)
    SignalCount.objects.bulk_create(counts, update_fields=["at", "days"], **_UPSERT)
    for model, dropped in (
        (SeenSession, [*map(digest, before.sessions.keys() - activity.sessions.keys())]),
        (SignalCount, [*map(digest, before.tallies.keys() - activity.tallies.keys())]),
    ):
        model.objects.filter(scan=stored_scan, key__in=dropped).delete()


def _fields(event: Event) -> dict[str, object]:
    defaults = Event._field_defaults
    return {name: value for name, value in event._asdict().items() if name != "at" and value != defaults.get(name, ...)}
