"""The repos, banks and screens that the search box can jump to."""

import time
from collections.abc import Iterable, Iterator

from django.urls import reverse

from dashboard import hooks
from dashboard.server.connection import Connection
from pages.search import bank_names
from pages.search.bank_names import BankNames
from pages.search.index import analysis
from pages.search.query.parsing import Query

MAX_JUMPS = 3
#: Fewer letters begin too many screens' names to mean one.
MIN_SCREEN_LETTERS = 3

#: Each screen's name and route, and other words that it answers to.
_SCREENS = [
    ("Repos", "home:home", "home"),
    ("All banks", "banks:list", ""),
    ("Add a repo", "explorer:start", "explore"),
    ("Connect an agent", "repos:connect", ""),
    ("Health of all repos", "repos:list", ""),
    ("Team", "team:grid", ""),
    ("Alerts", "alerts:list", ""),
    ("Templates", "seeding:gallery", ""),
    ("Spend", "banks:all_spend", ""),
    ("Connection", "server:connection", "server"),
    ("New bank", "banks:create", ""),
]
_FOR_EDITORS = {"explorer:start", "banks:create"}
#: Where a bank stands for a repo, the repo has these tabs.
_OF_REPO = {"Activity": "repos:activity", "Health": "repos:repo"}
_BANK_SCREENS = [
    ("Wiki", "pages:bank", "pages"),
    ("Activity", "feed:learned", "learned"),
    ("Health", "banks:health", ""),
    ("Memory", "banks:memories", "memories"),
    ("Documents", "banks:documents", ""),
    ("Entities", "banks:entities", ""),
    ("Models", "banks:models", ""),
    ("Directives", "banks:directives", ""),
    ("Console", "search:console", "recall reflect retain"),
    ("Operations", "banks:operations", ""),
    ("Spend", "banks:spend", "budget"),
    ("Settings", "banks:settings", ""),
]

_kept: dict[str, tuple[float, list[hooks.Destination]]] = {}


def matching(
    connection: Connection, query: Query, banks: Iterable[str], here: str = "", *, editor: bool = True
) -> list[hooks.Destination]:
    """Those whose name holds every word: the very name first, then the shortest. `here` is the open bank."""
    words = [analysis.fold(word) for word in query.text.split()]
    if not query.terms or query.is_sentence or query.banks or query.tags or query.folders:
        return []
    names, banks = bank_names.of(connection), [*banks]

    def closeness(name: str) -> tuple[bool, int, str]:
        return not _begins_a_word(words[0], name), len(name), name

    def nearest(words: list[str]) -> list[str]:
        fitting = (bank for bank in banks if _fits(words, f"{names[bank]} {bank}"))
        return sorted(fitting, key=lambda bank: closeness(names[bank]))[:MAX_JUMPS]

    found = [
        hooks.Destination(
            "repo" if bank in names.repos else "bank", names[bank], "", reverse("pages:bank", args=[bank])
        )
        for bank in nearest(words)
    ]
    taken = {place.name for place in found}
    found += [place for place in _others(connection) if _fits(words, place.name) and place.name not in taken]
    found.sort(key=lambda place: closeness(place.name))
    found += _screens_of([here] if here else [], words, names)
    found += [
        hooks.Destination("", name, "", reverse(route))
        for name, route, also in _SCREENS
        if _names_screen(words, name, also) and (editor or route not in _FOR_EDITORS)
    ]
    if len(words) > 1 and any(_names_screen(words[-1:], name, also) for name, _, also in _BANK_SCREENS):
        found += _screens_of(nearest(words[:-1]), words[-1:], names)
    return found[:MAX_JUMPS]


def _screens_of(banks: list[str], words: list[str], names: BankNames) -> Iterator[hooks.Destination]:
    for name, route, also in _BANK_SCREENS:
        for bank in banks if _names_screen(words, name, also) else ():
            repo = names.repos.get(bank)
            url = reverse(_OF_REPO[name], args=[repo.key]) if repo and name in _OF_REPO else reverse(route, args=[bank])
            yield hooks.Destination("", name, names[bank], url)


def _names_screen(words: list[str], name: str, also: str) -> bool:
    return len("".join(words)) >= MIN_SCREEN_LETTERS and all(_begins_a_word(word, f"{name} {also}") for word in words)


def _fits(words: list[str], name: str) -> bool:
    folded = analysis.fold(name)
    # A letter or two would be found inside most names.
    return words[0] in folded and all(
        (len(word) > 2 and word in folded) or _begins_a_word(word, name) for word in words
    )


def _begins_a_word(word: str, name: str) -> bool:
    folded = f" {analysis.fold(name)}"
    at = 0
    while (at := folded.find(word, at + 1)) > 0:
        if not folded[at - 1].isalnum():
            return True
    return False


def _others(connection: Connection) -> list[hooks.Destination]:
    until, places = _kept.get(connection.key, (0, []))
    if time.monotonic() >= until:
        places = hooks.destinations.collect(connection)
        _kept[connection.key] = (time.monotonic() + bank_names.KEEP_SECONDS, places)
    return places
