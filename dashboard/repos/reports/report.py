"""The result of a scan, as plain data. It is what we store, draw and print; nothing else leaves a scan."""

from dataclasses import dataclass, field
from datetime import date, datetime

from dashboard.repos.diagnosis.chain import LinkStatus
from dashboard.repos.diagnosis.findings import Buttons, Verdict
from dashboard.repos.diagnosis.risks import Risk
from dashboard.repos.explorations import ExplorationSummary


@dataclass
class DayActivity:
    """What one agent did with memory in one repo on one day (UTC). None is not measured, which is not zero."""

    day: date
    sessions: int | None = None
    given_memory: int | None = None
    """The sessions that got a recall, a reflect or pages."""
    searches: int | None = None
    reads: int | None = None
    credited: int | None = None
    """The replies that credit memory."""


@dataclass
class AgentReport:
    agent: str
    label: str
    plugin: str
    plugin_label: str
    bank: str
    server: str
    verdict: Verdict
    cause: str
    fix: str
    recall_at: datetime | None
    recall: str
    """How the last recall or reflect ended: ok, empty, error, skipped, or "" when nothing records it."""
    retain_at: datetime | None
    chain: list[LinkStatus]
    bank_exists: bool
    configured_server: str
    """The URL that a test would use; "" when the plugin has no files here."""
    folder: str
    shared: bool = False
    """Its verdict is that of a bank whose records name no repo."""
    alias: str = ""
    """The id that the plugin uses, when that is an alias of `bank`."""
    injects: str = ""
    buttons: Buttons = ()
    from_bank: bool = False
    """No hook on this machine left a trace, so the conversations in its bank may be anybody's."""
    activity: list[DayActivity] = field(default_factory=list)
    """The days on which something happened, oldest first."""
    conversation: str = ""
    """The id of its latest document in `bank`."""
    elsewhere: bool = False
    """It uses another server than the dashboard."""


@dataclass
class DayCounts:
    day: date
    recalls: int = 0
    retains: int = 0
    failures: int = 0


@dataclass
class GitStatus:
    state: str
    """synced, behind, differs, missing, off, stored (HEAD is not known), or "" when no plugin ingests git here."""
    behind: int | None = None


@dataclass
class TeamSummary:
    """What other machines report of a repo."""

    key: str
    state: str
    """The worst verdict, or "quiet" when all those machines are."""
    cause: str
    fix: str
    counts: list[tuple[str, int]]
    recall_at: datetime | None
    retain_at: datetime | None


@dataclass
class RepoReport:
    key: str
    name: str
    """Empty for the records that name no repo."""
    path: str
    shown_path: str
    verdict: Verdict
    cause: str
    agents: list[AgentReport]
    bank: str
    bank_exists: bool
    recall_at: datetime | None
    retain_at: datetime | None
    git: GitStatus
    pages: int | None
    survey: str
    exploration: ExplorationSummary | None
    warnings: list[Risk]
    days: list[DayCounts]
    added: bool = False
    team: TeamSummary | None = None


@dataclass
class ScanReport:
    at: datetime
    home: str
    server: str
    server_error: str
    repos: list[RepoReport] = field(default_factory=list)
    """Worst first."""
    unused: list[AgentReport] = field(default_factory=list)
    """Plugins that are installed for the whole machine and have not run in any repo."""
    notices: list[str] = field(default_factory=list)
    warnings: list[Risk] = field(default_factory=list)
    """About those plugins."""
