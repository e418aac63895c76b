"""Entries that are worded before it is known which page has room for them."""

from collections.abc import Iterable
from typing import NamedTuple

from explorer.survey.docs import prose
from explorer.survey.pages.builder import PageBuilder
from explorer.survey.pages.markup import listed, quoted


class Entry(NamedTuple):
    markdown: str
    fact: str
    weight: float
    date: str = ""


def size(entries: Iterable[Entry]) -> int:
    return sum(len(entry.markdown) + 3 for entry in entries)


def fitting(entries: Iterable[Entry], room: int) -> list[Entry]:
    """The first ones, as far as they fit into so many characters."""
    kept = []
    for entry in entries:
        if (room := room - size([entry])) < 0:
            break
        kept.append(entry)
    return kept


def add_list(builder: PageBuilder, heading: str, entries: list[Entry]) -> None:
    if entries:
        builder.heading(heading)
    for entry in entries:
        builder.bullet(entry.markdown)
        builder.fact(entry.fact, entry.weight, entry.date)


def such_as(titles: list[str]) -> str:
    """The end of a page's first sentence, which is all that a search hit shows."""
    shown = [quoted(prose.shorten(title, 60)) for title in titles[:3]]
    return f", such as {listed(shown)}." if shown else "."
