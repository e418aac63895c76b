"""What the editing screens share: finding the node that a URL names, drawing a dialog, and leaving one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import Form
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from dashboard.hindsight import errors
from dashboard.hindsight.types import Node
from dashboard.mirror import tree_cache
from dashboard.mirror.tree import Tree
from dashboard.problems import Problem
from dashboard.server import connection


def locate(bank: str, node_id: str, kind: str = "") -> tuple[Tree, Node]:
    server = connection.current()
    tree = tree_cache.get(server, bank)
    if node_id not in tree.nodes:
        tree = tree_cache.get(server, bank, max_age=0)
    node = tree.nodes.get(node_id)
    if node is None or kind not in ("", node.kind):
        raise Http404(f"The bank “{bank}” has no such {kind or 'page or folder'}. It may be in the trash.")
    return tree, node


def about(tree: Tree, node: Node | None = None, **more: Any) -> dict[str, Any]:
    trail = tree.ancestors(node.id) if node and node.id in tree.nodes else []
    stale = tree if tree.error else None
    return {"bank": tree.bank, "tab": "pages", "node": node, "trail": trail, "stale": stale, **more}


def url_of(bank: str, kind: str, node_id: str | None) -> str:
    return reverse(f"pages:{kind}", args=[bank, node_id]) if node_id else reverse("pages:bank", args=[bank])


def number(text: str) -> int | None:
    """The id that a hidden field holds, if it holds one."""
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else None


def user_of(request: HttpRequest) -> str:
    return request.user.get_username()


def dialog(request: HttpRequest, name: str, context: dict[str, Any], status: int = 200) -> HttpResponse:
    """A small form: inside the reader's dialog when htmx asks, and otherwise as a screen of its own."""
    frame = "editing/_dialog.html" if request.headers.get("HX-Request") else "editing/dialog.html"
    response = render(request, f"editing/{name}.html", context | {"frame": frame}, status=status)
    response["Vary"] = "HX-Request"
    return response


def leave(request: HttpRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.headers.get("HX-Request") else redirect(url)


@contextmanager
def reported_in(form: Form) -> Iterator[None]:
    """Show a failure in the form, which keeps what was typed."""
    try:
        yield
    except (Problem, errors.HindsightError) as error:
        form.add_error(None, str(error))
