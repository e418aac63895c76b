"""What the banks hold, which is the only proof that memory works. Ids, tags, counts and times; never text."""

import re
import time
from collections.abc import Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import Bank, Document, Operation
from dashboard.repos.files import count_of, text_of
from dashboard.repos.records import faults

LISTED = 200
KEPT_SESSIONS = 60
KEPT_UNTAGGED = 5
CALL_SECONDS = 20
#: A bank's entry in the list does not change when a retain fails or a document is tagged.
REREAD_AFTER = timedelta(minutes=5)
REREAD_UNUSED_AFTER = timedelta(hours=1)
GIT_LOG_TAG = "source:git-log"
SURVEY_FINDINGS = {
    f"repository-{name}"
    for name in ("component-map", "core-concepts", "conventions-and-patterns", "tech-stack-and-features")
}

_LABEL = re.compile(r"[\w.@:-]{1,40}")
_LONG_AGO = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True, slots=True)
class Stored:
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


@dataclass(frozen=True, slots=True)
class Work:
    """The latest retain operation for a document."""

    id: str
    at: datetime
    document: str
    status: str
    fault: str = ""

    @property
    def active(self) -> bool:
        return self.status in ("pending", "processing")


@dataclass(frozen=True)
class BankView:
    id: str
    checked_at: datetime
    exists: bool = True
    error: str = ""
    """Why it could not be read just now. The rest is then from an earlier look, or empty."""
    stamp: object = None
    complete: bool = True
    conversations: tuple[Stored, ...] = ()
    """Newest first."""
    work: tuple[Work, ...] = ()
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


@dataclass
class Evidence:
    """One server's banks. It is kept between scans, so that only a bank that changed is read again."""

    url: str = ""
    error: str = ""
    listed_at: datetime | None = None
    banks: set[str] = field(default_factory=set)
    views: dict[str, BankView] = field(default_factory=dict)

    def view(self, bank: str) -> BankView | None:
        """None when we have not looked."""
        if view := self.views.get(bank):
            return replace(view, error=self.error) if self.error else view
        if bank and self.listed_at and not self.error and bank not in self.banks:
            return BankView(bank, self.listed_at, exists=False, pages=0)
        return None

    def doubt(self, bank: str = "") -> None:
        """Read this bank, or every bank, again in the next round."""
        for name, view in [*self.views.items()]:
            if bank in ("", name):
                self.views[name] = replace(view, stamp=None)

    def update(
        self,
        client: Client,
        wanted: Mapping[str, Mapping[str, datetime]],
        page_counts: Mapping[str, int],
        seconds: float = float("inf"),
    ) -> None:
        """`wanted` has the banks in use here, each with the sessions that it should hold and when they were sent.

        Those banks are read first; whatever is not begun within `seconds` waits for the next round.
        """
        self.url, client, now = client.url, client.within(CALL_SECONDS), datetime.now(UTC)
        try:
            banks = client.banks.list()
        except errors.HindsightError as error:
            self.error = describe(error)
            return
        self.error, self.listed_at, self.banks = "", now, {bank.id for bank in banks}
        self.views = {bank: view for bank, view in self.views.items() if bank in self.banks}
        due = [bank for bank in banks if self._is_due(bank, wanted.get(bank.id), now)]
        due.sort(
            key=lambda bank: (
                bank.id not in wanted,
                self.views[bank.id].checked_at if bank.id in self.views else _LONG_AGO,
            )
        )
        deadline = time.monotonic() + seconds

        def read(bank: Bank) -> None:
            if time.monotonic() > deadline:
                return
            try:
                view = _read(client, bank.id, wanted.get(bank.id), page_counts.get(bank.id))
                self.views[bank.id] = replace(view, stamp=_stamp(bank))
            except errors.NotFound:
                self.views[bank.id] = BankView(bank.id, now, exists=False, pages=0)
            except errors.HindsightError as error:
                self.views[bank.id] = replace(self.views.get(bank.id, BankView(bank.id, now)), error=describe(error))

        with ThreadPoolExecutor(3) as pool:
            list(pool.map(read, due))

    def _is_due(self, bank: Bank, sessions: Mapping[str, datetime] | None, now: datetime) -> bool:
        if (view := self.views.get(bank.id)) is None:
            return sessions is not None or bool(bank.last_write_at or bank.fact_count) or "::" in bank.id
        return (
            bool(view.error)
            or view.stamp != _stamp(bank)
            or (view.busy and (sessions is not None or bool(view.conversations)))
            or any(sent >= view.checked_at for sent in (sessions or {}).values())
            or now - view.checked_at > (REREAD_UNUSED_AFTER if sessions is None else REREAD_AFTER)
        )


def describe(error: errors.HindsightError) -> str:
    """The client's sentence without the server's own words, which can echo anything."""
    return (str(error).replace(error.detail.rstrip("."), "") if error.detail else str(error)).strip()


def _stamp(bank: Bank) -> object:
    return bank.last_write_at, bank.fact_count


def _read(client: Client, bank: str, sessions: Collection[str] | None, pages: int | None) -> BankView:
    now = datetime.now(UTC)
    # In this order, a retain that ends between the two calls shows in at least one of them.
    operations = client.operations.list(bank).items
    listing = client.documents.list(bank, limit=LISTED)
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
    if pages is None and (conversations or heads or sessions is not None):
        with suppress(errors.HindsightError):  # The documents are proof enough without it.
            pages = sum(node.kind == "page" for node in client.knowledge.tree(bank))
    untagged = [text_of(document.id) for document in documents.values() if not document.tags]
    refreshes = _latest_by(operations, "refresh_mental_model", "model_id")
    written = [op.updated_at for op in refreshes if op.status == "completed" and op.updated_at]
    return BankView(
        bank,
        now,
        complete=complete and len(conversations) <= KEPT_SESSIONS,
        conversations=tuple(
            stored
            for at, stored in enumerate(conversations)
            if at < KEPT_SESSIONS or stored.session in (sessions or ())
        ),
        work=_work(client, bank, operations, conversations),
        busy=not all(operation.finished for operation in operations),
        git_heads=heads,
        survey=_survey(documents),
        untagged=len(untagged),
        untagged_ids=tuple(untagged[:KEPT_UNTAGGED]),
        pages=pages,
        pages_failed=sum(operation.status == "failed" for operation in refreshes),
        pages_refreshed_at=max(written, default=None),
        pages_refreshing=not all(operation.finished for operation in refreshes),
        consolidation_failed=any(op.status == "failed" for op in _latest_by(operations, "consolidation", "kind")),
    )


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


def _conversation(document: Document) -> Stored | None:
    about = document.metadata
    session = text_of(about.get("session_id") or about.get("task_id") or about.get("sessionId"))
    harness = _tagged(document, "harness:") or text_of(about.get("harness"))
    if document.id.startswith("conversation:") and harness:
        session = text_of(document.id.removeprefix("conversation:"))
    elif not session:
        return None
    return Stored(
        id=text_of(document.id),
        at=document.updated_at or document.created_at or _LONG_AGO,
        facts=document.fact_count,
        session=session,
        harness=harness if _LABEL.fullmatch(harness) else "",
        context=document.context if _LABEL.fullmatch(document.context) else "",
        project=text_of(about.get("project")) or _tagged(document, "project:"),
        tags=tuple(text_of(tag) for tag in document.tags[:20] if tag != session and not tag.startswith("source:")),
        messages=count_of(about.get("message_count")),
    )


def _tagged(document: Document, prefix: str) -> str:
    return next((text_of(tag.removeprefix(prefix)) for tag in document.tags if tag.startswith(prefix)), "")


def _latest_by(operations: Collection[Operation], kind: str, attribute: str) -> list[Operation]:
    latest: dict[object, Operation] = {}
    for operation in operations:
        if operation.kind == kind:
            latest.setdefault(getattr(operation, attribute) or operation.id, operation)
    return [*latest.values()]


def _work(client: Client, bank: str, operations: Collection[Operation], stored: list[Stored]) -> tuple[Work, ...]:
    empty = {conversation.id for conversation in stored[:5] if not conversation.facts}
    work = []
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
        fault = faults.classify_extraction(error) if error or status == "failed" else ""
        work.append(
            Work(operation.id, operation.created_at or _LONG_AGO, text_of(operation.document_id), status, fault)
        )
    return tuple(work)


def _survey(documents: Mapping[str, Document]) -> str:
    if not SURVEY_FINDINGS.isdisjoint(documents):
        return "done"
    return "started" if any(name.startswith("survey-baseline:") for name in documents) else ""
