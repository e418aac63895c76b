"""The Connect screen. With login on, visitors do not own this machine's files, so it only gives a command."""

import shlex
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from dashboard import PROGRAM, terminal
from dashboard.access import permissions
from dashboard.plugins.catalog import AGENT_LABELS
from dashboard.repos.connect import mcp, plans
from dashboard.repos.connect.config_file import UnusableConfig
from dashboard.repos.forms import PersonForm
from dashboard.server import connection as connections
from dashboard.server.connection import Connection

_COMMON = ("claude-code", "codex", "cursor", "opencode", "cline", mcp.AGENT)


@require_http_methods(["GET", "HEAD", "POST"])
def connect(request: HttpRequest) -> HttpResponse:
    connection, login, posted = connections.current(), permissions.of(request).login, request.method == "POST"
    labels = {**AGENT_LABELS, mcp.AGENT: mcp.LABEL}
    agent = request.POST.get("agent") or request.GET.get("agent", "claude-code")
    if login and posted:
        raise PermissionDenied("With login on, the dashboard writes no plugin's files. Run the connect command.")
    if agent not in labels:
        raise Http404("Hindsight has no plugin for an agent of that name.")
    if not connection.url:
        _ = connection.client  # The embedded server has no address until it runs; this shows its progress.
    account = request.user.get_username() if login else ""
    form = PersonForm(request.GET if "person" in request.GET else None, initial={"person": account})
    person = form.cleaned_data["person"] if form.is_valid() else account or None
    context: dict[str, Any] = {
        "form": form,
        "agents": [each for each in labels.items() if each[0] in (*_COMMON, agent)],
        "more_agents": [each for each in labels.items() if each[0] not in (*_COMMON, agent)],
        "agent": agent,
        "label": labels[agent],
        "server": connection,
        "command": _command(connection, agent, person, login),
    }
    try:
        if agent == mcp.AGENT:
            context["plan"] = plans.for_mcp(connection)
        elif not (login or form.errors):
            context["plan"] = plan = plans.for_agent(connection, *plans.prepare(connection, agent), person)
            form.initial["person"] = plan.person
            plans.check_writable(plan)
            if (typed := request.POST.get("person", plan.person)).strip() != plan.person.strip():
                messages.info(request, "Nothing is written yet. Check the change with this name, then connect.")
                return redirect(f"{reverse('repos:connect')}?{urlencode({'agent': agent, 'person': typed})}")
            if posted and plan.has_changes and request.POST.get("shown") != plan.fingerprint:
                context["outdated"] = True
            elif posted:
                backups = "".join(f" The earlier file is kept as {each}." for each in plans.apply(connection, plan))
                messages.success(request, f"Saved the settings for {labels[agent]}.{backups}")
                return redirect(f"{reverse('repos:connect')}?agent={agent}")
    except UnusableConfig as error:
        context["problem"] = str(error)
    return render(request, "repos/connect.html", context, status=409 if posted else 200)


def _command(connection: Connection, agent: str, person: str | None, elsewhere: bool) -> str:
    """Where the command would not find this server by itself, it is named. Its token never is."""
    command = f"{PROGRAM if elsewhere else terminal.invocation()} connect {agent}"
    if person:
        command += f" --person={shlex.quote(person)}"
    elif person is not None:
        command += " --no-person"
    if connection.is_embedded or not (elsewhere or connection.candidate.source in ("flag", "environment")):
        return command
    token = "HINDSIGHT_API_TOKEN=YOUR-TOKEN " * bool(connection.candidate.token)
    return f"{token}{command} --api-url {shlex.quote(connection.url)}"
