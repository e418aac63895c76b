"""Places where one app adds to another's screen without being imported by it.

An app registers its functions in its own `hooks.py`, which is loaded at start. They run while a screen is
drawn, so they read our database and never wait for Hindsight.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, Literal, ParamSpec, TypeVar

from dashboard.server.connection import Connection

P = ParamSpec("P")
T = TypeVar("T")


class Hook(Generic[P, T]):
    def __init__(self) -> None:
        self._functions: list[Callable[P, Iterable[T]]] = []

    def register(self, function: Callable[P, Iterable[T]]) -> Callable[P, Iterable[T]]:
        self._functions.append(function)
        return function

    def __iter__(self) -> Iterator[Callable[P, Iterable[T]]]:
        return iter(self._functions)

    def collect(self, *args: P.args, **kwargs: P.kwargs) -> list[T]:
        return [item for function in self._functions for item in function(*args, **kwargs)]


@dataclass(frozen=True)
class Attention:
    """Something wrong, and the screen that fixes it."""

    level: Literal["bad", "warn"]
    text: str
    bank: str
    url: str
    remedy: str


@dataclass(frozen=True)
class Failure:
    """Something that is worth an alert, for as long as it is listed."""

    #: The same for as long as it is the same thing that fails, whatever the cause.
    key: str
    #: What fails, such as "Cursor in shop, on laptop-1".
    subject: str
    cause: str
    fix: str
    url: str
    #: Nothing shows whether it fails now. That starts no alert, and ends none.
    in_doubt: bool = False


@dataclass(frozen=True)
class State:
    """How a page or a repo stands, as a badge shows it."""

    tone: Literal["bad", "warn", "busy", "off", "ok"]
    label: str
    url: str = ""
    #: For a warning in the tree, where there is room for one word.
    word: str = ""


def worst(states: Iterable[tuple[str, State]]) -> dict[str, State]:
    """For each key, the state that most needs saying."""
    order = ("ok", "off", "busy", "warn", "bad")
    return dict(sorted(states, key=lambda pair: order.index(pair[1].tone)))


@dataclass(frozen=True)
class RepoState:
    """How a repo's explored pages in one bank stand."""

    identity: str
    bank: str
    state: State


@dataclass(frozen=True)
class Description:
    """What an explored repo is, in its own words, and its languages and frameworks. Either may be empty."""

    identity: str
    bank: str
    text: str
    stack: str
    #: Where another repo is at the top of the bank: the id of this one's first page, and how many it has.
    first_page: str = ""
    pages: int = 0


@dataclass(frozen=True)
class Destination:
    """A screen that the search box can jump to."""

    kind: str
    name: str
    detail: str
    url: str


@dataclass(frozen=True)
class ExplorationSpend:
    bank: str
    at: datetime
    model: str
    input_tokens: int
    output_tokens: int
    usd: float | None  # None where the price is unknown.
    url: str


attention: Hook[[Connection], Attention] = Hook()
failures: Hook[[Connection], Failure] = Hook()
#: Given the key of a failure that is no longer listed: a sentence, if that is because the thing itself is gone.
gone: Hook[[Connection, str], str] = Hook()
destinations: Hook[[Connection], Destination] = Hook()
#: Pairs of a bank's id and its number of pages, for the banks whose tree we hold.
page_counts: Hook[[Connection], tuple[str, int]] = Hook()
#: Given a bank and a page's id: functions that turn the page's inline code into a URL, or None.
code_links: Hook[[Connection, str, str], Callable[[str], str | None]] = Hook()
#: Given a bank: pairs of a page's id and its state, for the pages of which we know more than the server.
page_states: Hook[[Connection, str], tuple[str, State]] = Hook()
repo_states: Hook[[Connection], RepoState] = Hook()
#: Of the repos that have pages in these banks.
descriptions: Hook[[Connection, Sequence[str]], Description] = Hook()
#: Each exploration since a moment that used a model.
exploration_spend: Hook[[Connection, datetime], ExplorationSpend] = Hook()
