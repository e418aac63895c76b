"""The feed: for each day, one entry for each source of new facts and for each author of page changes."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from typing import Any

from dashboard.banks import authors
from dashboard.hindsight.types import Memory
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection
from pages.editing import corrections
from pages.feed import page_changes
from pages.feed.page_changes import Change

#: The most that is read of one day's facts, and again of its invalidated ones.
MAX_FACTS = 5000
_DAY = timedelta(days=1)
#: These store many documents at a time, and the last stores none.
_BULK = {authors.EXPLORER: "exploration", authors.GIT: "commits", authors.SERVER: "observations"}


@dataclass(frozen=True)
class Entry:
    day: date
    #: "conversation", "correction", "document", "pages", or one of `_BULK`.
    kind: str
    #: Tells it from the day's other entries.
    source: str
    author: authors.Author
    at: datetime | None
    document_id: str = ""
    facts: list[Memory] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    #: The name of the page that a correction is to, unless that is gone.
    page_name: str = ""

    @property
    def items(self) -> list[Any]:
        return self.facts or self.changes


class Feed:
    """Newest first. A day is read only when the reader gets to it.

    The server filters and sorts by when it stored a fact, but does not give that time. So each day is asked for.
    """

    def __init__(self, connection: Connection, tree: Tree, first: date, last: date) -> None:
        self.connection, self.tree, self.first, self.last = connection, tree, first, last
        self.has_facts = connection.client.abilities().date_filter
        #: The days so far that hold more than was read.
        self.cut: list[date] = []

    def __iter__(self) -> Iterator[Entry]:
        states = [state for state in (False, True) if self.has_facts and self._holds_any(state)]
        for back in range((self.last - self.first).days + 1):
            day = self.last - back * _DAY
            facts = [fact for state in states for fact in self._facts(day, state)]
            changes = page_changes.between(self.connection, self.tree, _start(day), _start(day) + _DAY)
            found = [*_of_facts(day, facts, self.tree), *_of_changes(day, changes)]
            yield from sorted(found, key=lambda entry: (entry.at or _start(day), entry.source), reverse=True)

    def _holds_any(self, invalidated: bool) -> bool:
        window = _window(self.first, self.last)
        return (
            self.connection.client.memories.list(self.tree.bank, invalidated=invalidated, limit=1, **window).total > 0
        )

    def _facts(self, day: date, invalidated: bool) -> list[Memory]:
        stored = self.connection.client.memories.all(self.tree.bank, invalidated=invalidated, **_window(day, day))
        facts = list(islice(stored, MAX_FACTS + 1))
        if len(facts) > MAX_FACTS and day not in self.cut:
            self.cut.append(day)
        return facts[:MAX_FACTS]


def _start(day: date) -> datetime:
    return datetime.combine(day, time.min, UTC)


def _window(first: date, last: date) -> dict[str, Any]:
    return {"since": _start(first), "until": _start(last) + _DAY, "time_field": "created_at"}


def _of_facts(day: date, facts: list[Memory], tree: Tree) -> Iterator[Entry]:
    groups = defaultdict(list)
    for fact in sorted(facts, key=_place_in_document):
        if kind := _BULK.get(authors.of(fact).agent):
            groups[kind, ""].append(fact)
        elif corrections.page_of(fact.document_id or ""):
            groups["correction", fact.document_id or ""].append(fact)
        else:
            groups["conversation" if authors.is_conversation(fact) else "document", fact.document_id or ""].append(fact)
    for (kind, document_id), group in groups.items():
        who = {authors.of(fact) for fact in group}
        agents = {author.agent for author in who}
        author = who.pop() if len(who) == 1 else authors.Author(agents.pop() if len(agents) == 1 else "")
        # Changing a fact moves its time of writing on, so the earliest is the nearest to when they were stored.
        at = min((each.updated_at for each in group if each.updated_at and each.updated_at.date() == day), default=None)
        page = tree.nodes.get(corrections.page_of(document_id))
        yield Entry(
            day, kind, f"{kind}:{document_id}", author, at, document_id, group, page_name=page.name if page else ""
        )


def _place_in_document(fact: Memory) -> tuple[str, int, str, str]:
    """A chunk's id ends in its number. Correcting or invalidating a fact does not move it."""
    return fact.document_id or "", len(fact.chunk_id or ""), fact.chunk_id or "", fact.id


def _of_changes(day: date, changes: list[Change]) -> Iterator[Entry]:
    groups = defaultdict(list)
    for change in changes:
        groups[change.author].append(change)
    for author, group in groups.items():
        yield Entry(day, "pages", f"pages:{author.agent}:{author.person}", author, group[0].at, changes=group)
