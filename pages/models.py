"""Our copies of what the server holds. They can be deleted at any time; the next read fetches them again."""

from django.db import models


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

    class Meta:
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

    class Meta:
        constraints = [models.UniqueConstraint(name="one_page_copy", fields=["server", "bank", "page_id"])]
