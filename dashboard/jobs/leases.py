"""Locks that hold across processes and machines, and that a dead holder cannot keep."""

import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django import db
from django.db import IntegrityError, transaction
from django.utils import timezone

from dashboard.jobs import processes
from dashboard.jobs.models import Lease


def _take(name: str, holder: str, seconds: float) -> bool:
    now = timezone.now()
    until = now + timedelta(seconds=seconds)
    held = Lease.objects.filter(name=name).first()
    if held is None:
        try:
            with transaction.atomic():
                Lease.objects.create(name=name, holder=holder, until=until)
        except IntegrityError:
            return False
        return True
    if held.until > now and not processes.is_gone(held.holder.partition(" ")[2]):
        return False
    return bool(Lease.objects.filter(name=name, holder=held.holder).update(holder=holder, until=until))


def _renew(name: str, holder: str, seconds: float, released: threading.Event) -> None:
    while not released.wait(seconds / 6):
        with suppress(db.Error):
            Lease.objects.filter(name=name, holder=holder).update(until=timezone.now() + timedelta(seconds=seconds))
        db.connection.close()


@contextmanager
def hold(name: str, seconds: float, *, wait: float = 0, renew: bool = False) -> Iterator[bool]:
    """Try for `wait` seconds to get the lock, and yield whether that worked. It lapses after `seconds`.

    With `renew` it lapses that long after its holder's death, however long the work takes.
    """
    holder = f"{secrets.token_hex(8)} {processes.own_name()}"
    deadline = time.monotonic() + wait
    while not (taken := _take(name, holder, seconds)) and time.monotonic() < deadline:
        time.sleep(0.05)
    released = threading.Event()
    if taken and renew:
        threading.Thread(target=_renew, args=[name, holder, seconds, released], name="lease", daemon=True).start()
    try:
        yield taken
    finally:
        released.set()
        if taken:
            Lease.objects.filter(name=name, holder=holder).delete()


def is_due(name: str, seconds: float) -> bool:
    """True for one caller in each period of `seconds`."""
    return _take(name, f"{secrets.token_hex(8)} period", seconds)
