"""The table of a bank's or folder's pages, and its filter."""

from __future__ import annotations

from dataclasses import dataclass

from django.core.paginator import Page
from django.http import HttpRequest

from dashboard.hindsight.knowledge import Node
from dashboard.hooks import State
from dashboard.mirror.models import PageCopy
from dashboard.mirror.tree import Tree
from dashboard.server.connection import Connection
from dashboard.web import paging
from pages.links import Links
from pages.states import PageStates

PARAMETERS = frozenset({"name", "tag", "state", "page"})


@dataclass(frozen=True)
class PageRow:
    node: Node
    url: str
    folder: str
    state: State


@dataclass(frozen=True)
class PageTable:
    rows: list[PageRow]
    page: Page[Node]
    unfiltered: int
    tags: list[str]
    name: str
    tag: str
    state: str


def build(
    connection: Connection, tree: Tree, folder: Node | None, states: PageStates, request: HttpRequest
) -> PageTable:
    """The pages under a folder, at any depth, that match ?name=, ?tag= and ?state=stale|failed."""
    pages = [node for node in tree.descendants(folder.id) if node.kind == "page"] if folder else tree.pages
    query = request.GET
    name, tag, state = query.get("name", "").strip(), query.get("tag", ""), query.get("state", "")
    words = name.casefold().split()
    matching = [
        node
        for node in pages
        if all(word in node.name.casefold() for word in words)
        and (not tag or tag in node.tags)
        and (state != "stale" or (node.is_stale and node.id not in states.known) or states.of(node).word == "behind")
        and (state != "failed" or node.failed_at)
    ]
    page, links = paging.page_of(request, matching), Links(tree)
    # The tree does not say whether a page has text. Our copies do, once they have been synced or read.
    copies = PageCopy.objects.on(connection, tree.bank).filter(page_id__in=[node.id for node in page])
    empty = set(copies.filter(body="").values_list("page_id", flat=True))
    rows = [
        PageRow(
            node,
            links.url(node),
            " / ".join(above.name for above in tree.ancestors(node.id)),
            states.of(node, empty=node.id in empty),
        )
        for node in page
    ]
    tags = sorted({each for node in pages for each in node.tags} | ({tag} if tag else set()))
    return PageTable(rows, page, len(pages), tags, name, tag, state)
