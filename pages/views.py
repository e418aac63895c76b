"""The reader.

An open screen polls its own URL with ?seen=, and gets only the parts that have changed. Going to another page, the
script asks for it with ?shown=, and gets the tree only if the one that it shows will not do.
"""

from typing import Any
from urllib.parse import unquote

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from dashboard.hindsight.knowledge import Node
from dashboard.mirror import packing, page_cache, tree_cache
from dashboard.mirror.models import PageCopy
from dashboard.mirror.tree import Tree
from dashboard.repos.reports import report_store
from dashboard.server import connection
from dashboard.web.htmx import HtmxRequest
from pages import page_table
from pages.links import Links, render_page
from pages.lookup import node_or_404
from pages.sidebar import Sidebar
from pages.states import PageStates

#: Half the polling interval, so that every poll of a lone tab reaches the server.
POLL_MAX_AGE_SECONDS = 5
#: For a click's copy of a page that the tree shows to be unchanged. The next poll asks the server all the same.
UNCHANGED_MAX_AGE_SECONDS = 365 * 24 * 3600


@require_safe
def front(request: HtmxRequest, bank: str) -> HttpResponse:
    """The first page in reading order. With a parameter of the table, or without pages, the table."""
    tree = tree_cache.get(connection.current(), bank, _max_age(request))
    if not tree.pages or not page_table.PARAMETERS.isdisjoint(request.GET):
        return _table(request, tree, None)
    if "seen" in request.GET and request.htmx:
        # A page polls its own URL, so this is the empty state, which has got its first page.
        return HttpResponseClientRefresh()
    return _page(request, tree, tree.pages[0], poll_path=Links(tree).url(tree.pages[0]))


@require_safe
def folder(request: HtmxRequest, bank: str, node_id: str | None = None) -> HttpResponse:
    if node_id:
        return _table(request, *node_or_404(bank, node_id, "folder", _max_age(request)))
    return _table(request, tree_cache.get(connection.current(), bank, _max_age(request)), None)


@require_safe
def page(request: HtmxRequest, bank: str, node_id: str) -> HttpResponse:
    return _page(request, *node_or_404(bank, node_id, "page", _max_age(request)))


@require_safe
def source(request: HtmxRequest, bank: str, page_id: str) -> HttpResponse:
    """As plain text, which every browser shows where it would download text/markdown."""
    copy = _text(request, *node_or_404(bank, page_id, "page"))
    return HttpResponse(copy.body, content_type="text/plain; charset=utf-8")


@require_safe
def rows(request: HttpRequest, bank: str, node_id: str) -> HttpResponse:
    tree, node = node_or_404(bank, node_id, "folder")
    return HttpResponse(Sidebar(tree, PageStates.load(connection.current(), tree.bank)).rows(node))


def _table(request: HtmxRequest, tree: Tree, node: Node | None) -> HttpResponse:
    states = PageStates.load(connection.current(), tree.bank)
    state = _state(tree, states, tree.digest, tree.error)
    if request.GET.get("seen") == state:
        return HttpResponse(status=204)
    table = page_table.build(connection.current(), tree, node, states, request)
    return _screen(request, "folder", tree, node, state, states, table=table)


def _page(request: HtmxRequest, tree: Tree, node: Node, poll_path: str = "") -> HttpResponse:
    copy = _text(request, tree, node)
    states = PageStates.load(connection.current(), tree.bank)
    state = _state(tree, states, packing.digest(copy.digest, repr(node)), tree.error or copy.error)
    if request.GET.get("seen") == state:
        return HttpResponse(status=204)
    links = Links(tree)
    before, after = (each and {"name": each.name, "url": links.url(each)} for each in tree.neighbours(node.id))
    context = {
        "page": copy,
        "text": render_page(connection.current(), tree, node, copy.body),
        "state_shown": states.of(node, empty=not copy.body),
        "previous": before,
        "next": after,
        "poll_path": poll_path,
    }
    return _screen(request, "page", tree, node, state, states, **context)


def _max_age(request: HttpRequest) -> float:
    return POLL_MAX_AGE_SECONDS if "seen" in request.GET else tree_cache.MAX_AGE_SECONDS


def _is_click(request: HtmxRequest) -> bool:
    return "shown" in request.GET and bool(request.htmx)


def _text(request: HtmxRequest, tree: Tree, node: Node) -> PageCopy:
    server = connection.current()
    if tree.error and (copy := page_cache.cached(server, tree.bank, node.id)):
        copy.error = tree.error
        return copy
    if _is_click(request):
        copy = page_cache.get(server, tree.bank, node.id, UNCHANGED_MAX_AGE_SECONDS)
        if copy.error or copy.stamp == node.updated_at:
            return copy
    return page_cache.get(server, tree.bank, node.id, _max_age(request))


def _state(tree: Tree, states: PageStates, content: str, error: str) -> str:
    known = packing.digest(repr(sorted(states.known.items()))) if states.known else ""
    return f"{tree.digest}{known}.{content}{known}.{packing.digest(error) if error else ''}"


def _screen(
    request: HtmxRequest, name: str, tree: Tree, node: Node | None, state: str, states: PageStates, **context: Any
) -> HttpResponse:
    copy = context.get("page")
    tree_state, content_state, _ = state.split(".")
    seen = request.GET.get("seen", "").split(".")
    polled, clicked = len(seen) == 3 and bool(request.htmx), _is_click(request)
    opened = {unquote(each) for each in request.headers.get("Open-Folders", "").split()}
    context |= {
        "bank": tree.bank,
        "tab": "pages",
        "title": f"{node.name if node else 'All pages'} · {report_store.name_of(connection.current(), tree.bank)}",
        "tree": tree,
        "node": node,
        "trail": tree.ancestors(node.id) if node else [],
        "sidebar": Sidebar(tree, states, node, opened),
        "outage": tree.error or (copy and copy.error),
        "copied_at": copy.checked_at if copy and copy.error else tree.fetched_at,
        "content_template": f"pages/_{name}.html",
        "clicked": clicked,
        "tree_state": tree_state,
        "tree_is_new": tree_state != (request.GET["shown"] if clicked else seen[0]),
        "content_is_new": polled and seen[1] != content_state,
    }
    # The links that the fragments draw must not carry the script's own parameters.
    query = request.GET.copy()
    query.pop("shown", None)
    query["seen"] = state
    context["poll_query"] = query.urlencode()
    del query["seen"]
    request.GET = query  # type: ignore[assignment]
    template = "_clicked" if clicked else "_changes" if polled else "reader"
    return render(request, f"pages/{template}.html", context)
