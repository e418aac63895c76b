"""Turns a case's sessions and tallies into its activity by day."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date

from dashboard.plugins.catalog import CURSOR, UNIFIED
from dashboard.repos.records.activity import Session, Signal
from dashboard.repos.reports.report import DayActivity
from dashboard.repos.scan.cases import Case

Signals = Counter[tuple[date, Signal]]


def days_of(case: Case, former: Iterable[Case], first_day: date) -> list[DayActivity]:
    """`former` are the same agent's cases in this repo with banks that it has since left."""
    cases = [case, *former]
    sessions = [session for each in cases for session in each.seen_sessions]
    signals: Signals = Counter()
    for signal, tally in (pair for each in cases for pair in each.tallies):
        signals.update({(date.fromisoformat(day), signal): number for day, number in tally.days.items()})
    if case.plugin is UNIFIED:
        days = [*_unified(case, sessions, signals)]
    elif case.plugin is CURSOR:
        days = [*_cursor(sessions, signals, first_day)]
    else:
        # These recall at each prompt and name no session, so a day's recalls prove one session and no more.
        days = [DayActivity(day, 1, 1) for day in sorted({day for day, _ in signals})]
    days = [each for each in days if each.day >= first_day]
    # A bank holds everybody's conversations, so they are not counted. They do show that zero would be wrong.
    return days or unmeasured(day for document in case.documents if (day := document.at.date()) >= first_day)


def unmeasured(days: Iterable[date]) -> list[DayActivity]:
    return [DayActivity(day) for day in sorted({*days})]


def _unified(case: Case, sessions: list[Session], signals: Signals) -> Iterator[DayActivity]:
    begun, active = _by_first_day(sessions), {day for session in sessions for day in session.days}
    turns = defaultdict(list)
    for session in sessions:
        for written, *counts in session.turns.values():
            turns[date.fromisoformat(written)].append(counts)
    for day in sorted({*begun, *turns, *(day for day, _ in signals)}):
        starts, injections = signals[day, "start"], signals[day, "injection"]
        # A start is logged again when a session is resumed or compacted, so ids count where there are any.
        unnamed = min(starts, injections) if day.isoformat() in active else max(starts, injections)
        number = max(len(begun[day]), unnamed)
        given = min(number, max(injections, sum(bool(session.given) for session in begun[day])))
        row = DayActivity(day, number, given)
        lacks_files = len(begun[day]) < number or any(session.given is None for session in begun[day])
        if not given and lacks_files and (not starts or day in case.agent.unplaced_injections):
            row.given_memory = None
        if turns[day] or (case.agent.usage_since <= day and not case.setup.is_early):
            row.searches, row.reads, row.credited = map(sum, zip((0, 0, 0), *turns[day], strict=True))
        yield row


def _cursor(sessions: list[Session], signals: Signals, first_day: date) -> Iterator[DayActivity]:
    """A recall shows a session's start and a retain its id, perhaps on a later day. Either may have been missed."""
    begun, named, counted = _by_first_day(sessions), 0, 0
    for day in sorted(day for day in {*begun, *(day for day, _ in signals)} if day >= first_day):
        named += len(begun[day])
        number = max(signals[day, "start"], signals[day, "rules"], named - counted)
        counted += number
        if number:
            saw_recall = signals[day, "start"] or signals[day, "rules"]
            yield DayActivity(
                day, number, max(signals[day, "injection"], signals[day, "rules"]) if saw_recall else None
            )


def _by_first_day(sessions: list[Session]) -> dict[date, list[Session]]:
    begun = defaultdict(list)
    for session in sessions:
        begun[date.fromisoformat(session.days[0])].append(session)
    return begun
