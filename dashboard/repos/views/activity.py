"""A repo's activity, from the stored report."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from dashboard.repos.reports import report_store
from dashboard.repos.reports.activity_totals import MEASURES, Activity, Amounts, Source, add_up
from dashboard.repos.team import activity as reported
from dashboard.repos.views.screens import OVERDUE
from dashboard.server import connection as connections
from dashboard.web.error_pages import wants_json


def sources_of(repo: dict[str, Any]) -> list[Source]:
    """Everyone whose activity counts for a stored `RepoReport`."""
    own = [Source.of(agent) for agent in repo["agents"]]
    return [*own, *reported.sources(repo["team"]["key"])] if repo.get("team") else own


def activity_of(repo: dict[str, Any]) -> Activity:
    return add_up(sources_of(repo), timezone.now().date())


@require_safe
def activity(request: HttpRequest, key: str) -> HttpResponse:
    connection = connections.current()
    repo, scan = report_store.row_of(connection, key).report, report_store.scan_of(connection)
    found = activity_of(repo)
    if wants_json(request):
        about = {"repo": repo["name"] or None, "bank": repo["bank"] or None, "checked_at": scan.scanned_at}
        server = {"url": connection.url or None, "error": scan.overview.get("server_error") or None}
        return JsonResponse(about | {"server": server} | _as_json(found))
    overdue = scan.scanned_at and timezone.now() - scan.scanned_at > OVERDUE
    context = {"repo": repo, "activity": found, "measures": MEASURES, "scan": scan, "overdue": overdue}
    return render(request, "repos/activity.html", context | {"tab": "usage"})


def _as_json(found: Activity) -> dict[str, Any]:
    return {
        "from": found.first_day,
        "to": found.last_day,
        "totals": _numbers(found.totals),
        "days": [{"day": day.day, **_numbers(day.totals)} for day in reversed(found.days)],
        "agents": [
            {
                "agent": agent.source.label,
                "plugin": agent.source.plugin,
                "person": agent.source.person or None,
                "machine": agent.source.machine or None,
                "note": agent.note or None,
                "totals": _numbers(agent.totals),
                "days": [{"day": day, **_numbers(agent.days[day])} for day in sorted(agent.days)],
                "chain": [*map(asdict, agent.chain)],
            }
            for agent in found.agents
        ],
    }


def _numbers(amounts: Amounts) -> dict[str, Any]:
    values = {name: amount.value for name, amount in amounts.items()}
    return {**values, "at_least": [name for name, amount in amounts.items() if amount.at_least]}
