"""A page's sources and backlinks. The reader loads them in one request, after the text."""

from dataclasses import dataclass
from typing import Any

from django.core.cache import cache
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from dashboard.hindsight import errors
from dashboard.hindsight.memories import FACT_TYPES
from dashboard.hindsight.types import Citation, Model, Node
from dashboard.mirror import packing, page_cache
from dashboard.mirror.tree import Tree
from dashboard.server import connection
from dashboard.web import paging
from pages.editing import backlinks, empty_reasons
from pages.editing.history import timeline
from pages.editing.views.screens import node_context
from pages.lookup import node_or_404

IN_ASIDE = 5
CACHE_SECONDS = 600
TIMEOUT_SECONDS = 10
#: Of the facts behind an observation, how many are looked up to find its documents.
MAX_FOLLOWED = 5


@dataclass(frozen=True, slots=True)
class SourceSummary:
    first: list[Citation]
    total: int


@require_safe
def aside(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    server = connection.current()
    tree, node = node_or_404(bank, page_id, "page")
    context = node_context(tree, node, linking=backlinks.linking_to(server, tree, node))
    try:
        if tree.error:
            raise errors.Unreachable(tree.error)
        copy = page_cache.cached(server, bank, page_id) or page_cache.get(server, bank, page_id)
        context["is_empty"] = not copy.body
        # Sources change only with a refresh, which changes the page's time.
        key = packing.digest(server.key, bank, page_id, copy.digest, str(copy.stamp))
        if (sources := cache.get(key)) is None:
            cache.set(key, sources := _look_up(tree, node), CACHE_SECONDS)
        context["sources"] = sources
        if not copy.body and node.own_question:
            context["empty"] = empty_reasons.explain(server.client.within(TIMEOUT_SECONDS), bank, node)
    except errors.HindsightError as error:
        context["outage"] = str(error)
    return render(request, "editing/_aside.html", context)


@require_safe
def listing(request: HttpRequest, bank: str, page_id: str) -> HttpResponse:
    server = connection.current()
    tree, node = node_or_404(bank, page_id, "page")
    model = server.client.models.get(bank, node.model_id or "")
    by_model = tree.pages_by_model()
    context: dict[str, Any] = {
        "memories": paging.page_of(request, _memories(model)),
        "cited_pages": [by_model[each.id] for each in model.citations if each.id in by_model],
        "linking": backlinks.linking_to(server, tree, node),
        "empty": None if model.body or not node.own_question else empty_reasons.explain(server.client, bank, node),
    }
    return render(request, "editing/sources.html", node_context(tree, node, **context))


@require_safe
def document(request: HttpRequest, bank: str, page_id: str, memory_id: str) -> HttpResponse:
    """A citation does not name its document, and a list must not make a call for each row. So the link looks it up."""
    memories = connection.current().client.memories
    try:
        memory = memories.get(bank, memory_id)
        facts = [memory]
        if not memory.document_id and len(memory.source_ids) <= MAX_FOLLOWED:
            facts = [memories.get(bank, source) for source in memory.source_ids]
    except errors.NotFound:
        raise Http404("That memory is gone: its document was deleted or replaced after the page was written.") from None
    documents = {fact.document_id for fact in facts}
    if len(documents) == 1 and (document_id := documents.pop()):
        return redirect("banks:document", bank, document_id)
    # An observation that was drawn from several documents. Its own screen lists the facts.
    return redirect("banks:memory", bank, memory_id)


def _look_up(tree: Tree, node: Node) -> SourceSummary:
    """Also reads the history, so that a wipe shows even on a page that we never saw whole."""
    memories = _memories(timeline.catch_up(connection.current(), tree.bank, node))
    # An observation often repeats its fact word for word.
    return SourceSummary(list({each.text: each for each in memories}.values())[:IN_ASIDE], len(memories))


def _memories(model: Model) -> list[Citation]:
    return list({each.id: each for each in model.citations if each.id and each.type in FACT_TYPES}.values())
