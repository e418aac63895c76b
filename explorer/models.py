from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse

from dashboard.jobs.models import Job
from dashboard.querysets import BankQuerySet
from explorer.runs.budget import Spend
from explorer.runs.options import Options
from explorer.runs.reports import ExplorationReport

if TYPE_CHECKING:
    from dashboard.server.connection import Connection


class Exploration(models.Model):
    """One run over one repo. Resuming it, or publishing it after a dry run, is a new exploration."""

    job = models.OneToOneField(Job, models.CASCADE, primary_key=True)
    server = models.TextField()
    bank = models.TextField()
    #: The folder or the git URL that was read.
    source = models.TextField()
    #: The same for all worktrees of a repo, and for all spellings of its URL.
    identity = models.TextField()
    name = models.TextField()
    #: `Options.path`. Each package of a monorepo has pages and findings of its own.
    path = models.TextField(blank=True, default="")
    options = models.JSONField()
    #: The dry run whose pages this one publishes, instead of reading the repo.
    publishes = models.ForeignKey("self", models.SET_NULL, null=True, related_name="publications")
    #: Explorations that were started together share their caps on dollars and tokens.
    batch = models.CharField(max_length=32, blank=True)
    batch_size = models.PositiveIntegerField(default=1)
    #: The part of those caps that this one was given when it started.
    allotment = models.JSONField(null=True)

    commit = models.CharField(max_length=64, blank=True)
    #: The full name of the branch or tag that led to the commit, if one did.
    ref = models.TextField(blank=True, default="")
    remote = models.TextField(blank=True)
    #: The remote is not known to have the commit, so a link to the forge might lead nowhere.
    unpushed = models.BooleanField(default=False)
    steps = models.JSONField(default=list)
    spend = models.JSONField(default=dict)
    report = models.JSONField(default=dict)
    findings = models.JSONField(null=True)
    #: The pages and facts. Only a repo's last few explorations keep theirs.
    draft = models.JSONField(null=True)

    BULKY = ("steps", "findings", "draft")
    #: The job's step while the pages are ready and the embedded server is not. See `runs/waiting.py`.
    WAITING = "Waiting for Hindsight to start"

    objects = BankQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["server", "identity"]), models.Index(fields=["batch"])]

    def get_absolute_url(self) -> str:
        return reverse("explorer:report", args=[self.pk])

    @cached_property
    def chosen(self) -> Options:
        return Options.load(self.options)

    @property
    def pushed(self) -> list[str]:
        return [] if self.unpushed else [self.commit]

    @property
    def spent(self) -> Spend:
        return Spend.load(self.spend)

    @property
    def outcome(self) -> ExplorationReport:
        return ExplorationReport.load(self.report)

    @property
    def is_waiting(self) -> bool:
        return self.job.active and self.job.step == self.WAITING

    @property
    def status(self) -> str:
        """The job's status, or "capped" where it ended well but a cap cut it short."""
        return "capped" if self.job.status == Job.Status.DONE and self.report.get("cap") else str(self.job.status)


class Placement(models.Model):
    """Where a repo's pages are in a bank: at the top for the first repo, and in a folder for each later one."""

    server = models.TextField()
    bank = models.TextField()
    identity = models.TextField()
    path = models.TextField(blank=True, default="")
    #: Unique in the bank. Names the repo's documents, and its folder if it has one.
    label = models.TextField()
    at_top = models.BooleanField()
    source = models.TextField()
    remote = models.TextField(blank=True)
    commit = models.CharField(max_length=64)
    #: Those of its pages' commits that the remote is known to have.
    pushed = models.JSONField(default=list)
    #: Those of the latest exploration. Following reads the repo with them, and the next exploration starts from them.
    options = models.JSONField(default=dict)

    objects = BankQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(name="one_placement_per_label", fields=["server", "bank", "label"])]

    @property
    def chosen(self) -> Options:
        return Options.load(self.options)


class Following(models.Model):
    """How far a placement has kept up with its branch. Several processes write it, each only its own fields."""

    placement = models.OneToOneField(Placement, models.CASCADE, primary_key=True)
    #: The full name of the branch or tag. Empty if none led to the commit, and null until that has been worked out.
    ref = models.TextField(null=True)  # noqa: DJ001

    #: The commit and the options with which every page was last written. No options: they need another look.
    commit = models.CharField(max_length=64, blank=True)
    options = models.JSONField(default=dict)
    published_at = models.DateTimeField(null=True)
    #: What the facts and the git log were last sent for. See `following/backlog.py`.
    facts_revision = models.TextField(blank=True)
    log_revision = models.TextField(blank=True)
    #: The exclusions that both the pages and the facts are known to respect.
    facts_exclude = models.JSONField(default=list)
    #: The facts sent to a server with a model on one day, and those that the daily cap still holds back.
    facts_day = models.DateField(null=True)
    facts_sent = models.PositiveIntegerField(default=0)
    facts_waiting = models.PositiveIntegerField(default=0)

    #: Where the branch was last seen, and what git's files looked like then.
    head = models.CharField(max_length=64, blank=True)
    fingerprint = models.TextField(blank=True)
    moved_at = models.DateTimeField(null=True)
    behind = models.PositiveIntegerField(default=0)
    behind_since = models.DateTimeField(null=True)

    error = models.TextField(blank=True)
    failures = models.PositiveIntegerField(default=0)
    #: When an update last started. Fetches and retries are timed from it.
    tried_at = models.DateTimeField(null=True)


class ExploredPage(models.Model):
    """A page that an exploration wrote, or would have written had nobody else been there first."""

    placement = models.ForeignKey(Placement, models.CASCADE, related_name="pages")
    key = models.TextField()
    page_id = models.TextField(db_index=True)
    #: The name that the survey last gave it. While the page still has that name, the survey may change it.
    name = models.TextField(blank=True)
    #: Of the surveyed text that the page was last merged with. Empty if it never had any.
    digest = models.CharField(max_length=64, blank=True)
    commit = models.CharField(max_length=64, blank=True)
    cited = models.JSONField(default=list)
    #: That text by section, as `records.WrittenSection`: the base of the next merge.
    sections = models.JSONField(default=list)
    #: While the page is being written: the digest of its new text, and the fields that follow from it.
    pending = models.JSONField(null=True)
    #: The latest survey's text.
    offer = models.TextField(blank=True)
    offer_commit = models.CharField(max_length=64, blank=True)
    offer_cited = models.JSONField(default=list)
    #: Some of that text waits for a person to decide.
    conflict = models.BooleanField(default=False)
    #: How many sections a person has chosen to keep against that text.
    kept = models.PositiveIntegerField(default=0)
    #: The digest of the text that was turned down for a rebuilt page, which is then left alone.
    declined = models.CharField(max_length=64, blank=True)
    #: The citations that had drifted when the repo stood at `checked_head`.
    checked_head = models.CharField(max_length=64, blank=True)
    drift = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_page_per_key", fields=["placement", "key"])]

    @classmethod
    def find(cls, connection: "Connection", bank: str, page_id: str) -> "ExploredPage | None":
        records = cls.objects.filter(page_id=page_id, placement__server=connection.key, placement__bank=bank)
        return records.select_related("placement").first()


class EarlierBase(models.Model):
    """What `ExploredPage.sections` once was, in case a text from that time is put back on the page."""

    page = models.ForeignKey(ExploredPage, models.CASCADE, related_name="earlier")
    sections = models.JSONField()


class AllowlistEntry(models.Model):
    """A folder under which repos may be explored, or a host that they may be cloned from."""

    class Kind(models.TextChoices):
        FOLDER = "folder"
        HOST = "host"

    kind = models.CharField(max_length=6, choices=Kind)
    value = models.TextField()

    class Meta:
        db_table = "explorer_allowance"
        constraints = [models.UniqueConstraint(name="one_allowance_per_value", fields=["kind", "value"])]
