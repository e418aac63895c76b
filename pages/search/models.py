import secrets
from typing import NamedTuple

from django.db import connection, models
from django.utils import timezone


def new_revision() -> int:
    return secrets.randbits(40)


class BankSync(models.Model):
    """How far our copies of a bank's pages are from the server's, and when to look again."""

    server = models.TextField()
    bank = models.TextField()
    #: Drawn anew whenever our copies change. An index notes the one that it holds; being random, it cannot be
    #: mistaken for one of another database, and a sum of them tells whether any bank changed.
    revision = models.BigIntegerField(default=new_revision)
    #: The changes that we know of, and how many of them we knew of when the last sync began.
    changes = models.PositiveIntegerField(default=1)
    changes_synced = models.PositiveIntegerField(default=0)
    #: From the server's list of banks. Memories move it and pages do not, but new pages tend to follow new memories.
    last_write_at = models.DateTimeField(null=True)
    #: The last sign that the bank is in use.
    active_at = models.DateTimeField(null=True)
    synced_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)

    BEHIND = models.Q(changes__gt=models.F("changes_synced"))

    class Meta:
        constraints = [models.UniqueConstraint(name="one_bank_sync", fields=["server", "bank"])]


class Pulse(NamedTuple):
    banks: int
    revisions: int
    #: The banks that are behind or failing.
    troubled: int


def pulse(server: str) -> Pulse:
    """Read at every keystroke. Through the ORM it would take a fifth of the answer's time."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT COUNT(*), SUM(revision), SUM(CASE WHEN changes > changes_synced OR error <> '' THEN 1 END) "
            f"FROM {BankSync._meta.db_table} WHERE server = %s",
            [server],
        )
        return Pulse(*(int(value or 0) for value in cursor.fetchone()))
