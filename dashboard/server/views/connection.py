"""The connection screen, and the embedded server's progress."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from dashboard import roles
from dashboard.hindsight import Client, errors
from dashboard.hindsight.abilities import Abilities
from dashboard.problems import Problem
from dashboard.server import connection, discovery, outdated_configs
from dashboard.server.forms import ServerForm
from dashboard.server.providers import give_model
from dashboard.web.htmx import HtmxRequest

CHECK_SECONDS = 5


@require_safe
def show(request: HttpRequest) -> HttpResponse:
    return _screen(request, ServerForm())


@roles.admin
@require_POST
def choose(request: HtmxRequest) -> HttpResponse:
    """Test a server and, if it passes and that was asked for, use it from now on."""
    form, tested, is_embedded = ServerForm(request.POST), None, False
    if form.is_valid():
        url, token = form.cleaned_data["url"], form.cleaned_data["token"]
        is_embedded = connection.is_embedded_address(url, token)
        try:
            if not is_embedded:
                with Client(url, token) as client:
                    tested = client.within(CHECK_SECONDS).check()
        except errors.HindsightError as error:
            form.add_error(None, str(error))
    if (tested or is_embedded) and request.POST.get("action") == "use":
        _refuse_if_pinned()
        connection.choose(url, token)
        messages.success(request, f"Now using {'the embedded server' if is_embedded else url}.")
        if request.htmx:
            return HttpResponseClientRedirect(reverse("server:connection"))
        return redirect("server:connection")
    if request.htmx:
        # Only the verdict is replaced, so the token stays in its field without being sent back.
        return render(request, "server/_verdict.html", {"form": form, "tested": tested, "is_embedded": is_embedded})
    return _screen(request, form, tested=tested, is_embedded=is_embedded)


@roles.admin
@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    """Use the embedded server, one that a plugin names, or whichever the usual order finds."""
    _refuse_if_pinned()
    target = request.POST.get("to", "")
    if target == "automatic":
        connection.choose_automatically()
    elif target == "embedded":
        connection.choose("")
    elif named := next((found for found in discovery.from_plugins() if found.url == target), None):
        connection.choose(named.url, named.token)
    else:
        raise Problem("No plugin names that server any more. Reload the screen.")
    messages.success(request, f"Now using: {connection.current().label}.")
    return redirect("server:connection")


@require_safe
def progress(request: HttpRequest) -> HttpResponse:
    status = connection.embedded().status()
    if status.phase == "ready" or not connection.current().is_embedded:
        return HttpResponseClientRefresh()
    return render(request, "server/_progress.html", {"status": status})


@require_POST
def retry(request: HttpRequest) -> HttpResponse:
    if connection.current().is_embedded:
        connection.embedded().start()
    return redirect("server:connection")


def _is_pinned() -> bool:
    return connection.current().candidate.source in {"flag", "environment"}


def _refuse_if_pinned() -> None:
    if _is_pinned():
        raise Problem(f"The server was {connection.current().candidate.reason}. Start without that to choose one here.")


def _screen(request: HttpRequest, form: ServerForm, **context: Any) -> HttpResponse:
    server = connection.current()
    try:
        abilities = server.client.within(CHECK_SECONDS).check()
        context |= {"version": abilities.version, "abilities": _described(abilities, server.is_embedded)}
    except connection.ServerStarting as starting:
        context["status"] = starting.progress
    except errors.HindsightError as error:
        context["error"] = str(error)
    if server.is_embedded:
        embedded = connection.embedded()
        context |= {"token_file": embedded.token_file, "model": embedded.status().model}
        context |= {"outdated_configs": outdated_configs.find(), "former_ports": embedded.former_ports}
    named = map(connection.recognised, discovery.from_plugins())
    others = {found.url: found for found in named if found.url not in ("", server.key)}
    context |= {"server": server, "form": form, "pinned": _is_pinned(), "others": others.values()}
    return render(request, "server/connection.html", context)


def _described(can: Abilities, is_embedded: bool) -> list[tuple[str, bool | None, str]]:
    """Each ability, whether the server has it, and how to get it."""
    how = give_model(is_embedded, code="{}")
    return [
        ("Write page text", can.import_text, "Needs 0.10 or later and HINDSIGHT_API_ENABLE_DOCUMENT_IMPORT_API=true."),
        ("Refresh pages and reflect", can.llm, f"Needs a language model: {how}."),
        (
            "Consolidate facts into observations",
            can.observations,
            "Needs a language model and observations switched on.",
        ),
        ("Track spend", can.traces, "The server's LLM traces are off, so its spend cannot be shown."),
        ("Back up a bank", can.export, "Needs HINDSIGHT_API_ENABLE_DOCUMENT_EXPORT_API=true."),
        ("Upload files", can.file_upload, "Needs HINDSIGHT_API_ENABLE_FILE_UPLOAD_API=true."),
        ("Change a bank's settings", can.bank_config, "Needs HINDSIGHT_API_ENABLE_BANK_CONFIG_API=true."),
    ]
