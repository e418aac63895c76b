"""Listing, reading, adding and deleting documents."""

import hashlib
import uuid
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from dashboard import roles
from dashboard.banks import authors, corrections, lost_sources, transcripts
from dashboard.banks.forms import DocumentForm
from dashboard.banks.views.screens import show
from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import Note
from dashboard.mirror.changes import invalidate
from dashboard.problems import Problem
from dashboard.server import connection, extraction
from dashboard.text import count
from dashboard.web import paging
from dashboard.web.forms import errors_on, posted

TEXT_SHOWN = 100_000
TURNS_SHOWN = 100


@require_safe
def listing(request: HttpRequest, bank: str) -> HttpResponse:
    query, tag = request.GET.get("q", "").strip()[:1000], request.GET.get("tag", "").strip()[:1000]
    documents = connection.current().client.documents
    page = paging.fetched(request, partial(documents.list, bank, query=query, tags=[tag] if tag else []))
    rows = [(document, authors.of(document)) for document in page]
    return show(request, "documents", bank, "documents", page=page, rows=rows, query=query, tag=tag)


@require_safe
def detail(request: HttpRequest, bank: str, document_id: str) -> HttpResponse:
    client, part = connection.current().client, request.GET.get("show", "")
    document = client.documents.get(bank, document_id)
    author = authors.of(document)
    context: dict[str, Any] = {"document": document, "author": author, "part": part}
    if part == "facts":
        context["page"] = paging.fetched(request, partial(client.memories.list, bank, document_id=document_id))
    elif part == "chunks":
        context["page"] = paging.fetched(request, partial(client.documents.chunks, bank, document_id))
    else:
        turns = transcripts.read(document.text or "", from_agent=authors.is_conversation(document))
        context |= {"part": "text", "text": (document.text or "")[:TEXT_SHOWN], "cut": document.length > TEXT_SHOWN}
        context["turns"] = paging.page_of(request, turns, TURNS_SHOWN)
    shown_already = [("user", author.person), ("machine", author.machine)]
    metadata = [each for each in document.metadata.items() if each not in shown_already]
    return show(request, "document", bank, "documents", metadata=metadata, **context)


@require_safe
def text(request: HttpRequest, bank: str, document_id: str) -> HttpResponse:
    document = connection.current().client.documents.get(bank, document_id)
    return HttpResponse(document.text or "", content_type="text/plain; charset=utf-8")


@roles.editor
def add(request: HttpRequest, bank: str) -> HttpResponse:
    server = connection.current()
    form = DocumentForm(posted(request), request.FILES or None)
    if not form.is_bound:
        server.client.banks.require(bank)
    elif form.is_valid():
        with errors_on(form):
            queued = _send(server.client, bank, form.cleaned_data)
            invalidate(server, bank)
            messages.success(request, f"Queued {count(queued, 'document')}.")
            return redirect("banks:operations", bank)
    note = "With a language model, retaining costs tokens."
    if form.errors and request.FILES:
        note = "Browsers do not keep chosen files: choose them again."
    back = reverse("banks:documents", args=[bank])
    return show(
        request, "form", bank, "documents", form=form, title="Add documents", action="Add", note=note, back=back
    )


def _send(client: Client, bank: str, data: dict[str, Any]) -> int:
    texts, files = dict(data["upload"].texts), data["upload"].to_convert
    if data["text"]:
        if data["id"] in texts:
            raise Problem(f"The text and a file are both called “{data['id']}”. Give the text another id.")
        texts[data["id"] or f"note-{uuid.uuid4().hex[:12]}"] = data["text"]
    if files and not client.abilities().file_upload:
        raise Problem(
            "The server has converting files switched off, so only plain text can be added. "
            "Set HINDSIGHT_API_ENABLE_FILE_UPLOAD_API=true there."
        )
    ids = [*texts, *(name for name, _ in files)]
    if not data["replace"] and (taken := next((each for each in ids if client.documents.exists(bank, each)), None)):
        raise Problem(f"The bank already has a document “{taken}”. Tick “Replace”, or use another name.")
    about = {"context": data["context"], "tags": data["tags"], "metadata": {"added_by": authors.DASHBOARD}}
    about["strategy"] = extraction.strategy_for(client, bank)
    if files:
        client.documents.upload(bank, files, name_as_id=True, **about)
    if texts:
        client.memories.retain(bank, [Note(body, name, **about) for name, body in texts.items()])
    return len(ids)


@require_POST
def reprocess(request: HttpRequest, bank: str, document_id: str) -> HttpResponse:
    server = connection.current()
    if facts := corrections.in_document(server.client, bank, document_id):
        # The button agrees to the changes that were listed, and to none made since.
        undo = hashlib.sha256(repr([(fact.id, fact.text, fact.invalidated) for fact in facts]).encode()).hexdigest()
        if request.POST.get("undo") != undo:
            refusal = f"Nothing was done yet: reprocessing would undo the changes to {count(len(facts), 'fact')}."
            context = {"document_id": document_id, "facts": facts, "undo": undo, "refusal": refusal}
            response = show(request, "reprocess", bank, "documents", **context)
            response.status_code = 409
            return response
    if server.client.abilities().llm is False:
        # It is stored again under the strategy that it came with, which cannot be overridden.
        extraction.fit_strategies(server.client, bank)
    server.client.documents.reprocess(bank, document_id)
    invalidate(server, bank)
    messages.success(request, f"Queued “{document_id}” for reprocessing.")
    return redirect("banks:operations", bank)


@roles.editor
def delete(request: HttpRequest, bank: str, document_id: str) -> HttpResponse:
    server = connection.current()
    if request.method != "POST":
        document = server.client.documents.get(bank, document_id)
        facts = count(document.fact_count, "fact")
        note = f"“{document_id}” is deleted for good, with its {facts} and their observations."
        back = reverse("banks:document", args=[bank, document_id])
        return show(request, "confirm", bank, "documents", title="Delete this document?", note=note, back=back)
    try:
        memory_ids = {memory.id for memory in server.client.memories.all(bank, document_id=document_id)}
        with lost_sources.tracking(server, bank, memory_ids):
            facts = count(server.client.documents.delete(bank, document_id), "fact")
            messages.success(request, f"Deleted “{document_id}” and its {facts}.")
    except errors.NotFound:
        messages.warning(request, f"“{document_id}” had been deleted already.")
    invalidate(server, bank)
    return redirect("banks:documents", bank)
