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
from explorer.following import states
from explorer.merging import outline
from explorer.models import ExploredPage
from explorer.publishing import decisions, records
from pages.editing.history import diffs
from pages.editing.views.screens import parse_id

_DONE = {
    decisions.REPLACE: "The page has the surveyed text. Its history keeps what was there.",
    decisions.TAKE: "The surveyed text is in place. The page's history keeps what was there.",
    decisions.RESTORE: "The surveyed sections are back, above the page's own text.",
    decisions.KEEP: "The text stays as it is.",
}


def find(bank: str, page_id: str) -> ExploredPage:
    if record := ExploredPage.find(connection.current(), bank, page_id):
        return record
    raise Http404("No exploration has written this page.")


@require_safe
def drifted(request: HtmxRequest, bank: str, page_id: str) -> HttpResponse:
    record = find(bank, page_id)
    page = page_cache.get(connection.current(), bank, page_id)
    following = states.following_of(record)
    context = {"bank": bank, "record": record, "page": page, "following": following}
    try:
        context["drift_status"] = page_drift.checked(record, following, page.body)
    except Problem as problem:
        context["problem"] = str(problem)
    if request.htmx:
        return render(request, "explorer/_drift.html", context)
    return render(request, "explorer/drift.html", context | {"tab": "pages", "opened": True})


@require_http_methods(["GET", "HEAD", "POST"])
def offer(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    record, server = find(bank, page_id), connection.current()
    page = page_cache.get(server, bank, page_id, max_age=0)
    now = decisions.compare(server, record, page.body)
    if not now.is_open:
        decisions.review(server, record, page.body)
        if request.method == "POST":
            messages.error(request, "Nothing was changed, as this page no longer waits for a decision.")
        return redirect("pages:page", bank, page_id)
    if request.method == "POST":
        return _decide(request, record)
    kept = records.kept(record)
    clashes = [
        {"title": _title(clash.on_page), "kept": clash.key in kept, "dropped": not clash.surveyed}
        | {"diff": diffs.compare(clash.on_page, clash.surveyed)}
        for clash in now.merged.clashes
    ]
    context = {"record": record, "page": page, "seen": now.version, "clashes": clashes}
    if now.merged.rebuilt:
        context["diff"] = diffs.compare(page.body, record.offer)
    return render(request, "explorer/offer.html", context | {"bank": bank, "tab": "pages"})


def _decide(request: HttpRequest, record: ExploredPage) -> HttpResponse:
    place, posted = (record.placement.bank, record.page_id), request.POST
    action, section = posted.get("action") or decisions.KEEP, posted.get("section", "")
    number = parse_id(section)
    if section and number is None:
        raise Problem("“section” must be the number of a section that clashes, from 0.")
    try:
        user = request.user.get_username()
        decisions.decide(connection.current(), record, action, posted.get("seen", ""), user, number)
    except decisions.Outdated as problem:
        messages.error(request, str(problem))
        return redirect("explorer:offer", *place)
    messages.success(request, _DONE[action])
    return redirect("explorer:offer" if record.conflict else "pages:page", *place)


def _title(section: str) -> str:
    first = outline.split(section)[:2][-1]
    return first.text.partition("\n")[0].lstrip("# ") if first.level and section.startswith(first.text) else ""
