"""A page's timeline, its old versions, and restoring one."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from dashboard.hindsight import errors
from dashboard.server import connection
from dashboard.web import paging
from pages.editing import writing
from pages.editing.history import diffs, folding, revisions, timeline
from pages.editing.models import Flag, Revision
from pages.editing.views.screens import node_context, parse_id, user_of
from pages.links import render_page
from pages.lookup import node_or_404

PAGE_SIZE = 20


@require_safe
def listing(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    server = connection.current()
    tree, node = node_or_404(bank, page_id, "page")
    outage = tree.error
    if not outage:
        try:
            timeline.catch_up(server, bank, node)
        except errors.HindsightError as error:
            outage = str(error)
    entries = timeline.entries(server, bank, page_id)
    unfolded = "all" in request.GET
    shown = paging.page_of(request, folding.fold(entries, enabled=not unfolded), PAGE_SIZE)
    current = next((entry.revision for entry in entries if entry.is_current), None)
    context = node_context(tree, node, folds=shown, unfolded=unfolded, current=current, outage=outage)
    return render(request, "editing/history.html", context)


@require_safe
def version(request: HttpRequest, bank: str, page_id: str, revision_id: int) -> HttpResponse:
    server = connection.current()
    tree, node = node_or_404(bank, page_id, "page")
    revision, current = _revision(bank, page_id, revision_id), revisions.saved(server, bank, page_id).last()
    context = node_context(tree, node, revision=revision, current=current)
    context["diff"] = diffs.compare(current.body if current else "", revision.body)
    context["text"] = render_page(server, tree, node, revision.body)
    return render(request, "editing/version.html", context)


@require_POST
def restore(request: HttpRequest, bank: str, page_id: str, revision_id: int) -> HttpResponse:
    server, revision = connection.current(), _revision(bank, page_id, revision_id)
    seen = parse_id(request.POST.get("base", ""))
    base = _revision(bank, page_id, seen).body if seen else None
    # Undoing a refresh's harm corrects no fact. Any other restore may have to overrule an earlier correction.
    harmed = timeline.flags(server, bank, page_id).filter(kind__in=Flag.HARMS).exists()
    try:
        writing.replace(
            server,
            bank,
            [writing.Edit(page_id, revision.body, base, unread_after=timeline.unread_after(server, bank, revision))],
            author=writing.Author.PERSON,
            user=user_of(request),
            note=f"Restored the version of {revision.at:%Y-%m-%d %H:%M} UTC",
            correct=not harmed,
        )
    except writing.Changed:
        messages.error(request, "The page has changed since, so nothing was restored. Its newest text is at the top.")
        return redirect("editing:history", bank, page_id)
    timeline.review(server, bank, page_id)
    messages.success(request, "Restored, and read back from Hindsight. The text that it replaced is in the history.")
    return redirect("pages:page", bank, page_id)


@require_POST
def dismiss(request: HttpRequest, bank: str, page_id: str, flag_id: int) -> HttpResponse:
    timeline.flags(connection.current(), bank, page_id).filter(pk=flag_id).update(dismissed=True)
    return redirect("pages:page", bank, page_id)


def _revision(bank: str, page_id: str, revision_id: int) -> Revision:
    texts = revisions.of_page(connection.current(), bank, page_id).exclude(status=Revision.Status.FAILED)
    if revision := texts.filter(pk=revision_id).first():
        return revision
    raise Http404("This page has no such version.")
