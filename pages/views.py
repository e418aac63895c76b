"""The reader. An open screen polls its own URL with ?seen=, and gets only the parts that have changed."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.hindsight.knowledge import Node
from dashboard.mirror import packing, page_cache, tree_cache
from dashboard.mirror.models import PageCopy
from dashboard.mirror.tree import Tree
from dashboard.server import connection
from dashboard.web.htmx import HtmxRequest
from pages import page_table
from pages.links import render_page
from pages.lookup import node_or_404
from pages.sidebar import Sidebar
from pages.states import PageStates

#: Half the polling interval, so that every poll of a lone tab reaches the server.
POLL_MAX_AGE_SECONDS = 5


@require_safe
def folder(request: HtmxRequest, bank: str, node_id: str | None = None) -> HttpResponse:
    if node_id:
        tree, node = node_or_404(bank, node_id, "folder", _max_age(request))
    else:
        tree, node = tree_cache.get(connection.current(), bank, _max_age(request)), None
    states = PageStates.load(connection.current(), tree.bank)
    state = _state(tree, states, tree.digest, tree.error)
    if request.GET.get("seen") == state:
        return HttpResponse(status=204)
    table = page_table.build(connection.current(), tree, node, states, request)
    return _screen(request, "folder", tree, node, state, states, table=table)


@require_safe
def page(request: HtmxRequest, bank: str, node_id: str) -> HttpResponse:
    tree, node = node_or_404(bank, node_id, "page", _max_age(request))
    copy = _text(tree, node, _max_age(request))
    states = PageStates.load(connection.current(), tree.bank)
    state = _state(tree, states, packing.digest(copy.digest, repr(node)), tree.error or copy.error)
    if request.GET.get("seen") == state:
        return HttpResponse(status=204)
    text = render_page(connection.current(), tree, node, copy.body)
    shown = states.of(node, empty=not copy.body)
    return _screen(request, "page", tree, node, state, states, page=copy, text=text, state_shown=shown)


@require_safe
def rows(request: HttpRequest, bank: str, node_id: str) -> HttpResponse:
    tree, node = node_or_404(bank, node_id, "folder")
    return HttpResponse(Sidebar(tree, PageStates.load(connection.current(), tree.bank)).rows(node))


def _max_age(request: HttpRequest) -> float:
    return POLL_MAX_AGE_SECONDS if "seen" in request.GET else tree_cache.MAX_AGE_SECONDS


def _text(tree: Tree, node: Node, max_age: float) -> PageCopy:
    server = connection.current()
    if tree.error and (copy := page_cache.cached(server, tree.bank, node.id)):
        copy.error = tree.error
        return copy
    return page_cache.get(server, tree.bank, node.id, max_age)


def _state(tree: Tree, states: PageStates, content: str, error: str) -> str:
    known = packing.digest(repr(sorted(states.known.items()))) if states.known else ""
    return f"{tree.digest}{known}.{content}{known}.{packing.digest(error) if error else ''}"


def _screen(
    request: HtmxRequest, name: str, tree: Tree, node: Node | None, state: str, states: PageStates, **context: Any
) -> HttpResponse:
    copy = context.get("page")
    seen = request.GET.get("seen", "").split(".")
    polled = len(seen) == 3 and bool(request.htmx)
    query = request.GET.copy()
    query["seen"] = state
    context |= {
        "bank": tree.bank,
        "tab": "pages",
        "tree": tree,
        "node": node,
        "trail": tree.ancestors(node.id) if node else [],
        "sidebar": Sidebar(tree, states, node),
        "poll_query": query.urlencode(),
        "outage": tree.error or (copy and copy.error),
        "copied_at": copy.checked_at if copy and copy.error else tree.fetched_at,
        "content_template": f"pages/_{name}.html",
        "tree_is_new": polled and seen[0] != state.split(".")[0],
        "content_is_new": polled and seen[1] != state.split(".")[1],
    }
    # The links that the fragments draw must not carry the poll's own parameter.
    del query["seen"]
    request.GET = query  # type: ignore[assignment]
    return render(request, "pages/_changes.html" if polled else f"pages/{name}.html", context)
