import json
from datetime import date, datetime
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models

from dashboard.querysets import BankQuerySet


class WithTimes(json.JSONDecoder):
    """Turns a report's times back into objects, by the names of their fields."""

    def __init__(self, **options: Any) -> None:
        super().__init__(object_hook=self._revive, **options)

    @staticmethod
    def _revive(item: dict[str, Any]) -> dict[str, Any]:
        for name in ("at", "recall_at", "retain_at"):
            if item.get(name):
                item[name] = datetime.fromisoformat(item[name])
        if "day" in item:
            item["day"] = date.fromisoformat(item["day"])
        return item


class Scan(models.Model):
    """One home folder as seen against one server: how far its logs are read, and the outcome of the last scan."""

    server = models.TextField()
    home = models.TextField()
    positions = models.JSONField(default=dict)
    scanned_at = models.DateTimeField(null=True)
    #: What the list shows beside its rows.
    overview = models.JSONField(default=dict, encoder=DjangoJSONEncoder, decoder=WithTimes)
    #: The JSON of the `status` command, ready to send.
    summary = models.TextField(blank=True)

    objects = BankQuerySet.as_manager()

    class Meta:
        db_table = "repos_watch"
        constraints = [models.UniqueConstraint(name="one_watch", fields=["server", "home"])]


class HookEvent(models.Model):
    """The latest event of one kind for one repo and agent. It outlives the file that it was read from."""

    scan = models.ForeignKey(Scan, models.CASCADE, db_column="watch_id")
    key = models.CharField(max_length=32)
    at = models.DateTimeField()
    event = models.JSONField()

    class Meta:
        db_table = "repos_sighting"
        constraints = [models.UniqueConstraint(name="one_sighting", fields=["scan", "key"])]


class DailyCount(models.Model):
    """How many recalls, retains or failures one bank and folder had on one day."""

    scan = models.ForeignKey(Scan, models.CASCADE, db_column="watch_id")
    key = models.CharField(max_length=32)
    day = models.DateField()
    bank = models.TextField()
    folder = models.TextField()
    column = models.CharField(max_length=10)
    number = models.PositiveIntegerField()

    class Meta:
        db_table = "repos_tally"
        constraints = [models.UniqueConstraint(name="one_tally", fields=["scan", "key"])]


class SeenSession(models.Model):
    """One session of an agent: where and when it ran, and the counts of each turn."""

    scan = models.ForeignKey(Scan, models.CASCADE)
    key = models.CharField(max_length=32)
    plugin = models.TextField()
    agent = models.TextField()
    name = models.TextField()
    session = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_seen_session", fields=["scan", "key"])]


class SignalCount(models.Model):
    """How many starts or injections, which name no session, one agent logged for one bank and folder, by day."""

    scan = models.ForeignKey(Scan, models.CASCADE)
    key = models.CharField(max_length=32)
    origin = models.JSONField()
    signal = models.CharField(max_length=10)
    days = models.JSONField()
    #: Of the latest.
    at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_signal_count", fields=["scan", "key"])]


class RepoStatus(models.Model):
    """A repo as the last scan found it. Screens read these and nothing else."""

    scan = models.ForeignKey(Scan, models.CASCADE, db_column="watch_id")
    key = models.CharField(max_length=12)
    rank = models.PositiveIntegerField()
    name = models.TextField()
    path = models.TextField()
    verdict = models.CharField(max_length=12)
    banks = models.JSONField(default=list)
    #: The name, path, banks and agents, case-folded for the filter.
    words = models.TextField()
    digest = models.CharField(max_length=32)
    report = models.JSONField(encoder=DjangoJSONEncoder, decoder=WithTimes)

    class Meta:
        db_table = "repos_row"
        constraints = [models.UniqueConstraint(name="one_row", fields=["scan", "key"])]
        indexes = [models.Index(fields=["scan", "rank"])]


class AddedFolder(models.Model):
    server = models.TextField()
    path = models.TextField()

    objects = BankQuerySet.as_manager()
