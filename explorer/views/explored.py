"""A page that an exploration wrote: its drift, and the newer text that waits where someone has changed it."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from dashboard.mirror import page_cache
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.web.htmx import HtmxRequest
from explorer.citations import page_drift
from explorer.models import ExploredPage
from explorer.publishing import pages as publishing
from pages.editing.history import diffs


def find(bank: str, page_id: str) -> ExploredPage:
    if record := ExploredPage.find(connection.current(), bank, page_id):
        return record
    raise Http404("No exploration has written this page.")


@require_safe
def drifted(request: HtmxRequest, bank: str, page_id: str) -> HttpResponse:
    record = find(bank, page_id)
    page = page_cache.get(connection.current(), bank, page_id)
    context = {"bank": bank, "record": record, "page": page}
    try:
        context["drift_status"] = page_drift.checked(record, page.body)
    except Problem as problem:
        context["problem"] = str(problem)
    if request.htmx:
        return render(request, "explorer/_drift.html", context)
    return render(request, "explorer/drift.html", context | {"tab": "pages", "opened": True})


@require_http_methods(["GET", "HEAD", "POST"])
def offer(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    record, server = find(bank, page_id), connection.current()
    if not record.conflict:
        return redirect("pages:page", bank, page_id)
    page = page_cache.get(server, bank, page_id, max_age=0)
    seen = publishing.digest(page.body + record.offer)
    if request.method == "POST" and request.POST.get("seen") != seen:
        messages.warning(request, "One of the two texts changed while you were comparing them. Look again.")
        return redirect("explorer:offer", bank, page_id)
    if request.method == "POST":
        if request.POST.get("action") == "replace":
            publishing.accept(server, record, page.body, request.user.get_username())
            messages.success(request, "The page has the exploration's text. Its history keeps what was there.")
        else:
            publishing.decline(record)
            messages.success(request, "The page stays as it is.")
        return redirect("pages:page", bank, page_id)
    context = {"record": record, "page": page, "seen": seen, "diff": diffs.compare(page.body, record.offer)}
    return render(request, "explorer/offer.html", context | {"bank": bank, "tab": "pages"})
