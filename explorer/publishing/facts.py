"""Sending the facts behind the pages. The server embeds each, and one with a model pays to consolidate it, so only
documents that differ from the bank's are sent.
"""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import ArchiveDocument, ArchiveFact
from dashboard.jobs.running import Cancelled
from explorer.models import Placement
from explorer.publishing import plugin
from explorer.publishing.pages import project_tag
from explorer.runs.drafts import ExplorationDraft
from explorer.survey import Fact, FactDocument

#: On every document of ours. The unified plugin deletes untagged documents, so none may go without.
TAG = "source:explorer"
FACTS_PER_DOCUMENT = 24
IMPORT_TIMEOUT_SECONDS = 3600


@dataclass(frozen=True)
class FactsPlan:
    documents: list[ArchiveDocument]
    obsolete: list[str]

    @property
    def fact_count(self) -> int:
        return sum(len(document.facts) for document in self.documents)


def documents_for(draft: ExplorationDraft, placement: Placement) -> list[ArchiveDocument]:
    ours = [part for document in draft.documents for part in _parts(document, placement)]
    return [_with_metadata(document, placement) for document in [*ours, *plugin.documents(draft, placement)]]


def plan(client: Client, draft: ExplorationDraft, placement: Placement) -> FactsPlan:
    stored = {
        document.id: document.metadata.get("digest")
        for document in client.documents.all(placement.bank, tags=[TAG])
        if document.metadata.get("repo") == placement.label
    }
    wanted = documents_for(draft, placement)
    differing = [
        document
        for document in wanted
        if stored.get(document.id) != document.metadata["digest"]
        # The plugin writes under its own ids too, and what it wrote stays.
        and (document.id in stored or document.facts or not client.documents.exists(placement.bank, document.id))
    ]
    obsolete = stored.keys() - {document.id for document in wanted}
    if not (draft.complete and draft.documents):
        # A survey that was cut short, or a cap of no facts, takes away only the other parts of what it replaces.
        replaced = {document.id.rpartition(":")[0] for document in wanted}
        obsolete = {each for each in obsolete if each.rpartition(":")[0] in replaced}
    return FactsPlan(differing, sorted(obsolete))


def send(client: Client, bank: str, plan: FactsPlan, check: Callable[[], object]) -> None:
    if plan.documents:
        operation = client.archive.submit(bank, documents=plan.documents, on_conflict="replace")
        try:
            client.operations.complete(bank, operation, timeout=IMPORT_TIMEOUT_SECONDS, on_poll=lambda _: check())
        except Cancelled:
            with suppress(errors.HindsightError):
                client.operations.cancel(bank, operation)
            raise
    for document_id in plan.obsolete:
        check()
        with suppress(errors.NotFound):
            client.documents.delete(bank, document_id)


def _parts(document: FactDocument, placement: Placement) -> Iterator[ArchiveDocument]:
    """A document is replaced whole, so a long one is split, by each fact's own text: one new fact alters one part."""
    count = 1 << ((len(document.facts) - 1) // FACTS_PER_DOCUMENT).bit_length()
    parts: dict[int, set[Fact]] = {}
    for fact in document.facts:
        parts.setdefault(zlib.crc32(fact.text.encode()) % count, set()).add(replace(fact, weight=0))
    for number, unordered in sorted(parts.items()):
        facts = sorted(unordered, key=lambda fact: (fact.date, fact.text))
        yield ArchiveDocument(
            id=f"survey:{placement.label}:{document.id.removeprefix('survey:')}:{number + 1}",
            text="\n\n".join(fact.text for fact in facts),
            facts=[
                ArchiveFact(fact.text, occurred_at=_time(fact.date), mentioned_at=_time(fact.date)) for fact in facts
            ],
            tags=[document.tag],
            context=f"{document.title} of the repository {placement.label}",
        )


def _with_metadata(document: ArchiveDocument, placement: Placement) -> ArchiveDocument:
    digest = hashlib.sha256(json.dumps([document.text, document.tags]).encode()).hexdigest()[:16]
    tags = [*document.tags, TAG, project_tag(placement)]
    return replace(document, tags=tags, metadata={"repo": placement.label, "digest": digest})


def _time(day: str) -> datetime | None:
    return datetime.fromisoformat(day).replace(tzinfo=UTC) if day else None
