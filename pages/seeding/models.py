import uuid

from django.db import models

from dashboard.querysets import BankQuerySet
from pages.seeding.formats.source import ParsedFile


class SavedTemplate(models.Model):
    """A template of the user's own in the gallery. It belongs to no server, so that it can seed any."""

    slug = models.TextField(unique=True)
    title = models.TextField()
    description = models.TextField(blank=True)
    text = models.TextField()
    pages = models.PositiveIntegerField(default=0)
    saved_at = models.DateTimeField(auto_now=True)


class SeedDraft(models.Model):
    """What was pasted or uploaded, kept for a while so that its preview has an address and a job can read it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.TextField()
    text = models.TextField()
    notes = models.JSONField(default=list)
    #: Gathered from Markdown files, where the text is the point.
    is_import = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        db_table = "seeding_draft"

    def source(self) -> ParsedFile:
        from pages.seeding.formats import reading  # Every process loads the models, and few need YAML.

        source = reading.parse(self.text, self.name)
        source.notes += self.notes
        return source


class PendingRefresh(models.Model):
    """A build that a seeding is about to queue. If the seeding stops first, the next run queues it."""

    server = models.TextField()
    bank = models.TextField()
    model_id = models.TextField()

    objects = BankQuerySet.as_manager()

    class Meta:
        db_table = "seeding_owedbuild"
        constraints = [models.UniqueConstraint(name="one_owed_build", fields=["server", "bank", "model_id"])]
