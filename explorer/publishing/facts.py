"""Sending the facts behind the pages. The server embeds each, and one with a model pays to consolidate it, so little
more is sent than what the bank lacks. Each document lists its facts, so the bank alone says what that is.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from dashboard.banks.spend import refresh_overrides
from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import ArchiveDocument, ArchiveFact, Document
from dashboard.jobs.running import Cancelled
from explorer.models import Placement
from explorer.publishing import packing, plugin
from explorer.publishing.pages import project_tag
from explorer.runs.drafts import ExplorationDraft

#: On every document of ours. The unified plugin deletes untagged documents, so none may go without.
TAG = "source:explorer"
IMPORT_TIMEOUT_SECONDS = 3600
EARLIER_IMPORT_SECONDS = 120
_PREFIX = "survey:"
_EMPTIED = "The facts that were here no longer hold."


@dataclass(frozen=True)
class FactsPlan:
    documents: list[ArchiveDocument]
    obsolete: list[str]
    #: How many facts the cap held back.
    waiting: int = 0
    #: Documents without facts, to delete before the import.
    leftovers: Sequence[str] = ()

    @property
    def fact_count(self) -> int:
        return sum(len(document.facts) for document in self.documents)


def plan(
    client: Client, draft: ExplorationDraft, placement: Placement, *, purge: bool = False, max_facts: int | None = None
) -> FactsPlan:
    """What makes the bank hold the draft's facts, each once.

    A survey that was cut short, or a draft without facts, takes away only what it replaces. With `purge` everything
    of ours that is not in the draft goes, whatever `max_facts` says. That caps the facts sent, old ones included.
    """
    _wait_for_imports(client, placement.bank)
    ours = client.documents.all(placement.bank, tags=[TAG])
    stored = {document.id: document for document in ours if document.metadata.get("repo") == placement.label}
    removes = purge or (draft.complete and bool(draft.documents))

    topics = [topic for topic in _topics(client, draft, placement, stored) if topic.source or removes]
    cost = sum(topic.cost for topic in topics)
    if max_facts is not None:
        packing.hold_back(topics, max(max_facts, 0), purge=purge)
    documents = [document for topic in topics for document in _documents(topic, placement)]
    obsolete = {name for topic in topics for name in topic.broken} - {document.id for document in documents}

    for_plugin = [_with_metadata(document, placement) for document in plugin.documents(draft, placement)]
    documents += [each for each in for_plugin if _is_due(client, placement.bank, each, stored.get(each.id))]
    if removes:
        obsolete |= {name for name in stored if not name.startswith(_PREFIX)} - {each.id for each in for_plugin}
    waiting = cost - sum(topic.cost for topic in topics)
    if max_facts is None or purge or client.abilities().llm is False:
        return FactsPlan(documents, sorted(obsolete), waiting)
    return _without_refreshes(client, placement, documents, [stored[name] for name in sorted(obsolete)], waiting)


def send(client: Client, bank: str, plan: FactsPlan, check: Callable[[], object]) -> None:
    _delete(client, bank, plan.leftovers, check)
    if plan.documents:
        operation = client.archive.submit(bank, documents=plan.documents, on_conflict="replace")
        try:
            client.operations.complete(bank, operation, timeout=IMPORT_TIMEOUT_SECONDS, on_poll=lambda _: check())
        except Cancelled:
            with suppress(errors.HindsightError):
                client.operations.cancel(bank, operation)
            raise
    _delete(client, bank, plan.obsolete, check)


def _delete(client: Client, bank: str, document_ids: Sequence[str], check: Callable[[], object]) -> None:
    for document_id in document_ids:
        check()
        with suppress(errors.NotFound):
            client.documents.delete(bank, document_id)


def _without_refreshes(
    client: Client, placement: Placement, documents: list[ArchiveDocument], obsolete: list[Document], waiting: int
) -> FactsPlan:
    """Deleting any document makes the server refresh each page that cites a lost fact, whatever its interval.

    An import does not. So documents are emptied by import, and deleted by a later run, when no such page is stale.
    """
    emptied = [
        _with_metadata(ArchiveDocument(each.id, _EMPTIED, own_metadata={"facts": ""}), placement)
        for each in obsolete
        if each.fact_count
    ]
    leftovers = [each for each in obsolete if not each.fact_count]
    if any(plugin.is_marker(each.id) for each in documents):
        # The plugin must find a marker at any moment, so the latest outlasts the import of the next.
        markers = [each for each in leftovers if plugin.is_marker(each.id)]
        latest = max(markers, key=lambda each: (each.updated_at is not None, each.updated_at), default=None)
        leftovers = [each for each in leftovers if each is not latest]
    if leftovers and _may_cite_lost_facts(client, placement.bank):
        leftovers = []
    return FactsPlan([*emptied, *documents], [], waiting, [each.id for each in leftovers])


def _may_cite_lost_facts(client: Client, bank: str) -> bool:
    """Only a model that is read singly counts as stale for that reason."""
    automatic = (each for each in client.models.list(bank, content=True) if refresh_overrides.timing(each.trigger))
    return any(model.is_stale and model.citations for model in (client.models.get(bank, each.id) for each in automatic))


def _wait_for_imports(client: Client, bank: str) -> None:
    """The server goes on with the import of a run that was killed, and what that brings must not be sent again."""
    with suppress(errors.Timeout, errors.NotFound):
        for operation in client.operations.list(bank, kind="import_documents", limit=10).items:
            if not operation.finished:
                client.operations.wait(bank, operation.id, timeout=EARLIER_IMPORT_SECONDS)


def _topics(
    client: Client, draft: ExplorationDraft, placement: Placement, stored: dict[str, Document]
) -> list[packing.Topic]:
    sources = {f"{_PREFIX}{placement.label}:{each.id.removeprefix(_PREFIX)}": each for each in draft.documents}
    held: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for name, document in stored.items():
        if name.startswith(_PREFIX):
            held[name.rpartition(":")[0]][name] = _keys(client, placement.bank, document)
    return [packing.Topic(prefix, sources.get(prefix), held[prefix]) for prefix in [*(sources | held)]]


def _keys(client: Client, bank: str, document: Document) -> list[str]:
    if "facts" in document.metadata:
        return str(document.metadata["facts"]).split()
    # An earlier release stored it. Its text is its facts, where the server keeps texts.
    if text := client.documents.get(bank, document.id).text:
        return [packing.key_of(fact) for fact in text.split("\n\n")]
    return [packing.key_of(fact.text) for fact in client.memories.all(bank, document_id=document.id)]


def _documents(topic: packing.Topic, placement: Placement) -> Iterator[ArchiveDocument]:
    if topic.source is None:
        return
    for name, facts in topic.documents():
        document = ArchiveDocument(
            id=name,
            text="\n\n".join(fact.text for fact in facts),
            facts=[
                ArchiveFact(fact.text, occurred_at=_time(fact.date), mentioned_at=_time(fact.date)) for fact in facts
            ],
            tags=[topic.source.tag],
            context=f"{topic.source.title} of the repository {placement.label}",
            own_metadata={"facts": " ".join(packing.key_of(fact.text) for fact in facts)},
        )
        yield _with_metadata(document, placement)


def _is_due(client: Client, bank: str, document: ArchiveDocument, stored: Document | None) -> bool:
    if stored:
        return stored.metadata.get("digest") != document.metadata["digest"]
    # The plugin writes under its own ids too, and what it wrote stays.
    return not client.documents.exists(bank, document.id)


def _with_metadata(document: ArchiveDocument, placement: Placement) -> ArchiveDocument:
    digest = hashlib.sha256(json.dumps([document.text, document.tags]).encode()).hexdigest()[:16]
    tags = [*document.tags, TAG, project_tag(placement)]
    return replace(document, tags=tags, metadata={"repo": placement.label, "digest": digest})


def _time(day: str) -> datetime | None:
    return datetime.fromisoformat(day).replace(tzinfo=UTC) if day else None
