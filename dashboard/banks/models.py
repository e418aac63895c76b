"""What we remember about banks, because the server forgets it or is too slow to ask for on every screen."""

from django.db import models

from dashboard.mirror.models import BankState


class OperationRecord(models.Model):
    """Our record of one of the server's operations."""

    state = models.ForeignKey(BankState, models.CASCADE)
    operation_id = models.TextField()
    kind = models.TextField()
    status = models.TextField()
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    next_retry_at = models.DateTimeField(null=True)
    retries = models.IntegerField(default=0)
    cause = models.TextField(blank=True)
    model_id = models.TextField(blank=True)
    outcome = models.TextField(blank=True)
    failed_facts = models.IntegerField(default=0)  # Those that a consolidation gave up on.
    dismissed = models.BooleanField(default=False)

    #: The rest is not in the server's list, and takes a call for each operation.
    detailed = models.BooleanField(default=False)
    parent_id = models.TextField(blank=True)
    stored = models.IntegerField(null=True)
    extraction_errors = models.IntegerField(default=0)

    class Meta:
        db_table = "banks_work"
        constraints = [models.UniqueConstraint(name="one_note_per_operation", fields=["state", "operation_id"])]
        indexes = [models.Index(fields=["state", "updated_at"])]


class FailedFacts(models.Model):
    """How many of a bank's facts the server has given up drawing observations from."""

    state = models.OneToOneField(BankState, models.CASCADE)
    number = models.BigIntegerField()
    last_run = models.DateTimeField(null=True)  # The end of the latest consolidation when they were counted.


class ModelName(models.Model):
    """The name and question of a page or other mental model, for attributing spend. It outlives the model."""

    state = models.ForeignKey(BankState, models.CASCADE)
    model_id = models.TextField()
    name = models.TextField()
    question_digest = models.TextField(blank=True)

    class Meta:
        db_table = "banks_topic"
        constraints = [models.UniqueConstraint(name="one_topic_per_model", fields=["state", "model_id"])]


class ModelSources(models.Model):
    """The memories that one model cited when it was last refreshed."""

    state = models.ForeignKey(BankState, models.CASCADE)
    model_id = models.TextField()
    refreshed_at = models.DateTimeField(null=True)
    memory_ids = models.JSONField(default=list)
    lost = models.BooleanField(default=False)  # One of them has since been invalidated or deleted.

    class Meta:
        db_table = "banks_evidence"
        constraints = [models.UniqueConstraint(name="one_evidence_per_model", fields=["state", "model_id"])]


class LlmCall(models.Model):
    """The totals of one call to the language model or, once merged, of a day's calls of one kind."""

    state = models.ForeignKey(BankState, models.CASCADE)
    trace_id = models.TextField()
    run_id = models.TextField(blank=True)
    at = models.DateTimeField()
    day = models.DateField()
    kind = models.TextField()
    llm = models.TextField(blank=True)
    model_id = models.TextField(blank=True)
    question_digest = models.TextField(blank=True)
    unplaced = models.BooleanField(default=False)  # A refresh that has yet to be attributed to a page.
    merged = models.BooleanField(default=False)
    calls = models.IntegerField(default=1)
    input_tokens = models.BigIntegerField()
    output_tokens = models.BigIntegerField()
    usd = models.FloatField(null=True)

    class Meta:
        db_table = "banks_call"
        constraints = [models.UniqueConstraint(name="each_trace_counts_once", fields=["state", "trace_id"])]
        indexes = [models.Index(fields=["state", "at"])]


class MissingPeriod(models.Model):
    """Days with calls whose traces expired on the server before we read them."""

    state = models.ForeignKey(BankState, models.CASCADE)
    first_day = models.DateField()
    last_day = models.DateField()

    class Meta:
        db_table = "banks_gap"


class RefreshOverride(models.Model):
    """A change of ours to when a model refreshes, and what it takes to undo it."""

    class Reason(models.TextChoices):
        PAUSED = "paused"
        SLOWED = "slowed"
        BUDGET = "budget"

    state = models.ForeignKey(BankState, models.CASCADE)
    model_id = models.TextField()
    reason = models.CharField(max_length=10, choices=Reason)
    before = models.JSONField()
    after = models.JSONField()

    class Meta:
        db_table = "banks_hold"
        constraints = [models.UniqueConstraint(name="one_hold_per_reason", fields=["state", "model_id", "reason"])]


class Budget(models.Model):
    state = models.OneToOneField(BankState, models.CASCADE)
    usd = models.FloatField(null=True)
    tokens = models.BigIntegerField(null=True)
    reached_on = models.DateField(null=True)
    #: What had been spent that day when every page was last seen to be paused.
    enforced_at_tokens = models.BigIntegerField(null=True)


class BackupLimits(models.Model):
    """A bank's budget and overrides when the server began to pack a backup. See `spend.limits`."""

    state = models.ForeignKey(BankState, models.CASCADE)
    operation_id = models.TextField()
    limits = models.JSONField()
