"""Our copies of what the server holds, and when to ask for them again."""

import secrets
from typing import Any, Self

from django.db import models
from django.utils import timezone

from dashboard.querysets import BankQuerySet


class BankList(models.Model):
    """When one server's banks were last listed. The banks themselves are `BankState` rows."""

    server = models.TextField(unique=True)
    #: When the last successful call began, and how long it took.
    listed_at = models.DateTimeField(null=True)
    seconds = models.FloatField(default=0)
    #: Our latest write to any bank. A list from before it is out of date, whatever its age.
    changed_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)  # Why the latest listing failed.
    #: The server shows a setting's default only for a bank that does not override it, so we keep those we have seen.
    defaults = models.JSONField(default=dict)

    objects = BankQuerySet.as_manager()

    class Meta:
        db_table = "banks_roster"


class BankState(models.Model):
    """One bank of the list. Its operations and spend refer to this row."""

    server = models.TextField()
    bank = models.TextField()
    #: The row outlives its bank: the money was still spent, and must not be counted again if the id comes back.
    gone = models.BooleanField(default=False)

    name = models.TextField(blank=True)
    fact_count = models.BigIntegerField(default=0)
    last_write_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(null=True)

    #: The rest is written by the operations feed.
    activity = models.JSONField(default=dict)  # Memories stored, by day.
    findings = models.JSONField(default=list)
    newest_operation_at = models.DateTimeField(null=True)
    calls_collected_at = models.DateTimeField(null=True)

    objects = BankQuerySet.as_manager()

    class Meta:
        db_table = "banks_bankstate"
        constraints = [models.UniqueConstraint(name="one_state_per_bank", fields=["server", "bank"])]

    def change(self, **fields: Any) -> None:
        """Writes only these fields, since a listing and a poll may be at work on the row together."""
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=list(fields))


class Feed(models.TextChoices):
    """What the poller reads of each bank."""

    PAGES = "pages"
    OPERATIONS = "operations"


def new_revision() -> int:
    return secrets.randbits(40)


class PollQuerySet(BankQuerySet["Poll"]):
    def behind(self) -> Self:
        return self.filter(Poll.BEHIND)

    def untried(self) -> Self:
        return self.filter(synced_at=None, error="")

    def mark_changed(self, **fields: Any) -> int:
        return self.update(changes=models.F("changes") + 1, due_at=timezone.now(), **fields)


class Poll(models.Model):
    """How far one feed of one bank is behind the server, and when to read it again."""

    server = models.TextField()
    bank = models.TextField()
    feed = models.CharField(max_length=10, choices=Feed, default=Feed.PAGES)
    #: Drawn anew whenever our copies change. A search index notes the one that it holds; being random, it cannot be
    #: mistaken for one of another database, and a sum of them tells whether any bank changed.
    revision = models.BigIntegerField(default=new_revision)
    #: The changes that we know of, and how many of them we knew of when the last read began.
    changes = models.PositiveIntegerField(default=1)
    changes_synced = models.PositiveIntegerField(default=0)
    #: Work is under way or a budget applies, so the bank never waits for a turn.
    busy = models.BooleanField(default=False)
    #: The last sign that the bank is in use.
    active_at = models.DateTimeField(null=True)
    synced_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)

    BEHIND = models.Q(changes__gt=models.F("changes_synced"))

    objects = PollQuerySet.as_manager()

    class Meta:
        db_table = "search_banksync"
        constraints = [models.UniqueConstraint(name="one_poll_per_feed", fields=["server", "feed", "bank"])]


class TreeCopy(models.Model):
    server = models.TextField()
    bank = models.TextField()
    #: Counts our own writes to the bank. A copy fetched under an earlier count is out of date, whatever its age.
    generation = models.PositiveIntegerField(default=0)
    fetched_generation = models.PositiveIntegerField(default=0)
    #: When the fetch began. Null until one has succeeded.
    fetched_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    failed_at = models.DateTimeField(null=True)
    page_count = models.PositiveIntegerField(default=0)
    digest = models.CharField(max_length=32, blank=True)
    #: See `dashboard.mirror.packing`.
    packed = models.BinaryField(default=b"")

    objects = BankQuerySet.as_manager()

    class Meta:
        db_table = "pages_treecopy"
        constraints = [models.UniqueConstraint(name="one_tree_copy", fields=["server", "bank"])]


class PageCopy(models.Model):
    server = models.TextField()
    bank = models.TextField()
    page_id = models.TextField()
    name = models.TextField()
    #: The server's time for the page, to compare with its node's.
    stamp = models.DateTimeField(null=True)
    #: Of the name, the question and the body.
    digest = models.CharField(max_length=32)
    generation = models.PositiveIntegerField(default=0)
    checked_at = models.DateTimeField()
    #: When the digest last changed.
    updated_at = models.DateTimeField(db_index=True)
    question = models.TextField(blank=True)
    body = models.TextField(blank=True)

    #: Why this could not be checked against the server just now. It is not stored.
    error = ""

    objects = BankQuerySet.as_manager()

    class Meta:
        db_table = "pages_pagecopy"
        constraints = [models.UniqueConstraint(name="one_page_copy", fields=["server", "bank", "page_id"])]
