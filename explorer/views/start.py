"""The form that starts an exploration, with its folder picker."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from dashboard import roles
from dashboard.access import permissions
from dashboard.git import urls
from dashboard.hindsight import errors
from dashboard.jobs.queue import AlreadyRunning
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.web import error_pages
from explorer.agents.runners import AGENTS
from explorer.forms import StartForm
from explorer.git import sources
from explorer.models import Exploration
from explorer.runs import report_json, starting
from explorer.runs.options import STATIC
from explorer.views import picker, recalling, runs

RECENT = 8
ABILITIES_SECONDS = 2
_FURTHER = ("exclude", "max_seconds", "max_files", "max_bytes", "fresh", "follow", "follow_facts", "people")


@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest) -> HttpResponse:
    if not permissions.of(request).edit:
        return redirect("explorer:history")
    if request.method != "POST":
        asked = {name: request.GET[name] for name in ("repo", "bank", "runner", "ref", "path") if name in request.GET}
        return _screen(request, StartForm(initial=recalling.from_run(request.GET.get("from", "")) | asked))
    form, running = StartForm(request.POST), None
    if "look" in request.POST:
        return _screen(request, form)
    if form.is_valid():
        try:
            server = connection.current()
            started = starting.submit(server, form.jobs(server.key), request.user.get_username())
        except Problem as problem:
            form.add_error(None, str(problem))
            running = problem.job if isinstance(problem, AlreadyRunning) else None
        else:
            if error_pages.wants_json(request):
                return JsonResponse(report_json.of_batch([report_json.summary(each) for each in started]), status=202)
            return runs.started(started)
    return _screen(request, form, status=400, running=running)


@roles.editor
@require_safe
def folders(request: HttpRequest) -> HttpResponse:
    return render(request, "explorer/_picker.html", _picker(request))


@roles.editor
@require_safe
def banks(request: HttpRequest) -> HttpResponse:
    """What the typed repo is, which bank it would go to, and what it remembers."""
    return render(request, "explorer/_hints.html", recalling.hints(StartForm(request.GET)))


@roles.editor
@require_safe
def caps(request: HttpRequest) -> HttpResponse:
    return render(request, "explorer/_cap_warning.html", recalling.hints(StartForm(request.GET)))


def _screen(request: HttpRequest, form: StartForm, status: int = 200, **more: Any) -> HttpResponse:
    repo = form["repo"].value() or ""
    # With a broker, the agents are on the workers' machines and cannot be seen from here.
    local = settings.CELERY_BROKER_URL == "memory://"
    context: dict[str, Any] = {
        "form": form,
        "runner": form["runner"].value() or STATIC,
        "agents": [(agent, agent.readiness() if local else None) for agent in AGENTS.values()],
        "further_open": any(form[name].errors or form[name].value() for name in _FURTHER),
        "ticked": repo.split("\n") if "\n" in repo else [],
        "recent": runs.listed()[:RECENT],
        "abilities": None,
        **recalling.hints(form),
        **({"repo_problem": ""} if form["repo"].errors else {}),
        **_picker(request),
    }
    listed = {row.path for row in context["listing"].rows}
    context["ticked_elsewhere"] = [path for path in dict.fromkeys(context["ticked"]) if path and path not in listed]
    try:
        context["abilities"] = connection.current().client.within(ABILITIES_SECONDS).abilities()
    except connection.ServerStarting as starting_up:
        context["server_problem"] = str(starting_up) if starting_up.progress.phase == "failed" else ""
    except errors.HindsightError as error:
        context["server_problem"] = str(error)
    return render(request, "explorer/start.html", context | more, status=status)


def _picker(request: HttpRequest) -> dict[str, Any]:
    query, folder = request.GET.get("q", ""), request.GET.get("in", "")
    context = {"query": query, "asked_bank": request.GET.get("bank", "")}
    try:
        if folder:
            return context | {"listing": picker.inside(folder, query)}
    except Problem as problem:
        context["picker_problem"] = str(problem)
    before = Exploration.objects.values_list("source", flat=True).distinct()
    also = [sources.folder_of(source) for source in before if not urls.looks_remote(source)]
    return context | {"listing": picker.suggestions(query, also)}
