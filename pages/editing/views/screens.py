"""What the editing screens share: their template context, drawing a dialog, and leaving one."""

import re
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from dashboard.hindsight.types import Node
from dashboard.mirror.tree import Tree
from dashboard.web.htmx import HtmxRequest


def node_context(tree: Tree, node: Node | None = None, **more: Any) -> dict[str, Any]:
    trail = tree.ancestors(node.id) if node and node.id in tree.nodes else []
    stale = tree if tree.error else None
    return {"bank": tree.bank, "tab": "pages", "node": node, "trail": trail, "stale": stale, **more}


def url_of(bank: str, kind: str, node_id: str | None) -> str:
    """Without an id, the top folder: the table of all pages."""
    return reverse(f"pages:{kind}", args=[bank, node_id]) if node_id else reverse("pages:all", args=[bank])


def parse_id(text: str) -> int | None:
    """The id that a hidden field holds, if it holds one."""
    return int(text) if re.fullmatch("[0-9]{1,18}", text) else None


def user_of(request: HttpRequest) -> str:
    return request.user.get_username()


def dialog(request: HtmxRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    """A small form: inside the reader's dialog when htmx asks, and otherwise as a screen of its own."""
    frame = "editing/_dialog.html" if request.htmx else "editing/dialog.html"
    status = 400 if context["form"].errors else 200
    return render(request, f"editing/{name}.html", context | {"frame": frame}, status=status)


def leave(request: HtmxRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
