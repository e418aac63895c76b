"""The table of a bank's or folder's pages, and its filter."""

from __future__ import annotations

from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.http import QueryDict

from dashboard.hindsight.knowledge import Node
from dashboard.mirror.models import PageCopy
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection
from pages.links import Links

PAGE_SIZE = 50


@dataclass(frozen=True)
class Row:
    node: Node
    url: str
    folder: str
    empty: bool


@dataclass(frozen=True)
class Listing:
    rows: list[Row]
    page: Page[Node]
    unfiltered: int
    tags: list[str]
    name: str
    tag: str
    state: str


def build(connection: Connection, tree: Tree, folder: Node | None, query: QueryDict) -> Listing:
    """The pages under a folder, at any depth, that match ?name=, ?tag= and ?state=stale|failed."""
    pages = [node for node in tree.descendants(folder.id) if node.kind == "page"] if folder else tree.pages
    name, tag, state = query.get("name", "").strip(), query.get("tag", ""), query.get("state", "")
    words = name.casefold().split()
    matching = [
        node
        for node in pages
        if all(word in node.name.casefold() for word in words)
        and (not tag or tag in node.tags)
        and (state != "stale" or node.is_stale)
        and (state != "failed" or node.failed_at)
    ]
    page, links = Paginator(matching, PAGE_SIZE).get_page(query.get("page")), Links(tree)
    # The tree does not say whether a page has text. Our copies do, once they have been synced or read.
    copies = PageCopy.objects.on(connection, tree.bank).filter(page_id__in=[node.id for node in page])
    empty = set(copies.filter(body="").values_list("page_id", flat=True))
    rows = [
        Row(node, links.url(node), " / ".join(above.name for above in tree.ancestors(node.id)), node.id in empty)
        for node in page
    ]
    tags = sorted({each for node in pages for each in node.tags} | ({tag} if tag else set()))
    return Listing(rows, page, len(pages), tags, name, tag, state)
