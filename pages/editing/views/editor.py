"""The Markdown editor. Whatever goes wrong with a save, the answer holds the text that was typed."""

import uuid
from datetime import datetime
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from dashboard import roles
from dashboard.hindsight import errors
from dashboard.hindsight.types import Node
from dashboard.mirror import page_cache, tree_cache
from dashboard.mirror.tree import Tree
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.text import printable
from pages.editing import corrections, validation, writing
from pages.editing.history import diffs, revisions, timeline
from pages.editing.models import Replacement, Revision
from pages.editing.views.screens import node_context, parse_id, url_of, user_of
from pages.editing.writing import merging
from pages.links import render_page
from pages.lookup import node_or_404

TIMEOUT_SECONDS = 3
#: As good as 0, which would refuse our last copy while the server is down.
FRESH_SECONDS = 0.001


@roles.editor
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    if request.method == "POST":
        return _submit(request, bank, page_id)
    server = connection.current()
    waiting = Replacement.objects.on(server, bank).filter(page_id=page_id, step__in=Replacement.SWAPPING)
    if entry := waiting.first():
        notice = str(writing.Unfinished(Exception(entry.error)))
        tree, node = _cached_page(bank, page_id, entry.page["name"])
        return _screen(request, tree, node, entry.page["body"], str(entry.revision_id), notice=notice)
    tree, node = node_or_404(bank, page_id, "page")
    copy = page_cache.get(server, bank, page_id, max_age=FRESH_SECONDS)
    return _screen(request, tree, node, copy.body, _base_id(bank, page_id, copy.body, copy.stamp), notice=copy.error)


@roles.viewer
@require_POST
def rendered(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    text = _preview(*_cached_page(bank, page_id), request.POST.get("text", ""))
    return render(request, "editing/_rendered.html", {"preview": text})


def _submit(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    tree, node = _cached_page(bank, page_id, request.POST.get("name", ""))
    action, base_id = request.POST.get("action", "save"), request.POST.get("base", "")
    text = request.POST.get("mine" if action == "mine" else "text", "")
    if action == "preview":
        return _screen(request, tree, node, text, base_id)
    base = known.body if (known := _revision(bank, page_id, base_id)) else ""
    try:
        text = validation.clean_text(text)
        if text == validation.clean_text(base) and action != "mine":
            messages.info(request, "The text is unchanged, so nothing was saved.")
        elif action == "correct":
            _send_correction(request, bank, page_id, base, text)
        else:
            _save(request, bank, page_id, base, text)
    except writing.Changed as changed:
        theirs = validation.clean_text(changed.body)
        merged = merging.merge(validation.clean_text(base), text, theirs)
        conflict = {
            "mine": text,
            "began": _began_id(request) or base_id,
            "count": merged.conflicts,
            "yours": diffs.compare(base, text),
            "theirs": diffs.compare(base, theirs),
        }
        return _screen(request, tree, node, merged.text, _base_id(bank, page_id, changed.body), 409, conflict=conflict)
    except writing.Unfinished as unfinished:
        return _screen(request, tree, node, text, base_id, 503, notice=str(unfinished))
    except (Problem, errors.HindsightError) as error:
        status = error.status if isinstance(error, Problem) else 404 if isinstance(error, errors.NotFound) else 502
        return _screen(request, tree, node, text, base_id, status, error=str(error))
    # The fragment tells the script to drop its draft.
    return redirect(f"{url_of(bank, 'page', page_id)}#saved")


def _save(request: HttpRequest, bank: str, page_id: str, base: str, text: str) -> None:
    if (line := merging.unresolved_line(text)) and not merging.unresolved_line(base):
        raise Problem(f"Line {line} is still a conflict marker. Keep the wording you want, and delete the markers.")
    server, began = connection.current(), _revision(bank, page_id, _began_id(request))
    writing.replace(
        server,
        bank,
        [writing.Edit(page_id, text, base, unread_after=timeline.unread_after(server, bank, began) if began else None)],
        author=writing.Author.PERSON,
        user=user_of(request),
        note=" ".join(printable(request.POST.get("note", "")).split())[:200],
        correct="correct" in request.POST,
    )
    messages.success(request, "Saved, and read back from Hindsight. Agents now get this text.")


def _send_correction(request: HttpRequest, bank: str, page_id: str, base: str, text: str) -> None:
    server = connection.current()
    node = tree_cache.get(server, bank, max_age=0).nodes.get(page_id)
    if node is None:
        raise errors.NotFound("That page no longer exists.")
    correction = corrections.describe(node.name, base, text)
    if not correction:
        raise Problem("Only the spacing or the order changed, which leaves nothing to correct.")
    token = uuid.uuid5(uuid.NAMESPACE_URL, f"{bank}/{page_id}/{correction}")
    corrections.retain(server.client, bank, page_id, correction, node.tags, node.trigger, token, user=user_of(request))
    note = "Sent as a correction only"
    revisions.keep_unsaved(server, bank, page_id, text, user_of(request), note)
    messages.warning(request, "Your correction was retained. The text is unchanged until Hindsight refreshes the page.")


def _cached_page(bank: str, page_id: str, name: str = "") -> tuple[Tree, Node]:
    """The page in the cached tree. This asks nothing of the server, which may be down or have lost the page."""
    tree = tree_cache.cached(connection.current(), bank) or Tree(bank, [])
    node = tree.nodes.get(page_id) or Node(page_id, "page", name or "this page")
    if node.kind != "page":
        raise Http404("A folder has no text.")
    return tree, node


def _base_id(bank: str, page_id: str, body: str, stamp: datetime | None = None) -> str:
    """The form and the draft name the text that they began from by its revision. An empty page has none."""
    page = connection.current(), bank, page_id
    revisions.observe(*page, body, stamp)
    return str(revisions.saved(*page).filter(body=body).values_list("pk", flat=True).last() or "")


def _began_id(request: HttpRequest) -> str:
    """A version that overwrites the server's began from an older text than the form's base."""
    return request.POST.get("began", "") if request.POST.get("action") == "mine" else ""


def _revision(bank: str, page_id: str, revision_id: str) -> Revision | None:
    return revisions.of_page(connection.current(), bank, page_id).filter(pk=parse_id(revision_id) or 0).first()


def panes(tree: Tree, node: Node, text: str) -> dict[str, Any]:
    """The context of the editor and its preview."""
    targets = [(page.id, tree.path(page.id)) for page in tree.pages if page.id != node.id]
    return {"text": text, "targets": targets, "preview": _preview(tree, node, text)}


def _preview(tree: Tree, node: Node, text: str) -> str:
    return render_page(connection.current(), tree, node, text[: validation.MAX_TEXT].replace("\r\n", "\n")).html


def _cannot_write() -> str:
    try:
        connection.current().client.within(TIMEOUT_SECONDS).archive.require()
    except errors.Unsupported as error:
        return str(error)
    except errors.HindsightError:
        pass  # Saving will say what is wrong, if it still is.
    return ""


def _screen(
    request: HttpRequest, tree: Tree, node: Node, text: str, base_id: str, status: int = 200, **more: Any
) -> HttpResponse:
    context = node_context(
        tree,
        node,
        **panes(tree, node, text),
        base=base_id,
        note=request.POST.get("note", ""),
        correct=request.method != "POST" or "correct" in request.POST,
        cannot_write=_cannot_write(),
        rewritten=node.own_question and node.trigger.get("mode") == "full",
        **more,
    )
    response = render(request, "editing/edit.html", context, status=status)
    # Going back to a stored copy of the form would pair new text with an old base.
    response["Cache-Control"] = "no-store"
    return response
