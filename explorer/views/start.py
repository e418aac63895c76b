"""The form that adds a repo, with its folder picker."""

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
from explorer.models import Exploration, Placement
from explorer.runs import choices, report_json, starting, waiting
from explorer.runs.options import STATIC
from explorer.views import picker, recalling, runs

ABILITIES_SECONDS = 2
_MODEL_FIELDS = ("runner", "max_usd", "max_tokens", "focus", "model", "language")
_OPTIONS = (
    *("bank", "ref", "path", "exclude", "max_facts", "max_seconds", "max_files", "max_bytes"),
    *("people", "follow", "follow_facts", "fresh", "dry_run"),
)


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
            chosen = form.chosen(server.key)
            # Only our own form sends `shown`. A script is not asked twice.
            shown = request.POST.getlist("shown")
            if shown and (costs := recalling.unseen_costs(form, chosen, shown)):
                return _screen(request, form, costs=costs)
            started = starting.submit(server, choices.jobs(chosen), request.user.get_username())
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


@require_safe
def server_line(request: HttpRequest) -> HttpResponse:
    return render(request, "explorer/_server_line.html", {"status": waiting.server_status(connection.current())})


def _screen(request: HttpRequest, form: StartForm, status: int = 200, **more: Any) -> HttpResponse:
    repo = form["repo"].value() or ""
    # With a broker, the agents are on the workers' machines and cannot be seen from here.
    local = settings.CELERY_BROKER_URL == "memory://"
    agents = [(agent, agent.readiness() if local else None) for agent in AGENTS.values()]
    runner, hints = form["runner"].value() or STATIC, recalling.hints(form)
    # The chosen one stays a choice, so that the form never seems to say "No model" while it holds another.
    offered = [(agent, ready) for agent, ready in agents if not ready or ready.usable or agent.name == runner]
    context: dict[str, Any] = {
        "form": form,
        "runner": runner,
        "agents": agents,
        "offered": offered,
        "unavailable": [agent.label for agent, ready in agents if (agent, ready) not in offered],
        "model_open": _is_set(form, _MODEL_FIELDS) or hints["model_remembered"],
        "options_open": _is_set(form, _OPTIONS) or hints["options_remembered"],
        "ticked": repo.split("\n") if "\n" in repo else [],
        "abilities": None,
        **hints,
        **({"repo_problem": ""} if form["repo"].errors else {}),
        **_picker(request),
    }
    listed = {row.path for row in context["listing"].rows}
    context["ticked_elsewhere"] = [path for path in dict.fromkeys(context["ticked"]) if path and path not in listed]
    try:
        context["abilities"] = connection.current().client.within(ABILITIES_SECONDS).abilities()
    except connection.ServerStarting:
        pass  # The screen has a line of its own for that.
    except errors.HindsightError as error:
        context["server_problem"] = str(error)
    return render(request, "explorer/start.html", context | more, status=status)


def _is_set(form: StartForm, names: tuple[str, ...]) -> bool:
    def holds(name: str) -> bool:
        value = form[name].value()
        return bool(form[name].errors or value) and (name, value) != ("runner", STATIC)

    return any(map(holds, names))


def _picker(request: HttpRequest) -> dict[str, Any]:
    query, folder = request.GET.get("q", ""), request.GET.get("in", "")
    added = set(Placement.objects.on(connection.current()).values_list("source", flat=True))
    context = {"query": query, "asked_bank": request.GET.get("bank", ""), "added": added}
    try:
        if folder:
            return context | {"listing": picker.inside(folder, query)}
    except Problem as problem:
        context["picker_problem"] = str(problem)
    before = Exploration.objects.values_list("source", flat=True).distinct()
    also = [sources.folder_of(source) for source in before if not urls.looks_remote(source)]
    return context | {"listing": picker.suggestions(query, also)}
