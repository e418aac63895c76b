"""Delivering notices. Each target has a thread and a lease of its own, so its order is kept and it delays no other."""

import logging
import threading
from datetime import timedelta

from django import db
from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import get_script_prefix, reverse, set_script_prefix
from django.utils import timezone

from dashboard.alerts import wording
from dashboard.alerts.channels import Channel
from dashboard.alerts.models import Notice, Target
from dashboard.jobs import leases, running
from dashboard.problems import Problem

logger = logging.getLogger(__name__)

LEASE_SECONDS = 60
RETRY, MAX_RETRY = timedelta(seconds=5), timedelta(minutes=5)
#: More notices than this that wait together go as one message.
SINGLY = 3
#: A target that got BURST messages within WINDOW gets the next after PAUSE, with all that came meanwhile.
BURST, WINDOW, PAUSE = 10, timedelta(minutes=10), timedelta(minutes=1)
KEEP = timedelta(days=30)


def waiting() -> QuerySet[Notice]:
    return Notice.objects.filter(sent_at=None).order_by("pk")


def _due() -> QuerySet[Target]:
    ready = Target.objects.filter(Q(retry_at=None) | Q(retry_at__lte=timezone.now()))
    return ready.filter(pk__in=waiting().values("target"))


def dispatch() -> list[threading.Thread]:
    """Starts the deliveries that are due, and waits for none."""
    return [_start(pk) for pk in _due().values_list("pk", flat=True)]


def send_test(target: Target) -> tuple[Notice, threading.Thread]:
    """It queues behind whatever waits for the target, which is tried again at once."""
    notice = waiting().filter(target=target, kind=Notice.Kind.TEST).first() or Notice.objects.create(
        target=target,
        kind=Notice.Kind.TEST,
        subject="Alerts from the Hindsight dashboard arrive here",
        url=reverse("alerts:list"),
        at=timezone.now(),
    )
    Target.objects.filter(pk=target.pk).update(retry_at=None)
    return notice, _start(target.pk)


def prune() -> None:
    Notice.objects.filter(at__lt=timezone.now() - KEEP).delete()


def _start(pk: int) -> threading.Thread:
    thread = threading.Thread(target=_deliver, args=[pk, get_script_prefix()], name="outbox", daemon=True)
    thread.start()
    return thread


def _deliver(pk: int, prefix: str) -> None:
    set_script_prefix(prefix)
    try:
        with leases.hold(f"alert target {pk}", LEASE_SECONDS, renew=True) as ours:
            while ours and not running.stopping.is_set() and (target := _due().filter(pk=pk).first()):
                if not (notices := _next(target)):
                    break
                _send(target, notices)
    except db.Error as error:
        # Only its kind: a database may quote the row, and with it the address.
        logger.warning("Alerts wait for the database: %s", type(error).__name__)
    finally:
        db.connection.close()


def _next(target: Target) -> list[Notice]:
    now, notices = timezone.now(), list(waiting().filter(target=target))
    lately = Notice.objects.filter(target=target, sent_at__gt=now - WINDOW).exclude(kind=Notice.Kind.TEST)
    if lately.values("sent_at").distinct().count() < BURST:
        return notices if len(notices) > SINGLY else notices[:1]
    asked_for = any(notice.kind == Notice.Kind.TEST for notice in notices)
    return notices if asked_for or not lately.filter(sent_at__gt=now - PAUSE).exists() else []


def _send(target: Target, notices: list[Notice]) -> None:
    stored, origin = Target.objects.filter(pk=target.pk), settings.PUBLIC_URL.origin or target.origin
    try:
        channel = Channel(target.address)
        channel.send(wording.compose(notices, origin, channel.room, keep_urls=channel.is_webhook))
    except Problem as problem:
        delay = min(RETRY * (1 << min(target.attempts, 10)), MAX_RETRY)
        stored.update(error=str(problem), attempts=target.attempts + 1, retry_at=timezone.now() + delay)
        return
    with transaction.atomic():
        stored.update(error="", attempts=0, retry_at=None, sent_at=(now := timezone.now()))
        for start in range(0, len(notices), 500):
            Notice.objects.filter(pk__in=[each.pk for each in notices[start : start + 500]]).update(sent_at=now)
