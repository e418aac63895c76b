from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from dashboard.repos import connecting
from dashboard.repos.plugins.catalog import AGENT_LABELS
from dashboard.server import connection as connections


@require_safe
def connect(request: HttpRequest) -> HttpResponse:
    connection = connections.current()
    agent = request.GET.get("agent", "claude-code")
    if agent not in AGENT_LABELS:
        raise Http404("Hindsight has no plugin for an agent of that name.")
    if not connection.url:
        _ = connection.client  # The embedded server has no address until it runs; this shows its progress.
    context = {
        "agents": AGENT_LABELS.items(),
        "agent": agent,
        "label": AGENT_LABELS[agent],
        "server": connection,
        "steps": connecting.instructions(connection, agent),
    }
    return render(request, "repos/connect.html", context)
