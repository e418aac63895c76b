"""The address that machines report to, and the screens that show what they said."""

import threading
from collections import Counter

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from dashboard import PROGRAM, roles
from dashboard.access import permissions
from dashboard.plugins.files import text_of
from dashboard.problems import Problem
from dashboard.repos.reports import report_store
from dashboard.repos.reports.activity_totals import add_up
from dashboard.repos.scan import scanner
from dashboard.repos.scan.event_store import digest
from dashboard.repos.team import activity, grid, receiving, schema, states
from dashboard.repos.team.models import ReportingMachine
from dashboard.repos.team.states import STATES
from dashboard.server import connection as connections
from dashboard.web import paging
from dashboard.web.htmx import HtmxRequest

PAGE_SIZE = 20
CHECK_SECONDS = 5

_checking = threading.Lock()


@roles.reporter
@csrf_exempt  # Only a token is accepted, which no browser sends by itself.
@require_POST
def receive(request: HttpRequest) -> HttpResponse:
    if not (permissions.of(request).token and isinstance(request.user, User)):
        refusal = {"error": "A report needs a reporter's or an editor's API token."}
        return JsonResponse(refusal, status=401, headers={"WWW-Authenticate": "Bearer"})
    try:
        if len(body := request.read(schema.MAX_BYTES + 1)) > schema.MAX_BYTES:
            raise receiving.TooLarge(f"A report may have {schema.MAX_BYTES >> 20} MB.")
        if request.content_type != "application/json":
            raise Problem("A report is sent as application/json.")
        report = schema.parse(body)
        machine = receiving.receive(request.user, report, connections.current().key)
    except Problem as problem:
        wait = {"Retry-After": "60"} if isinstance(problem, receiving.TooFrequent) else None
        return JsonResponse({"error": str(problem)}, status=problem.status, headers=wait)
    receipt = schema.Receipt(person=machine.person, machine=machine.name, notes=states.marks(machine))
    if not report.repeats:
        receipt.agents = _checked_now(machine)
    return JsonResponse(receipt.model_dump())


def _checked_now(machine: ReportingMachine) -> list[schema.Checked]:
    """Whoever sends a single report is waiting for the verdicts. Reports that come in a crowd are checked later."""
    connection = connections.current()
    if not states.is_blind(connection) and _checking.acquire(blocking=False):
        try:
            scanner.scan(connection, bank_seconds=CHECK_SECONDS, wait=CHECK_SECONDS)
        finally:
            _checking.release()
    rows = states.rows(states.is_blind(connection)).filter(machine=machine, shared=False).defer("reported")
    return [
        schema.Checked(repo=row.name, agent=row.agent, verdict=STATES[row.now], cause=cause, fix=fix)
        for row in rows.order_by("now", "name", "pk")
        for cause, fix in [states.explained(machine, row)]
    ]


@require_safe
def team(request: HtmxRequest) -> HttpResponse:
    overview = report_store.overview_of(connections.current())
    blind = bool(overview.get("server_error"))
    repo, query = text_of(request.GET.get("repo"), 12), text_of(request.GET.get("q")).strip()
    machines = grid.machines(blind, repo, query)
    ranks = list(machines.values_list("pk", "now"))
    state = request.GET.get("state", "")
    page = paging.page_of(
        request, [pk for pk, rank in ranks if state not in STATES or STATES[rank] == state], PAGE_SIZE
    )
    drawn = grid.draw(list(machines.filter(pk__in=list(page))), blind, repo)
    counts = Counter(rank for _, rank in ranks)
    seen = [line.machine.seen_at for line in drawn.lines]
    version = digest((drawn, seen, counts, overview.get("server_error"), f"{timezone.now():%H:%M}"))[:12]
    if request.htmx and request.GET.get("seen") == version:
        return HttpResponse(status=204)
    paging.drop_poll_parameter(request)
    context = {
        "grid": drawn,
        "page": page,
        "counts": [(STATES[rank], number) for rank, number in sorted(counts.items())],
        "all": len(ranks),
        "state": state if state in STATES else "",
        "repo": repo,
        "query": query,
        "version": version,
        "server_error": overview.get("server_error"),
        "anybody_reports": ReportingMachine.objects.exclude(user=None).exists(),
        "program": PROGRAM,
        "address": request.build_absolute_uri(reverse("home:home")).rstrip("/"),
    }
    return render(request, "team/grid.html", context)


@require_safe
def machine(request: HttpRequest, machine_id: int) -> HttpResponse:
    found = _machine(machine_id)
    rows = states.rows(states.is_blind(connections.current())).filter(machine=found)
    page = paging.page_of(request, rows.select_related("machine__user").order_by("now", "name", "pk"))
    used = add_up(map(activity.source, page), timezone.now().date()).agents
    agents = [(row, STATES[row.now], *states.explained(found, row), its) for row, its in zip(page, used, strict=True)]
    context = {"machine": found, "agents": agents, "page": page, "marks": states.marks(found)}
    return render(request, "team/machine.html", context | {"may_forget": _may_forget(request, found)})


@require_POST
def forget(request: HttpRequest, machine_id: int) -> HttpResponse:
    found = _machine(machine_id)
    if not _may_forget(request, found):
        raise PermissionDenied("Only its owner or an admin may forget a machine that reports.")
    found.delete()
    messages.success(request, f"Forgot {found.label}. It comes back if it reports again.")
    return redirect("team:grid")


def _machine(machine_id: int) -> ReportingMachine:
    if found := ReportingMachine.objects.select_related("user").filter(pk=machine_id).first():
        return found
    raise Http404("No such machine reports here. It may have been forgotten.")


def _may_forget(request: HttpRequest, found: ReportingMachine) -> bool:
    can = permissions.of(request)
    return found.user is not None and (can.admin or (can.edit and found.user == request.user))
