"""What goes into a transfer archive, and how it is packed."""

import io
import json
import uuid
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from . import errors
from .knowledge import check_page_name
from .models import DEFAULT_PAGE_TRIGGER, merge_trigger
from .resource import without_none

_ID_SPACE = uuid.UUID("0b0f3d0e-6f0a-4c57-9a4b-7c1e5a2d8f43")


def new_id(prefix: str, *seed: str) -> str:
    """An id for a page ("kp"), folder ("kf") or model ("mm"): random, or the same for the same seed.

    Node ids are unique across a whole server, so a seed has to include the bank.
    """
    return f"{prefix}-{(uuid.uuid5(_ID_SPACE, json.dumps(seed)) if seed else uuid.uuid4()).hex}"


@dataclass(frozen=True, slots=True)
class ArchiveFolder:
    id: str
    name: str
    parent_id: str | None = None


@dataclass(frozen=True, slots=True)
class ArchivePage:
    id: str
    model_id: str
    name: str
    question: str
    body: str
    parent_id: str | None = None
    tags: Sequence[str] = ()
    trigger: Mapping[str, Any] | None = None  # Stored as it is; None gives the server's default for pages.
    max_tokens: int = 4096
    evidence: Mapping[str, Any] | None = None  # As in `Model.evidence`; it may cite an `ArchiveFact.id`.
    seen_at: datetime | None = None  # The next refresh reads the memories after this; by default, after the import.
    refreshed_at: datetime | None = None  # The wait between two refreshes counts from this; by default, from now.
    rebuilt_at: datetime | None = None  # A trigger's `full_refresh_cron` counts from this.
    failed_at: datetime | None = None  # Automatic refreshes are paused while this is later than `refreshed_at`.


@dataclass(frozen=True, slots=True)
class ArchiveFact:
    text: str
    type: str = "world"
    context: str = ""
    tags: Sequence[str] | None = None  # None takes the document's.
    entities: Sequence[str] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)
    mentioned_at: datetime | None = None
    occurred_at: datetime | None = None
    id: str | None = None  # Only for pages in the same archive to cite; the server picks its own.


@dataclass(frozen=True, slots=True)
class ArchiveDocument:
    id: str
    text: str
    facts: Sequence[ArchiveFact] = ()
    tags: Sequence[str] = ()
    context: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
    observation_scopes: str | Sequence[Sequence[str]] | None = None
    own_metadata: Mapping[str, str] = field(default_factory=dict)  # Unlike `metadata`, not copied to its facts.


def pack(
    bank: str,
    folders: Sequence[ArchiveFolder] = (),
    pages: Sequence[ArchivePage] = (),
    documents: Sequence[ArchiveDocument] = (),
) -> bytes:
    now = datetime.now(UTC)
    entries: dict[str, object] = {"manifest.json": {"schema_version": 1, "source_bank_id": bank}}
    entries |= {f"documents/{n:06}.json": _document(document, now) for n, document in enumerate(documents)}
    if pages:
        entries["mental_models.json"] = [_model(page, now) for page in pages]
        entries["knowledge_pages.json"] = [
            *({"id": f.id, "kind": "folder", "name": f.name, "parent_id": f.parent_id} for f in folders),
            *(
                {"id": p.id, "kind": "page", "name": p.name, "parent_id": p.parent_id, "mental_model_id": p.model_id}
                for p in pages
            ),
        ]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in entries.items():
            archive.writestr(name, _encoded(content))
    return packed.getvalue()


def _encoded(content: object) -> bytes:
    """Refuses what PostgreSQL cannot store, which would otherwise fail the import halfway."""
    text = json.dumps(content, ensure_ascii=False)
    if "\\u0000" in text.replace("\\\\", ""):
        raise errors.Rejected("Hindsight cannot store text that holds a NUL character.")
    try:
        return text.encode()
    except UnicodeError:
        raise errors.Rejected("Hindsight cannot store text that is not valid Unicode.") from None


def _model(page: ArchivePage, now: datetime) -> dict[str, Any]:
    check_page_name(page.name)
    trigger = merge_trigger({}, DEFAULT_PAGE_TRIGGER if page.trigger is None else page.trigger)
    rebuilt_at = now if page.body and _is_rebuild_due(trigger, page.rebuilt_at, now) else page.rebuilt_at
    return without_none(
        id=page.model_id,
        name=page.name,
        source_query=page.question,
        # With this set, the next refresh edits the text instead of rebuilding it.
        last_refreshed_source_query=page.question,
        last_memory_seen_at=page.seen_at and page.seen_at.isoformat(),
        last_refreshed_at=page.refreshed_at and page.refreshed_at.isoformat(),
        last_full_refreshed_at=rebuilt_at and rebuilt_at.isoformat(),
        last_refresh_failed_at=page.failed_at and page.failed_at.isoformat(),
        content=page.body,
        tags=list(page.tags),
        max_tokens=page.max_tokens,
        trigger=json.dumps(trigger),
        reflect_response=json.dumps(dict(page.evidence)) if page.evidence else None,
        subtype="pinned",
        description=" ",
    )


def _is_rebuild_due(trigger: Mapping[str, Any], rebuilt_at: datetime | None, now: datetime) -> bool:
    """The server skips a scheduled rebuild while a page is unchanged, and makes up for it a minute after new text."""
    if not (cron := trigger.get("full_refresh_cron")):
        return False
    from croniter import CroniterError, croniter  # Slow to import, and few pages have such a schedule.

    try:
        return rebuilt_at is None or croniter(cron, now).get_prev(datetime) > rebuilt_at
    except CroniterError:
        return False


def _document(document: ArchiveDocument, now: datetime) -> dict[str, Any]:
    facts = [
        without_none(
            source_id=fact.id,
            text=fact.text,
            fact_type=fact.type,
            context=fact.context or document.context or None,
            mentioned_at=(fact.mentioned_at or now).isoformat(),
            occurred_start=fact.occurred_at and fact.occurred_at.isoformat(),
            tags=list(document.tags if fact.tags is None else fact.tags),
            entities=list(fact.entities),
            metadata={**document.metadata, **fact.metadata},
            observation_scopes=document.observation_scopes,
            chunk_index=0,
        )
        for fact in document.facts
    ]
    metadata = {**document.metadata, **document.own_metadata}
    return {
        "id": document.id,
        "original_text": document.text,
        "retain_params": without_none(context=document.context or None, metadata=metadata or None) or None,
        "tags": list(document.tags),
        "chunks": [{"chunk_index": 0, "chunk_text": document.text}],
        "facts": facts,
    }
