"""The banks and repos that the search box can jump to."""

import time
from collections.abc import Iterable

from django.urls import reverse

from dashboard import hooks
from dashboard.server.connection import Connection
from pages.search.index import analysis
from pages.search.query.parsing import Query

MAX_JUMPS = 3
#: The other apps' lists are read once for a burst of keystrokes.
KEEP_SECONDS = 3

_kept: dict[str, tuple[float, list[hooks.Destination]]] = {}


def matching(connection: Connection, query: Query, banks: Iterable[str]) -> list[hooks.Destination]:
    """Those whose name holds every word: the very name first, then the shortest."""
    words = [analysis.fold(word) for word in query.text.split()]
    if not query.terms or query.is_sentence or query.banks or query.tags or query.folders:
        return []

    def fits(name: str) -> bool:
        folded = analysis.fold(name)
        # A letter or two would be found inside most names.
        return words[0] in folded and all(
            (len(word) > 2 and word in folded) or _begins_a_word(word, name) for word in words
        )

    def closeness(name: str) -> tuple[bool, int, str]:
        return not _begins_a_word(words[0], name), len(name), name

    near = sorted(filter(fits, banks), key=closeness)[:MAX_JUMPS]
    found = [hooks.Destination("bank", bank, "", reverse("pages:bank", args=[bank])) for bank in near]
    taken = {place.url for place in found}
    found += [place for place in _others(connection) if fits(place.name) and place.url not in taken]
    return sorted(found, key=lambda place: closeness(place.name))[:MAX_JUMPS]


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
        _kept[connection.key] = (time.monotonic() + KEEP_SECONDS, places)
    return places
