"""API tokens, password attempts and the audit log."""

from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.utils import timezone

from dashboard.querysets import BankQuerySet


class Token(models.Model):
    """An API token. Only its digest is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)
    role = models.CharField(max_length=10)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(null=True)
    used_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(name="one_token_per_name", fields=["user", "name"])]

    @property
    def expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class Attempt(models.Model):
    """A password that was wrong, or is being checked."""

    name = models.CharField(max_length=150, db_index=True)
    address = models.CharField(max_length=50, db_index=True)
    at = models.DateTimeField(default=timezone.now)


class AuditEntry(models.Model):
    """A line of the audit log. It holds the name of the account, not its key, so that it outlives it."""

    class Outcome(models.TextChoices):
        #: The request is under way, or its process died.
        STARTED = "started"
        DONE = "done"
        REFUSED = "refused"
        FAILED = "failed"

    at = models.DateTimeField(default=timezone.now, db_index=True)
    user = models.TextField(blank=True)
    token = models.TextField(blank=True)
    address = models.TextField(blank=True)
    action = models.TextField()
    server = models.TextField(blank=True)
    bank = models.TextField(blank=True)
    path = models.TextField(blank=True)
    detail = models.TextField(blank=True)
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.DONE)
    job = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")

    objects = BankQuerySet.as_manager()

    class Meta:
        db_table = "access_entry"

    @property
    def spend(self) -> dict[str, Any] | None:
        """What the job that this started has cost so far."""
        spend = self.job.result.get("spend") if self.job else None
        return spend if isinstance(spend, dict) else None

    @property
    def what(self) -> str:
        return self.action.removeprefix("access:").replace(":", ": ").replace("_", " ").replace("-", " ")
