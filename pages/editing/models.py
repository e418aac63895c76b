from django.db import models

from dashboard.querysets import BankQuerySet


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
    #: For a text that we wrote: it accounts for the memories up to this moment.
    seen_at = models.DateTimeField(null=True)

    objects = BankQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["page_id", "bank", "server", "at"])]


class Replacement(models.Model):
    """The journal entry of one page whose text is being replaced. `writing/journal.py` describes the steps."""

    class Step(models.TextChoices):
        STAGE = "stage"
        DISCARD = "discard"
        DELETE = "delete"
        IMPORT = "import"
        TIDY = "tidy"

    #: The steps at which the page may be missing from the server.
    SWAPPING = (Step.DELETE, Step.IMPORT)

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

    objects = BankQuerySet.as_manager()


class Trashed(models.Model):
    """A deleted page, or a folder with all that was in it. It is written before the server is asked to delete."""

    server = models.TextField()
    bank = models.TextField()
    node_id = models.TextField()
    kind = models.CharField(max_length=10)
    path = models.TextField()
    #: Each [id, name, parent id], outermost first: the folders that it was in, and those that went with it.
    above = models.JSONField(default=list)
    folders = models.JSONField(default=list)
    pages = models.JSONField(default=list)
    page_ids = models.JSONField(default=list)
    user = models.TextField(blank=True)
    deleted_at = models.DateTimeField(auto_now_add=True)
    #: The server has not said that it deleted the node.
    unconfirmed = models.BooleanField(default=False)

    objects = BankQuerySet.as_manager()


class Flag(models.Model):
    """Something about a page that its reader should be told."""

    class Kind(models.TextChoices):
        #: A refresh removed most of the text. `revision` is the last good one.
        WIPE = "wipe"
        #: A refresh took back a person's edit, which is `revision`.
        UNDONE = "undone"
        #: A person changed the question from `before` to `after`. It shows if the old one comes back.
        QUESTION = "question"

    #: The kinds that restoring `revision` fixes.
    HARMS = (Kind.WIPE, Kind.UNDONE)

    server = models.TextField()
    bank = models.TextField()
    page_id = models.TextField()
    kind = models.CharField(max_length=10, choices=Kind)
    revision = models.ForeignKey(Revision, models.CASCADE, null=True)
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)
    dismissed = models.BooleanField(default=False)
    at = models.DateTimeField()

    objects = BankQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_flag_of_a_kind", fields=["page_id", "bank", "server", "kind"])]

    def is_news(self, question: str) -> bool:
        """A changed question is news only once something else has replaced it."""
        return self.kind != Flag.Kind.QUESTION or question != self.after
