"""A round: ask every source what fails, and put what has changed in the outbox, in one transaction."""

import hashlib
import logging
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db import transaction
from django.forms import model_to_dict
from django.urls import reverse
from django.utils import timezone

from dashboard import hooks
from dashboard.alerts import outage
from dashboard.alerts.models import Incident, Notice, Seen, Target, Watch
from dashboard.server.connection import Connection
from dashboard.text import printable

logger = logging.getLogger(__name__)

#: After an outage, the time for the other sources to catch up with the server.
SETTLE = timedelta(seconds=30)
MAX_SUBJECT, MAX_TEXT = 150, 600
SERVER = "server"

#: The sources that raised in the last round, so that the log has each once.
_broken: set[str] = set()


@dataclass
class _Found:
    #: By the digest of its key, each failure with its source.
    failures: dict[str, tuple[str, hooks.Failure]] = field(default_factory=dict)
    #: The sources that raised or were not asked. Nothing of theirs has recovered.
    silent: set[str] = field(default_factory=set)

    def add(self, source: str, failure: hooks.Failure) -> None:
        key = hashlib.sha256(ascii(failure.key).encode()).hexdigest()
        if key not in self.failures or self.failures[key][1].in_doubt:
            self.failures[key] = source, failure

    def seen(self, incident: Incident) -> Seen:
        if incident.key in self.failures:
            return "in doubt" if self.failures[incident.key][1].in_doubt else "failing"
        return "in doubt" if incident.source in self.silent else "well"


def check(connection: Connection) -> None:
    now = timezone.now()
    watch, _ = Watch.objects.get_or_create(server=connection.key)
    down = outage.find(connection, now)
    found = _collect(connection, ask=not down and not (watch.down_at and now - watch.down_at < SETTLE))
    if down:
        found.add(SERVER, down)
    with transaction.atomic():
        watch = Watch.objects.select_for_update().get(pk=watch.pk)
        # A slow round must not undo a later one. A time in the future is from a clock that has been set back.
        if watch.checked_at and now < watch.checked_at <= timezone.now():
            return
        watch.checked_at, watch.down_at = now, now if down else watch.down_at
        watch.save()
        _record(connection, found, now)


def _collect(connection: Connection, *, ask: bool) -> _Found:
    found = _Found()
    for function in hooks.failures:
        source = f"{function.__module__}.{getattr(function, '__qualname__', '')}"
        if not ask:
            found.silent.add(source)
            continue
        try:
            for failure in list(function(connection)):
                found.add(source, failure)
            _broken.discard(source)
        except Exception:
            found.silent.add(source)
            if source not in _broken:
                _broken.add(source)
                logger.exception("Alerts cannot tell what %s finds failing", source)
    return found


def _record(connection: Connection, found: _Found, now: datetime) -> None:
    incidents = {each.key: each for each in Incident.objects.on(connection).order_by("pk")}
    for key, (_, failure) in found.failures.items():
        if key not in incidents and not failure.in_doubt:
            incidents[key] = Incident(server=connection.key, key=key, failure_key=printable(failure.key))
    # Locked, so that none is removed before its notices are stored.
    targets = list(Target.objects.select_for_update().order_by("pk").values_list("pk", flat=True))
    notices: list[Notice] = []
    for incident in incidents.values():
        before, seen = model_to_dict(incident), found.seen(incident)
        if seen == "failing":
            _describe(incident, *found.failures[incident.key])
        was_confirmed = incident.confirmed
        incident.observe(seen, now)
        if seen == "failing" and incident.confirmed:
            notices += [_notice(incident, Notice.Kind.FAILING, pk, now) for pk in targets if pk not in incident.told]
            incident.told = targets
        elif was_confirmed and not incident.confirmed:
            notices += _endings(connection, incident, [pk for pk in targets if pk in incident.told], now)
            incident.told = []
        if incident.is_over(now):
            incident.delete()
        elif model_to_dict(incident) != before:
            incident.save()
    Notice.objects.bulk_create(notices, batch_size=200)


def _describe(incident: Incident, source: str, failure: hooks.Failure) -> None:
    incident.source, incident.url, incident.subject = source, failure.url, _line(failure.subject, MAX_SUBJECT)
    incident.cause, incident.fix = _line(failure.cause, MAX_TEXT), _line(failure.fix, MAX_TEXT)


def _line(text: str, limit: int) -> str:
    """Sources mark code with backticks, which only their own screens draw."""
    text = " ".join(printable(text).replace("`", "").split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _endings(connection: Connection, incident: Incident, targets: list[int], now: datetime) -> list[Notice]:
    """What was removed while it failed has not recovered, and has no screen any more."""
    if not (reasons := hooks.gone.collect(connection, incident.failure_key)):
        return [_notice(incident, Notice.Kind.RECOVERED, pk, now) for pk in targets]
    said = {"subject": incident.subject, "cause": reasons[0], "url": reverse("alerts:list")}
    return [Notice(target_id=pk, kind=Notice.Kind.CLOSED, at=now, **said) for pk in targets]


def _notice(incident: Incident, kind: Notice.Kind, target: int, now: datetime) -> Notice:
    described = model_to_dict(incident, ["subject", "cause", "fix", "url"])
    return Notice(target_id=target, kind=kind, at=now, **described)
