"""Adds up the activity of agents, on this machine or others. All that it needs of each is its plugin and its days."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any, Literal

from dashboard.plugins import catalog
from dashboard.repos.records.events import DAYS_DRAWN
from dashboard.repos.reports.report import DayActivity
from dashboard.text import count

MEASURES = {
    "sessions": "Sessions",
    "given_memory": "Given memory",
    "searches": "Page searches",
    "reads": "Page reads",
    "credited": "Credited replies",
}
_LAST_RECALL = "keeps only its last good recall, so a day with one counts as one session. It logs no tool calls."
#: The plugins whose counts of sessions are a lower bound, and why.
_LOWER_BOUNDS = {
    catalog.CURSOR.id: "keeps only its last record, so its counts are a lower bound. It logs no tool calls.",
    **dict.fromkeys((catalog.CLAUDE_CODE.id, catalog.CODEX.id, catalog.CURSOR_CLI.id), _LAST_RECALL),
}
_UNMEASURED = {
    catalog.COPILOT_CLI.id: "Its plugin records no times, recalls or tool calls.",
    catalog.CLINE.id: "Its hooks record no sessions, recalls or tool calls.",
    **dict.fromkeys((catalog.OPENCODE.id, catalog.KITSONK.id), "Its plugin leaves no records."),
}


@dataclass(frozen=True)
class Source:
    label: str
    plugin: str
    person: str
    machine: str
    activity: Sequence[DayActivity] | None
    """None in a report from a release that did not count."""
    silent_since: datetime | None = None
    """When a machine that has gone quiet last reported."""

    @classmethod
    def of(cls, agent: Mapping[str, Any], person: str = "", machine: str = "") -> "Source":
        """From a stored `AgentReport`."""
        days = [DayActivity(**day) for day in agent["activity"]] if "activity" in agent else None
        return cls(agent["label"], agent["plugin"], person, machine, days)


@dataclass(frozen=True)
class Amount:
    value: int | None
    """None is not measured."""
    at_least: bool = False

    def __str__(self) -> str:
        if self.value is None:
            return "not measured"
        if self.at_least:
            return f"at least {self.value:,}" if self.value else "none seen"
        return f"{self.value:,}"


Amounts = dict[str, Amount]


@dataclass(frozen=True)
class Proof:
    """A link in the second half of the chain: that memory reached the agent."""

    link: Literal["given", "consulted", "credited"]
    state: Literal["proven", "absent", "unmeasured"]
    detail: str


@dataclass(frozen=True)
class AgentTotals:
    source: Source
    totals: Amounts
    days: dict[date, Amounts]
    note: str
    """What its records cannot show."""
    chain: list[Proof]


@dataclass(frozen=True)
class DayTotals:
    day: date
    totals: Amounts
    agents: list[tuple[Source, Amounts]]


@dataclass(frozen=True)
class Activity:
    first_day: date
    last_day: date
    totals: Amounts
    agents: list[AgentTotals]
    days: list[DayTotals]
    """Those on which something happened, newest first."""


def add_up(sources: Iterable[Source], today: date) -> Activity:
    first_day = today - timedelta(days=DAYS_DRAWN - 1)
    agents = [_agent(source, first_day, today) for source in sources]
    by_day = defaultdict(list)
    for agent in agents:
        for day, amounts in agent.days.items():
            by_day[day].append((agent.source, amounts))
    # An agent that is known to have held no session adds nothing, and no doubt either.
    counted = [agent for agent in agents if agent.days or agent.totals["sessions"] != Amount(0)] or agents
    unseen = [agent.totals for agent in agents if not agent.days and agent.totals["sessions"].value is None]
    days = [
        DayTotals(day, _sum([*(amounts for _, amounts in by_day[day]), *unseen]), by_day[day])
        for day in sorted(by_day, reverse=True)
    ]
    return Activity(first_day, today, _sum([agent.totals for agent in counted]), agents, days)


def _agent(source: Source, first_day: date, today: date) -> AgentTotals:
    at_least = source.plugin in _LOWER_BOUNDS
    rows = defaultdict(list)
    for row in source.activity or ():
        if first_day <= row.day <= today:
            rows[row.day].append({name: _amount(getattr(row, name), at_least) for name in MEASURES})
    days = {day: _sum(amounts) for day, amounts in rows.items()}
    totals = _sum([*days.values()])
    if not days and source.activity is not None and (at_least or source.plugin == catalog.UNIFIED.id):
        totals |= dict.fromkeys(("sessions", "given_memory"), Amount(0, at_least))
    note = _note(source, totals, bool(days))
    if source.silent_since:
        totals = {name: _amount(amount.value, at_least=True) for name, amount in totals.items()}
        note = f"Its machine has not reported since {source.silent_since:%Y-%m-%d %H:%M} UTC. {note}".strip()
    return AgentTotals(source, totals, days, note, _chain(totals))


def _amount(value: int | None, at_least: bool) -> Amount:
    return Amount(value, at_least and value is not None)


def _sum(parts: Sequence[Amounts]) -> Amounts:
    return {name: _total([part[name] for part in parts]) for name in MEASURES}


def _total(amounts: Sequence[Amount]) -> Amount:
    values = [amount.value for amount in amounts if amount.value is not None]
    at_least = len(values) < len(amounts) or any(amount.at_least for amount in amounts)
    return Amount(sum(values), at_least) if values else Amount(None)


def _note(source: Source, totals: Amounts, has_days: bool) -> str:
    if source.activity is None:
        return "Its report is from a release that did not count activity."
    if source.plugin in _UNMEASURED:
        return _UNMEASURED[source.plugin]
    if has_days and totals["sessions"].value is None:
        return "Only its bank shows activity: it ran on another machine, or its records name no repo or are gone."
    if source.plugin in _LOWER_BOUNDS:
        return f"Its plugin {_LOWER_BOUNDS[source.plugin]}"
    if source.plugin != catalog.UNIFIED.id:
        return "This version does not know what its plugin records."
    if not has_days:
        return "No session was recorded."
    gaps = {
        "searches": "No usage log covers {}: release 0.4 of the plugin logs no tool calls or credits.",
        "given_memory": "For {}, the session files that say who was given memory are gone.",
    }
    return " ".join(
        gap.format("some days" if totals[name].at_least else "these days")
        for name, gap in gaps.items()
        if totals[name].value is None or totals[name].at_least
    )


def _chain(totals: Amounts) -> list[Proof]:
    sessions, given, searches, reads, credited = (totals[name] for name in MEASURES)
    pages = f"{count(searches.value or 0, 'search', 'searches')}, {count(reads.value or 0, 'read')}"
    helped = count(given.value or 0, "session")
    if sessions.value and not given.at_least:
        helped = f"{given.value or 0:,} of {count(sessions.value, 'session')}"
    links: list[tuple[Literal["given", "consulted", "credited"], Amount, str]] = [
        ("given", given, helped),
        ("consulted", _total([searches, reads]), pages),
        ("credited", credited, count(credited.value or 0, "reply", "replies")),
    ]
    return [
        Proof(link, "proven", f"{'At least ' * amount.at_least}{detail} in {DAYS_DRAWN} days")
        if amount.value
        else Proof(link, "unmeasured", "")
        if amount.value is None
        else Proof(link, "absent", f"None {'seen ' * amount.at_least}in {DAYS_DRAWN} days")
        for link, amount, detail in links
    ]
