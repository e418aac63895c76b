"""What a bank holds, which is the only proof that memory works. Ids, tags, counts and times; never text."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime

from dashboard import model_errors
from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import Document, Operation
from dashboard.plugins.files import count_of, text_of
from dashboard.repos.plugin_rules.ingester import STRATEGY
from dashboard.server.extraction import needs_model

LIST_LIMIT = 200
KEPT_SESSIONS = 60
KEPT_UNTAGGED = 5
GIT_LOG_TAG = "source:git-log"
SURVEY_FINDINGS = {
    f"repository-{name}"
    for name in ("component-map", "core-concepts", "conventions-and-patterns", "tech-stack-and-features")
}

_LABEL = re.compile(r"[\w.@:-]{1,40}")
LONG_AGO = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True, slots=True)
class StoredConversation:
    """A conversation in a bank."""

    id: str
    at: datetime
    facts: int
    session: str
    harness: str
    context: str
    project: str
    tags: tuple[str, ...]
    messages: int | None
    person: str = ""


@dataclass(frozen=True, slots=True)
class RetainOperation:
    """The latest retain operation for a document."""

    id: str
    at: datetime
    document: str
    status: str
    fault: model_errors.ErrorKind | None = None

    @property
    def active(self) -> bool:
        return self.status in ("pending", "processing")


@dataclass(frozen=True)
class BankContents:
    id: str
    checked_at: datetime
    exists: bool = True
    error: str = ""
    """Why it could not be read just now. The rest is then from an earlier look, or empty."""
    version: tuple[int, ...] | None = None
    """The id of the mirror's poll row and its change counter when this was read. None forces another read."""
    complete: bool = True
    conversations: tuple[StoredConversation, ...] = ()
    """Newest first."""
    retains: tuple[RetainOperation, ...] = ()
    busy: bool = False
    git_heads: Mapping[str, str] = field(default_factory=dict)
    """The commit that each project's git log reaches."""
    survey: str = ""
    untagged: int = 0
    untagged_ids: tuple[str, ...] = ()
    pages: int | None = None
    pages_failed: int = 0
    pages_refreshed_at: datetime | None = None
    pages_refreshing: bool = False
    consolidation_failed: bool = False
    model_strategies: tuple[str, ...] = ()
    """On a server without a model, those of the agents' retain strategies that ask for one; "" is the default."""


def read_contents(client: Client, bank: str, sessions: Collection[str] | None) -> BankContents:
    now = datetime.now(UTC)
    # In this order, a retain that ends between the two calls shows in at least one of them.
    operations = client.operations.list(bank).items
    listing = client.documents.list(bank, limit=LIST_LIMIT)
    documents = {document.id: document for document in listing.items}
    complete = listing.total <= len(documents)
    if not complete and (sessions is not None or "::" in bank or any(map(_is_from_agent, listing.items))):
        _read_more(client, bank, documents, sessions or ())
    conversations = sorted(filter(None, map(_conversation, documents.values())), key=lambda d: d.at, reverse=True)
    heads = {
        text_of(document.id.removeprefix("gitlog:")): _tagged(document, "gitlog-head:")
        for document in documents.values()
        if document.id.startswith("gitlog:")
    }
    untagged = [text_of(document.id) for document in documents.values() if not document.tags]
    refreshes = _latest_by(operations, "refresh_mental_model", "model_id")
    written = [op.updated_at for op in refreshes if op.status == "completed" and op.updated_at]
    return BankContents(
        bank,
        now,
        complete=complete and len(conversations) <= KEPT_SESSIONS,
        conversations=tuple(
            stored
            for at, stored in enumerate(conversations)
            if at < KEPT_SESSIONS or stored.session in (sessions or ())
        ),
        retains=_open_retains(client, bank, operations, conversations),
        busy=not all(operation.finished for operation in operations),
        git_heads=heads,
        survey=_survey(documents),
        untagged=len(untagged),
        untagged_ids=tuple(untagged[:KEPT_UNTAGGED]),
        pages_failed=sum(operation.status == "failed" for operation in refreshes),
        pages_refreshed_at=max(written, default=None),
        pages_refreshing=not all(operation.finished for operation in refreshes),
        consolidation_failed=any(op.status == "failed" for op in _latest_by(operations, "consolidation", "kind")),
    )


def model_strategies(client: Client, bank: str) -> tuple[str, ...]:
    try:
        config = client.banks.config(bank)
    except errors.Unsupported:
        return ()
    return tuple(name for name in ("", STRATEGY) if needs_model(config, name))


def _read_more(client: Client, bank: str, documents: dict[str, Document], sessions: Collection[str]) -> None:
    """Add what matters from beyond the latest documents."""
    known = {stored.session for stored in map(_conversation, documents.values()) if stored}
    listings = [
        # The unified plugin's own query, which lets untagged documents through as well.
        client.documents.list(bank, tags=[GIT_LOG_TAG], tags_match="all", limit=500),
        client.documents.list(bank, tags=["source:chat"], limit=KEPT_SESSIONS),
        client.documents.list(bank, tags=["source:survey-baseline", "source:upload"], limit=KEPT_SESSIONS),
        *(client.documents.list(bank, query=session, limit=20) for session in sorted({*sessions} - known - {""})),
    ]
    documents.update({document.id: document for listing in listings for document in listing.items})


def _is_from_agent(document: Document) -> bool:
    return "source:git" in document.tags or _conversation(document) is not None


def _conversation(document: Document) -> StoredConversation | None:
    about = document.metadata
    session = text_of(about.get("session_id") or about.get("task_id") or about.get("sessionId"))
    harness = _tagged(document, "harness:") or text_of(about.get("harness"))
    if document.id.startswith("conversation:") and harness:
        session = text_of(document.id.removeprefix("conversation:"))
    elif not session:
        return None
    return StoredConversation(
        id=text_of(document.id),
        at=document.updated_at or document.created_at or LONG_AGO,
        facts=document.fact_count,
        session=session,
        harness=harness if _LABEL.fullmatch(harness) else "",
        context=document.context if _LABEL.fullmatch(document.context) else "",
        project=text_of(about.get("project")) or _tagged(document, "project:"),
        tags=tuple(text_of(tag) for tag in document.tags[:20] if tag != session and not tag.startswith("source:")),
        messages=count_of(about.get("message_count")),
        person=text_of(about.get("user")) or _tagged(document, "user:"),
    )


def _tagged(document: Document, prefix: str) -> str:
    return next((text_of(tag.removeprefix(prefix)) for tag in document.tags if tag.startswith(prefix)), "")


def _latest_by(operations: Collection[Operation], kind: str, attribute: str) -> list[Operation]:
    latest: dict[object, Operation] = {}
    for operation in operations:
        if operation.kind == kind:
            latest.setdefault(getattr(operation, attribute) or operation.id, operation)
    return [*latest.values()]


def _open_retains(
    client: Client, bank: str, operations: Collection[Operation], stored: list[StoredConversation]
) -> tuple[RetainOperation, ...]:
    empty = {conversation.id for conversation in stored[:5] if not conversation.facts}
    retains = []
    for operation in _latest_by(operations, "retain", "document_id"):
        status, error = operation.status, operation.error
        if status == "completed":
            if operation.document_id not in empty:
                continue
            try:
                detail = client.operations.get(bank, operation.id)
            except errors.NotFound:
                continue
            if not detail.extraction_errors:
                continue
            status, error = "failed", str(detail.result.get("extraction_errors_sample", ""))
        fault = model_errors.classify(error, from_model=True) if error or status == "failed" else None
        retains.append(
            RetainOperation(
                operation.id, operation.created_at or LONG_AGO, text_of(operation.document_id), status, fault
            )
        )
    return tuple(retains)


def _survey(documents: Mapping[str, Document]) -> str:
    if not SURVEY_FINDINGS.isdisjoint(documents):
        return "done"
    return "started" if any(name.startswith("survey-baseline:") for name in documents) else ""
