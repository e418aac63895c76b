from django.db import models


class Author(models.TextChoices):
    PERSON = "person"
    EXPLORER = "explorer"
    TEMPLATE = "template"
    SERVER = "server"


class Revision(models.Model):
    """A text that a page has had. The server forgets its own history whenever a page's text is replaced."""

    class Status(models.TextChoices):
        SAVED = "saved"
        #: Handed to us, but not yet seen on the server. It stays so if the save is undone.
        UNSAVED = "unsaved"
        #: A refresh that failed: `note` has the reason, and there is no text.
        FAILED = "failed"

    server = models.TextField()
    bank = models.TextField()
    page_id = models.TextField()
    #: By the server's clock once saved, so that its rewrites and our edits sort into one order.
    at = models.DateTimeField()
    status = models.CharField(max_length=10, choices=Status, default=Status.SAVED)
    author = models.CharField(max_length=10, choices=Author)
    user = models.TextField(blank=True)
    note = models.TextField(blank=True)
    body = models.TextField(blank=True)

    class Meta:
        indexes = [models.Index(fields=["page_id", "bank", "server", "at"])]


class Replacement(models.Model):
    """The journal entry of one page whose text is being replaced. `journal.py` describes the steps."""

    class Step(models.TextChoices):
        STAGE = "stage"
        DISCARD = "discard"
        DELETE = "delete"
        IMPORT = "import"
        TIDY = "tidy"

    server = models.TextField()
    bank = models.TextField()
    page_id = models.TextField()
    step = models.CharField(max_length=10, choices=Step, default=Step.STAGE)
    #: The page as it is to be imported, and the folders above it.
    page = models.JSONField()
    folders = models.JSONField(default=list)
    old_body = models.TextField(blank=True)
    revision = models.ForeignKey(Revision, models.CASCADE)
    #: What to retain once the text is in place.
    correction = models.TextField(blank=True)
    #: Names the staged copy and the correction, so that repeating a step adds nothing.
    token = models.UUIDField()
    #: The server may still be about to import the staged copy.
    staging = models.BooleanField(default=True)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
