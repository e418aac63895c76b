"""Listing, reading, correcting and invalidating memories."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST, require_safe

from dashboard import roles
from dashboard.banks import authors, citations, corrections, lost_sources, transcripts
from dashboard.banks.forms import MemoryFilter, MemoryForm
from dashboard.banks.views.screens import show
from dashboard.hindsight import errors
from dashboard.hindsight.types import Memory
from dashboard.mirror import bank_list
from dashboard.mirror.changes import invalidate
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.text import printable
from dashboard.web import paging
from dashboard.web.forms import errors_on, posted
from dashboard.web.htmx import HtmxRequest


@require_safe
def listing(request: HttpRequest, bank: str) -> HttpResponse:
    client, form, page = connection.current().client, MemoryFilter(request.GET), None
    if form.is_valid():
        try:
            page = paging.fetched(request, partial(client.memories.list, bank, **form.filters()))
        except errors.Unsupported as error:
            form.add_error(None, str(error))
    return show(request, "memories", bank, "memories", form=form, page=page, filtered=form.has_changed())


@require_safe
def detail(request: HtmxRequest, bank: str, memory_id: str) -> HttpResponse:
    if request.htmx:
        return _row(request, bank, memory_id)
    client = connection.current().client
    memory = client.memories.get(bank, memory_id)
    history = client.memories.history(bank, memory_id) if memory.type == "observation" else []
    return show(request, "memory", bank, "memories", memory=memory, history=history, author=authors.of(memory))


@require_safe
def uses(request: HttpRequest, bank: str) -> HttpResponse:
    """What cites ?memory= or the facts of ?document=. It takes a while, so their screens load it afterwards."""
    server = connection.current()
    if document_id := request.GET.get("document"):
        memory_ids = {memory.id for memory in server.client.memories.all(bank, document_id=document_id)}
    else:
        memory_ids = {request.GET.get("memory", "")}
    found = citations.uses(server.client, bank_list.state(server, bank), memory_ids)
    return show(request, "uses", bank, "memories", uses=found)


@roles.editor
def edit(request: HtmxRequest, bank: str, memory_id: str) -> HttpResponse:
    client, back = connection.current().client, _back(request, bank, memory_id)
    form = MemoryForm(posted(request))
    if not form.is_bound:
        form = MemoryForm(initial=_editable(client.memories.get(bank, memory_id)))
    elif form.is_valid():
        with errors_on(form):
            fact = client.memories.get(bank, memory_id)
            if changes := form.changes(_editable(fact)):
                if "text" in changes and "entities" not in changes:
                    changes["entities"] = corrections.entities_after(client, bank, fact, changes["text"])
                client.memories.edit(bank, memory_id, **changes)
                invalidate(connection.current(), bank)  # The pages that cite the fact are now stale.
            messages.success(request, "The fact is corrected." if changes else "Nothing was changed.")
            return _row(request, bank, memory_id) if request.htmx else HttpResponseRedirect(back)
    lines = (form["text"].value() or "").split("\n")
    form.fields["text"].widget.attrs["rows"] = min(max(4, sum(1 + len(line) // 80 for line in lines)), 20)
    if request.htmx:
        form.auto_id = f"%s-{memory_id}"  # Several rows can be open.
        form.fields["text"].widget.attrs["autofocus"] = True
        return show(request, "_fact_form", bank, "memories", form=form, memory_id=memory_id, back=back)
    return show(request, "form", bank, "memories", form=form, title="Correct a fact", action="Save", back=back)


def _editable(memory: Memory) -> dict[str, Any]:
    if memory.type == "observation":
        raise Problem("An observation cannot be edited. Correct one of its sources.")
    text = transcripts.as_plain_text(memory.text, from_agent=authors.is_conversation(memory))
    return {"text": text, "context": memory.context, "entities": memory.entities}


@require_POST
def validity(request: HtmxRequest, bank: str, memory_id: str) -> HttpResponse:
    server = connection.current()
    with lost_sources.tracking(server, bank, {memory_id}):
        if "reinstate" in request.POST:
            server.client.memories.reinstate(bank, memory_id)
            messages.success(request, "Agents can recall this fact again.")
        else:
            server.client.memories.invalidate(bank, memory_id, printable(request.POST.get("reason", "")).strip())
            messages.success(request, "Agents no longer recall this fact.")
    invalidate(server, bank)
    return _row(request, bank, memory_id) if request.htmx else HttpResponseRedirect(_back(request, bank, memory_id))


def _row(request: HttpRequest, bank: str, memory_id: str) -> HttpResponse:
    """The fact as a row of the list in which it is being changed."""
    memory = connection.current().client.memories.get(bank, memory_id)
    return show(request, "_fact", bank, "memories", memory=memory, back=_back(request, bank, memory_id), swapped=True)


def _back(request: HttpRequest, bank: str, memory_id: str) -> str:
    """Our own screen that ?next= names, or else the fact's."""
    url = request.GET.get("next", "")
    is_ours = url.startswith("/") and url_has_allowed_host_and_scheme(url, None)
    return url if is_ours else reverse("banks:memory", args=[bank, memory_id])
