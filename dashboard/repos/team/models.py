"""The latest report of each machine. Like accounts, machines belong to no server."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from dashboard.plugins.catalog import agent_label


class ReportingMachine(models.Model):
    #: None for the dashboard's own machine, whose rows come from its scan.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    key = models.CharField(max_length=16)
    name = models.TextField()
    release = models.TextField(blank=True)
    #: The Hindsight server against which its rows are checked.
    server = models.TextField(blank=True)
    seen_at = models.DateTimeField(null=True)
    #: When it counts as quiet, unless it reports again.
    quiet_at = models.DateTimeField(null=True)
    #: By its own clock, which orders its reports.
    sent_at = models.DateTimeField(null=True)
    #: How far its clock is ahead; zero if it is about right.
    clock_ahead = models.DurationField(default=timedelta)
    #: The minute in which it last reported, and how often it did so then.
    minute = models.DateTimeField(null=True)
    reports = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_machine", fields=["user", "key"]),
            models.UniqueConstraint(name="one_own_machine", fields=["key"], condition=models.Q(user=None)),
        ]

    @property
    def person(self) -> str:
        return self.user.username if self.user else ""

    @property
    def label(self) -> str:
        return f"{self.person} on {self.name}" if self.user else f"the dashboard's machine ({self.name})"

    @property
    def is_quiet(self) -> bool:
        return self.quiet_at is not None and self.quiet_at < timezone.now()


class AgentStatus(models.Model):
    """One agent with one bank in one repo on one machine."""

    machine = models.ForeignKey(ReportingMachine, models.CASCADE, related_name="agents", db_index=False)
    key = models.CharField(max_length=32)
    #: The same on every machine. Empty for records that name no repo.
    repo = models.CharField(max_length=12, blank=True)
    #: The index of its verdict in `states.STATES`.
    rank = models.SmallIntegerField()
    #: When to look in its bank next; None if the bank cannot change its verdict.
    check_at = models.DateTimeField(null=True, db_index=True)
    changed_at = models.DateTimeField()
    name = models.TextField(blank=True)
    remote = models.TextField(blank=True)
    agent = models.TextField(blank=True)
    plugin = models.TextField()
    #: The bank itself, once the check has found that the reported id is an alias.
    bank = models.TextField(blank=True)
    server = models.TextField(blank=True)
    shared = models.BooleanField(default=False)
    #: Whether the report names a conversation to look for.
    has_evidence = models.BooleanField(default=False)
    recall_at = models.DateTimeField(null=True)
    retain_at = models.DateTimeField(null=True)
    #: Of all that was reported, and of the part that the verdict rests on.
    digest = models.CharField(max_length=32)
    basis = models.CharField(max_length=32)
    cause = models.TextField()
    fix = models.TextField(blank=True)
    reported = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_agent_status", fields=["machine", "key"])]
        indexes = [
            models.Index(fields=["machine", "rank"], name="worst_of_machine"),
            models.Index(fields=["repo", "rank", "machine"], name="worst_of_repo"),
        ]

    @property
    def label(self) -> str:
        return agent_label(self.agent) or "The unified plugin"
