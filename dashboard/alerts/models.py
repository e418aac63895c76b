"""Where alerts go, what is failing, and the outbox between the two."""

from datetime import datetime, timedelta
from typing import Literal

from django.db import models

from dashboard.querysets import BankQuerySet

#: A failure is announced once it is seen again this long after it was first seen.
CONFIRM = timedelta(seconds=15)
#: How long a recovery must hold. It doubles for something that has flapped.
HOLD, MAX_HOLD = timedelta(minutes=1), timedelta(minutes=30)
#: After this long in good health, earlier flapping no longer counts.
FORGET = timedelta(hours=1)

Seen = Literal["failing", "well", "in doubt"]


class Target(models.Model):
    """Belongs to no server: it hears about whichever is in use."""

    label = models.TextField()
    service = models.TextField()
    #: A secret. Only `channels` reads it.
    address = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    #: Where the admin reached the dashboard, for links when there is no public URL.
    origin = models.TextField()
    #: Of the sends that have failed since the last one that worked.
    error = models.TextField(blank=True)
    attempts = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True)


class Watch(models.Model):
    """One for each server. A round locks it, so that two workers never record the same change."""

    server = models.TextField(unique=True)
    checked_at = models.DateTimeField(null=True)
    #: When we last asked the server and it answered, and when it last did not.
    answered_at = models.DateTimeField(null=True)
    down_at = models.DateTimeField(null=True)

    objects = BankQuerySet.as_manager()


class Described(models.Model):
    subject = models.TextField()
    cause = models.TextField(blank=True)
    fix = models.TextField(blank=True)
    url = models.TextField()

    class Meta:
        abstract = True


class Incident(Described):
    """One thing that fails, or lately did."""

    server = models.TextField()
    #: A digest of `failure_key`, which may be too long for an index.
    key = models.CharField(max_length=64)
    failure_key = models.TextField()
    #: The function that listed it.
    source = models.TextField()
    #: When it began to fail. Null once it has recovered.
    since = models.DateTimeField(null=True)
    confirmed = models.BooleanField(default=False)
    in_doubt = models.BooleanField(default=False)
    well_since = models.DateTimeField(null=True)
    #: Whether it failed again while a recovery was held back, and how often it has recovered of late.
    relapsed = models.BooleanField(default=False)
    recoveries = models.PositiveIntegerField(default=0)
    recovered_at = models.DateTimeField(null=True)
    #: The ids of the targets that were told of the failure, and not yet of a recovery.
    told = models.JSONField(default=list)

    objects = BankQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_incident_per_key", fields=["server", "key"])]

    @property
    def hold(self) -> timedelta:
        return min(HOLD * (1 << min(self.recoveries + self.relapsed, 10)), MAX_HOLD)

    def observe(self, seen: Seen, now: datetime) -> None:
        self.in_doubt = seen == "in doubt"
        if seen == "failing":
            self.since = self.since or now
            self.confirmed |= now - self.since >= CONFIRM
            self.relapsed |= self.well_since is not None
            self.well_since = None
        elif seen == "in doubt":
            self.well_since = None
            self.since = self.since if self.confirmed else None
        elif self.since:
            self.well_since = self.well_since or now
            if now - self.well_since >= self.hold:
                if self.confirmed:
                    self.recoveries, self.recovered_at = self.recoveries + 1, now
                self.since, self.well_since, self.confirmed, self.relapsed = None, None, False, False

    def is_over(self, now: datetime) -> bool:
        return self.since is None and (self.recovered_at is None or now - self.recovered_at >= FORGET)


class Notice(Described):
    """One piece of news for one target. Those that went in one message share their `sent_at`."""

    class Kind(models.TextChoices):
        FAILING = "failing"
        RECOVERED = "recovered"
        #: It ended with no sign that it was fixed. `cause` says how.
        CLOSED = "closed"
        TEST = "test"

    target = models.ForeignKey(Target, models.CASCADE)
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.DateTimeField()
    sent_at = models.DateTimeField(null=True, db_index=True)
