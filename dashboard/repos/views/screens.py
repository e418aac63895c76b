"""The screens. They draw the stored report, and wait for a scan only when there has never been one."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from dashboard import hooks
from dashboard.jobs.models import Job
from dashboard.mirror import bank_list
from dashboard.plugins.files import text_of
from dashboard.plugins.machine import Machine
from dashboard.problems import Problem
from dashboard.repos.diagnosis.findings import VERDICTS
from dashboard.repos.models import RepoStatus, Scan
from dashboard.repos.reports import report_store
from dashboard.repos.scan import scanner
from dashboard.repos.scan.event_store import digest
from dashboard.repos.tasks import KEEP_TAG
from dashboard.repos.team.summary import with_team
from dashboard.repos.views import plugin_files
from dashboard.server import connection as connections
from dashboard.web import paging
from dashboard.web.error_pages import wants_json
from dashboard.web.htmx import HtmxRequest

PAGE_SIZE = 25
OVERDUE = timedelta(minutes=2)


@require_safe
def repo_list(request: HtmxRequest) -> HttpResponse:
    connection = connections.current()
    stored_scan = report_store.scan_of(connection)
    if stored_scan.scanned_at is None:
        if wants_json(request):
            scanner.scan(connection, wait=60)
        else:
            scanner.scan(connection, bank_seconds=0, wait=2)
        stored_scan = report_store.scan_of(connection)
    if wants_json(request):
        if not stored_scan.summary:
            raise Problem("The first scan has not ended yet. Try again shortly.")
        return HttpResponse(with_team(stored_scan), content_type="application/json")

    query, verdict = text_of(request.GET.get("q")).strip(), request.GET.get("verdict", "")
    rows = RepoStatus.objects.filter(scan=stored_scan).order_by("rank")
    rows = rows.filter(words__contains=query.casefold()) if query else rows
    rows = rows.filter(verdict=verdict) if verdict in VERDICTS else rows
    page = paging.page_of(request, rows.values_list("digest", "report"), PAGE_SIZE)
    shown = list(page)
    counts = stored_scan.overview.get("counts", {})
    states = report_store.page_states(connection)
    context = {
        "repos": [_with_state(report, states) for _, report in shown],
        "counts": [(name, counts[name]) for name in VERDICTS if name in counts],
        "all": sum(counts.values()),
        "query": query,
        "verdict": verdict if verdict in VERDICTS else "",
        "page": page,
    }
    return _live(
        request, "repos/list.html", stored_scan, context, ([fingerprint for fingerprint, _ in shown], repr(states))
    )


@require_safe
def repo(request: HtmxRequest, key: str) -> HttpResponse:
    connection = connections.current()
    row = report_store.row_of(connection, key)
    report = _with_state(row.report, report_store.page_states(connection))
    # What leads to this screen is said on it already.
    items = [("", it) for it in hooks.attention.collect(connection) if it.bank in row.banks and it.url != request.path]
    content = row.digest, repr((report["state"], items))
    context = {"repo": report, "tab": "health", "items": items, "keep_tag": KEEP_TAG}
    return _live(request, "repos/repo.html", report_store.scan_of(connection), context, content)


@require_safe
def wiki(request: HttpRequest, key: str) -> HttpResponse:
    """Leads to the repo's bank, once it has one."""
    connection = connections.current()
    report = report_store.row_of(connection, key).report
    if bank_list.with_screens(connection, [report["bank"]]):
        return redirect("pages:bank", report["bank"])
    context = {"repo": report, "tab": "pages", "scan": report_store.scan_of(connection)}
    return render(request, "repos/wiki.html", context)


def _with_state(report: dict[str, Any], states: dict[str, hooks.State]) -> dict[str, Any]:
    identity = (report["exploration"] or {}).get("identity", "")
    return report | {"state": states.get(f"{identity} {report['bank']}")}


def _live(
    request: HtmxRequest, template: str, stored_scan: Scan, context: dict[str, Any], content: object
) -> HttpResponse:
    """A screen that polls itself. It is drawn again when it has changed, and each minute for the ages in it."""
    now = timezone.now()
    version = digest((content, stored_scan.overview, f"{now:%H:%M}"))[:12]
    if request.htmx and request.GET.get("seen") == version:
        return HttpResponse(status=204)
    paging.drop_poll_parameter(request)
    overdue = stored_scan.scanned_at and now - stored_scan.scanned_at > OVERDUE
    return render(request, template, {**context, "scan": stored_scan, "version": version, "overdue": overdue})


@require_safe
def files(request: HttpRequest, key: str = "") -> HttpResponse:
    row = report_store.row_of(connections.current(), key) if key else None
    machine, folder = Machine.at(), Path(row.path) if row and row.path else None
    context = {
        "repo": row and row.report,
        "tab": row and "health",
        "home": machine.home,
        "plugins": plugin_files.plugins_of(machine, folder),
        "events": [] if folder else plugin_files.last_events(machine),
    }
    return render(request, "repos/files.html", context)


@require_safe
def job(request: HttpRequest, key: str, job_id: int) -> HttpResponse:
    found = Job.objects.on(connections.current()).filter(pk=job_id, kind__startswith="repos.").first()
    if found is None:
        raise Http404("There is no such test. Finished ones are kept for 30 days.")
    outcomes = found.result.get("outcomes", [])
    context = {"job": found, "key": key, "outcomes": outcomes, "passed": all(each["passed"] for each in outcomes)}
    return render(request, "repos/job.html", {**context, "keep_tag": KEEP_TAG})
