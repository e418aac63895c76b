"""Storing a note, and seeing what Hindsight made of it."""

import uuid

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from dashboard.hindsight.types import Note
from dashboard.mirror.changes import invalidate
from dashboard.server import connection, extraction
from dashboard.web.forms import errors_on
from dashboard.web.htmx import HtmxRequest
from pages.console.forms import NoteForm


@require_http_methods(["GET", "HEAD", "POST"])
def screen(request: HttpRequest, bank: str) -> HttpResponse:
    server = connection.current()
    if request.method != "POST":
        server.client.banks.require(bank)
        form = NoteForm(initial={"token": uuid.uuid4()})
    elif (form := NoteForm(request.POST)).is_valid():
        text, context, tags, token = (form.cleaned_data[name] for name in ("text", "context", "tags", "token"))
        # The server drops a note whose operation id it has seen, so a note that was changed must get another.
        note_id = uuid.uuid5(token or uuid.uuid4(), ascii([bank, text, context, tags]))
        with errors_on(form):
            strategy = extraction.strategy_for(server.client, bank)
            note = Note(text, _document_id(note_id), context, tags, strategy=strategy)
            server.client.memories.retain(bank, [note], operation_id=str(note_id))
            invalidate(server, bank)
            return redirect("search:retained", bank, note_id)
    return render(request, "search/retain.html", {"bank": bank, "tab": "console", "tool": "retain", "form": form})


@require_safe
def outcome(request: HtmxRequest, bank: str, note_id: uuid.UUID) -> HttpResponse:
    client = connection.current().client
    operation = client.operations.get(bank, str(note_id))
    if request.htmx:
        return HttpResponseClientRefresh() if operation.finished else HttpResponse(status=204)
    document = _document_id(note_id)
    context = {
        "bank": bank,
        "tab": "console",
        "tool": "retain",
        "operation": operation,
        "error": operation.error or next((child.error for child in operation.children if child.error), ""),
        "document": document,
        "memories": client.memories.list(bank, document_id=document).items if operation.status == "completed" else [],
    }
    return render(request, "search/retained.html", context)


def _document_id(note_id: uuid.UUID) -> str:
    return f"note:{note_id}"
