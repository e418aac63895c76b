"""One shape for every plugin's records, and the bounded history that is kept of them."""

from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import Any, Literal, NamedTuple

from dashboard.repos.records.activity import ActivityHistory, Origin

DAYS_DRAWN = 14
MAX_KEPT = 20_000
#: Clocks differ a little; beyond this, a time is in the future.
SKEW = timedelta(minutes=10)

Step = Literal["start", "recall", "pages", "retain", "git", "deletion", "server", "daemon", "file", "rival"]
Outcome = Literal["ok", "empty", "error", "skipped", "unfinished"]
#: A day, a bank, a folder, and "recalls", "retains" or "failures".
CountKey = tuple[date, str, str, str]


class Event(NamedTuple):
    at: datetime
    plugin: str
    agent: str
    step: Step
    outcome: Outcome
    reason: str = ""
    """A word of ours, never the plugin's text."""
    bank: str = ""
    folder: str = ""
    session: str = ""
    document: str = ""
    project: str = ""
    url: str = ""
    number: int | None = None
    """An error's HTTP status, a recall's results, a retain's messages, a skipped turn or a start's milliseconds."""
    inferred: bool = False
    """Deduced from a file that lay there. Its time is too rough to order it among the others."""
    misdated: bool = False
    """It claimed a time in the future, and `at` is our estimate."""

    @property
    def key(self) -> tuple[Any, ...]:
        subject = self.document if self.step == "deletion" else ""
        return self.plugin, self.agent, self.step, self.outcome, self.bank, self.folder, self.inferred, subject

    @property
    def origin(self) -> Origin:
        return Origin(self.plugin, self.agent, self.bank, self.folder)

    @property
    def answered(self) -> bool:
        return self.outcome in ("ok", "empty")


class EventHistory:
    """The latest event of each kind for each repo and agent, and counts by day. Its size does not follow a log's."""

    def __init__(self, now: datetime) -> None:
        self.now = now
        self.latest: dict[tuple[Any, ...], Event] = {}
        self.days: Counter[CountKey] = Counter()
        self.positions: dict[str, dict[str, Any]] = {}
        """How far each log has been read."""
        self.first_day = now.date() - timedelta(days=DAYS_DRAWN - 1)
        self.activity = ActivityHistory(self.first_day)

    def add(self, event: Event, *, maybe_seen: bool = False) -> None:
        key = event.key
        known = self.latest.get(key)
        if maybe_seen and known and known.at >= event.at:
            return
        if known is None or known.at <= event.at:
            self.latest[key] = event
        if (column := _column(event)) and (day := event.at.date()) >= self.first_day:
            self.days[day, event.bank, event.folder, column] += 1
        if len(self.latest) > MAX_KEPT:
            self.latest = dict(sorted(self.latest.items(), key=lambda item: item[1].at)[MAX_KEPT // 4 :])
        if len(self.days) > MAX_KEPT * 3:
            self.days = Counter(dict(sorted(self.days.items())[MAX_KEPT:]))


def _column(event: Event) -> str:
    if event.inferred or event.step not in ("recall", "retain") or event.reason == "no_bank":
        return ""
    return "failures" if event.outcome == "error" else f"{event.step}s" if event.answered else ""


def newest(events: Iterable[Event]) -> Event | None:
    return max(events, key=lambda event: event.at, default=None)
