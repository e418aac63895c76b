from django.db import models
from django.urls import reverse

from dashboard.querysets import BankQuerySet


class Job(models.Model):
    """One piece of background work.

    queued -> running -> done | failed | cancelled. When its worker dies, a running job goes back to queued if its
    kind is safe to repeat, and otherwise becomes interrupted.
    """

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"
        INTERRUPTED = "interrupted"

    ACTIVE = (Status.QUEUED, Status.RUNNING)

    kind = models.CharField(max_length=50)
    server = models.TextField()
    bank = models.TextField(blank=True)
    title = models.TextField(blank=True)
    user = models.TextField(blank=True)
    args = models.JSONField(default=dict)
    #: No two active jobs of a kind and server share a lock.
    lock = models.TextField(blank=True)
    #: The screen that shows the job's outcome.
    next_url = models.TextField(blank=True)

    status = models.CharField(max_length=12, choices=Status, default=Status.QUEUED)
    step = models.TextField(blank=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    result = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    cancel_requested = models.BooleanField(default=False)

    #: Counts claims. A worker writes only while the row still shows its own claim.
    attempt = models.PositiveIntegerField(default=0)
    worker = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    #: While queued: when it was last sent to the broker. While running: the worker's last sign of life.
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects = BankQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["status"]), models.Index(fields=["kind", "server", "-id"])]
        constraints = [
            models.UniqueConstraint(
                name="one_active_job_per_lock",
                fields=["kind", "server", "lock"],
                condition=models.Q(status__in=["queued", "running"]) & ~models.Q(lock=""),
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("jobs:detail", args=[self.pk])

    @property
    def active(self) -> bool:
        return self.status in self.ACTIVE


class Lease(models.Model):
    """The right, until a moment, to do something that only one process should do at a time."""

    name = models.TextField(unique=True)
    holder = models.TextField()
    until = models.DateTimeField()
