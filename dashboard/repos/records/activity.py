"""The sessions that the records name, and counts of the records that name none. Ids, days and numbers; never text.

Days are ISO strings in UTC, so that all of it is stored as it is.
"""

import sys
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

MAX_SESSIONS = 5000
MAX_TURNS = 100_000
MAX_TALLIES = 5000
#: A session that is resumed within this time is known again, and its earlier turns are not counted anew.
REMEMBERED = timedelta(days=60)
_PRUNE_EVERY = 20_000

#: A session began; a session was given memory; Cursor's rules file in a repo was written anew.
Signal = Literal["start", "injection", "rules"]


def day_of(at: datetime) -> str:
    return sys.intern(at.date().isoformat())


class Origin(NamedTuple):
    plugin: str
    agent: str
    bank: str
    folder: str


@dataclass
class Tally:
    at: datetime
    """Of the latest record that was counted."""
    days: dict[str, int] = field(default_factory=dict)


@dataclass
class Session:
    days: list[str] = field(default_factory=list)
    """On which it was seen, in order. The first is the day that it began."""
    bank: str = ""
    folder: str = ""
    given: bool | None = None
    """Whether its files show that it got memory. None if they were never seen."""
    turns: dict[str, tuple[str, int, int, int]] = field(default_factory=dict)
    """By turn number: the day, searches, reads and credited replies."""
    expired: int = -1
    """The last turn that is too old to be kept."""

    def add_turn(self, number: int, day: str, searches: int, reads: int, credited: bool) -> None:
        """The plugin repeats turns. The last line has the right counts, and the first the right day."""
        if known := self.turns.get(str(number)):
            day = min(day, known[0])
        elif number <= self.expired:
            return
        self.turns[str(number)] = day, searches, reads, int(credited)

    def expire(self, first_day: str) -> None:
        if self.days[0] < first_day:
            self.expired = max([self.expired, *(int(n) for n, turn in self.turns.items() if turn[0] < first_day)])
            self.turns = {number: turn for number, turn in self.turns.items() if turn[0] >= first_day}
            self.days = [day for day in self.days if day >= first_day or day in (self.days[0], self.days[-1])]


class ActivityHistory:
    def __init__(self, first_day: date) -> None:
        self.first_day = first_day
        self.sessions: dict[tuple[str, str, str], Session] = {}
        """By plugin, agent and id."""
        self.tallies: dict[tuple[Origin, Signal], Tally] = {}
        self._added = 0

    def session(self, plugin: str, agent: str, name: str, at: datetime) -> Session:
        """Notes that this session was seen then."""
        self._grow()
        if (session := self.sessions.get((plugin, agent, name))) is None:
            session = self.sessions[plugin, agent, name] = Session()
        if (day := day_of(at)) not in session.days:
            session.days = sorted([*session.days, day])
        return session

    def count(self, origin: Origin, signal: Signal, at: datetime, *, maybe_seen: bool) -> None:
        if at.date() < self.first_day:
            return
        self._grow()
        tally = self.tallies.setdefault((origin, signal), Tally(at))
        if not (maybe_seen and tally.days and at <= tally.at):
            tally.at, tally.days[day_of(at)] = max(at, tally.at), tally.days.get(day_of(at), 0) + 1

    def prune(self) -> None:
        """Drops what is too old, and then the oldest of what is too much."""
        first_day, forgotten = self.first_day.isoformat(), (self.first_day - REMEMBERED).isoformat()
        turns = 0
        by_age = sorted(self.sessions.items(), key=lambda item: item[1].days[-1])
        for index, (key, session) in enumerate(reversed(by_age)):
            session.expire(first_day)
            turns += len(session.turns)
            if index >= MAX_SESSIONS or turns > MAX_TURNS or session.days[-1] < forgotten:
                del self.sessions[key]
        for tally in self.tallies.values():
            tally.days = {day: number for day, number in tally.days.items() if day >= first_day}
        recent = sorted((item for item in self.tallies.items() if item[1].days), key=lambda item: item[1].at)
        self.tallies = dict(recent[-MAX_TALLIES:])

    def _grow(self) -> None:
        self._added += 1
        if self._added % _PRUNE_EVERY == 0:
            self.prune()
