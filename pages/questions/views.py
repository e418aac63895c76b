"""The questions that a bank was asked, the switch of the log that holds them, and New page with one filled in."""

from dataclasses import asdict, replace
from datetime import UTC, datetime

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from dashboard import roles
from dashboard.mirror import tree_cache
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.web.error_pages import wants_json
from pages.editing.forms import PlaceForm, SettingsForm
from pages.editing.views import settings as page_screens
from pages.editing.views.screens import node_context
from pages.questions import outcomes, reading
from pages.search.index import analysis

MAX_NAME, MAX_QUESTION = 80, 600


@roles.editor
@never_cache
@require_safe
def listing(request: HttpRequest, bank: str) -> HttpResponse:
    client = connection.current().client
    if (show := request.GET.get("show", "")) not in ("", "nothing"):
        raise Problem("“show” can only be “nothing”.")
    before = _moment(request, "before") if request.GET.get("before") else None
    log = client.audit.state(bank)
    found = reading.stretch(client, bank, before, unanswered=bool(show))
    kept = {"show": show} if show else {}
    older = found.older and reverse("questions:list", args=[bank], query=kept | {"before": found.older.isoformat()})
    pages = _pages_by_question(bank) if found.questions else {}
    rows = [(each, _write_url(bank, each), _page_url(bank, each, pages)) for each in found.questions]
    if wants_json(request):
        questions = [asdict(question) | {"write_url": write, "page_url": page} for question, write, page in rows]
        counts = {"read": found.read, "own": found.own, "session_starts": found.session_starts}
        return JsonResponse({"log": asdict(log), "questions": questions, **counts, "older": older})
    admins = User.objects.filter(is_superuser=True, is_active=True).order_by("username")
    context = {"bank": bank, "tab": "questions", "log": log, "found": found, "rows": rows, "show": show}
    context |= {"before": before, "older": older, "switchable": client.abilities().bank_config}
    context["admins"] = admins.values_list("username", flat=True)[:3]
    return render(request, "questions/list.html", context)


@roles.admin
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def switch(request: HttpRequest, bank: str) -> HttpResponse:
    client = connection.current().client
    if request.method != "POST":
        context = {"log": client.audit.state(bank), "switchable": client.abilities().bank_config}
        return render(request, "questions/switch.html", {"bank": bank, "tab": "questions", **context})
    if (state := request.POST.get("state")) not in ("on", "off"):
        raise Problem("“state” must be “on” or “off”. Nothing was changed.")
    client.audit.switch(bank, on=state == "on")
    effect = "It stores prompts from now on." if state == "on" else "What it has stored stays on the server."
    messages.success(request, f"The server's audit log is {state} for this bank. {effect}")
    return redirect("questions:list", bank)


@roles.editor
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def write(request: HttpRequest, bank: str) -> HttpResponse:
    """The address names the entry, so that no prompt gets into a browser's history or a proxy's log."""
    if request.method == "POST":
        return page_screens.new_page(request, bank)
    if not request.GET.get("entry"):
        return redirect("editing:new_page", bank)
    server = connection.current()
    row = server.client.audit.find(bank, request.GET["entry"], _moment(request, "at"))
    asked = outcomes.judged(row, server.client.audit.read(bank, row)).question
    name = outcomes.shortened(" ".join(asked.partition("\n")[0].split()), MAX_NAME)
    tree = tree_cache.get(server, bank)
    form = SettingsForm(None, replace(page_screens.defaults(bank), question=outcomes.shortened(asked, MAX_QUESTION)))
    form.fields["question"].required = False
    context = node_context(tree, place=PlaceForm(None, tree=tree, initial={"name": name}))
    return render(request, "questions/write.html", context | page_screens.form_context(bank, form))


def _pages_by_question(bank: str) -> dict[tuple[str, ...], str]:
    """The ids of pages, by the words of their questions and names."""
    tree = tree_cache.cached(connection.current(), bank)
    texts = [(text, page.id) for page in (tree.pages if tree else ()) for text in (page.name, page.question)]
    return {words: page_id for text, page_id in texts if (words := _words(text))}


def _page_url(bank: str, question: outcomes.Question, pages: dict[tuple[str, ...], str]) -> str | None:
    page_id = pages.get(_words(outcomes.shortened(question.question, MAX_QUESTION)))
    return reverse("pages:page", args=[bank, page_id]) if page_id else None


def _words(text: str) -> tuple[str, ...]:
    return tuple(analysis.words(text))


def _write_url(bank: str, question: outcomes.Question) -> str | None:
    if not question.question:
        return None
    return reverse("questions:write", args=[bank], query={"entry": question.id, "at": question.at.isoformat()})


def _moment(request: HttpRequest, name: str) -> datetime:
    try:
        moment = datetime.fromisoformat(request.GET.get(name, ""))
    except ValueError:
        moment = None
    if moment is None or not 1970 <= moment.year < 9999:
        raise Problem(f"“{name}” must be a date and time, such as 2026-01-31T09:00:00Z.")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
