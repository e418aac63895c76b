"""Writing a draft's pages. Text is replaced only where it is ours or there is none; anything else gets an offer."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from dashboard.hindsight import errors
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchivePage, Node
from dashboard.jobs import leases
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from explorer.models import Exploration, ExploredPage, Placement
from explorer.publishing import placements
from explorer.runs.drafts import ExplorationDraft
from explorer.survey import SurveyPage, link_pages
from pages import standard_pages
from pages.editing import trash, writing
from pages.editing.writing import locking, snapshots
from pages.editing.writing.paths import PathResolver

LOCK_SECONDS = 900

Outcomes = dict[str, dict[str, Any]]


def digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode()).hexdigest()


def project_tag(placement: Placement) -> str:
    return f"project:{placement.label}"


def publish(
    connection: Connection, exploration: Exploration, draft: ExplorationDraft, check: Callable[[], object]
) -> tuple[Placement, Outcomes]:
    connection.client.archive.require()
    with leases.hold(
        f"explored {connection.key} {exploration.bank}", LOCK_SECONDS, wait=locking.WAIT_SECONDS
    ) as acquired:
        if not acquired:
            raise Problem("Another exploration is still writing to this bank. Try again when it has finished.")
        # A command has no worker beside it to finish what a failed run left half written.
        writing.recover(connection)
        with writing.locked(connection, exploration.bank):
            try:
                nodes = {node.id: node for node in connection.client.knowledge.tree(exploration.bank)}
            except errors.NotFound:
                nodes = {}
        placement = placements.find(connection, exploration, nodes)
        publication = _Publication(connection, exploration, placement, nodes, check)
        return placement, publication.write(draft, _seen_at(connection, exploration, draft))


def _seen_at(connection: Connection, exploration: Exploration, draft: ExplorationDraft) -> datetime | None:
    """The server calls a page stale once a memory is newer than this moment, and our facts follow our pages.

    Without a model no refresh would ever clear that, so there the moment lies past the end of their import.
    """
    if connection.client.abilities().llm is not False:
        return None
    agent = exploration.chosen.max_seconds if exploration.chosen.paid else 0
    return timezone.now() + timedelta(seconds=agent + 60 + draft.fact_count / 2)


def accept(connection: Connection, record: ExploredPage, base: str, user: str) -> None:
    """Put the offered text on the page, in place of `base`. The page's history keeps what was there."""
    edit = writing.Edit(record.page_id, record.offer, base)
    note = _note(record.offer_commit)
    writing.replace(connection, record.placement.bank, [edit], author=writing.Author.EXPLORER, user=user, note=note)
    _mark_published(record)


def decline(record: ExploredPage) -> None:
    record.declined, record.offer, record.conflict = digest(record.offer), "", False
    record.save()


@dataclass
class _PageTarget:
    page: SurveyPage
    record: ExploredPage
    node: Node | None
    parent_id: str | None


class _Publication:
    def __init__(
        self,
        connection: Connection,
        exploration: Exploration,
        placement: Placement,
        nodes: dict[str, Node],
        check: Callable[[], object],
    ) -> None:
        self.connection, self.bank, self.placement = connection, exploration.bank, placement
        self.commit, self.user, self.nodes, self.check = exploration.commit, exploration.job.user, nodes, check
        self.records = {record.key: record for record in placement.pages.all()}
        self.resolver = PathResolver(nodes.values())
        self.outcomes: Outcomes = {}

    def write(self, draft: ExplorationDraft, seen_at: datetime | None) -> Outcomes:
        targets = [self._target(page) for page in draft.pages]
        ids = {target.page.name: target.record.page_id for target in targets}
        new, edits = [], {}
        for target in targets:
            self.check()
            text = link_pages(target.page.markdown, ids)
            body = self._body(target.record) if target.node else ""
            outcome = _decide(target.record, body, text) if target.node else "created"
            self._report(target.record, target.node.name if target.node else target.page.name, outcome)
            target.record.conflict = outcome == "conflict"
            if outcome == "kept":
                target.record.offer = ""
                target.record.save()
                continue
            # Saved first, so that after a kill the text is still known to be ours.
            self._offer(target.record, text, draft.cited[target.page.key])
            if outcome == "created":
                new.append(target)
            elif outcome == "updated":
                edits[target.record.page_id] = (target, writing.Edit(target.record.page_id, text, body, seen_at))
            elif outcome == "unchanged":
                _mark_published(target.record)
        self._create(new, seen_at)
        self._replace(edits)
        if draft.complete:
            self._remove(record for key, record in self.records.items() if key not in self.outcomes)
        return self.outcomes

    def _target(self, page: SurveyPage) -> _PageTarget:
        record = self.records.get(page.key) or ExploredPage(placement=self.placement, key=page.key)
        # A page that the user has renamed or moved is still found by its id.
        if node := self.nodes.get(record.page_id):
            return _PageTarget(page, record, node, node.parent_id)
        parent_id = None
        for name in filter(None, ["" if self.placement.at_top else self.placement.label, page.folder]):
            parent_id = self.resolver.folder(parent_id, name, new_id("kf", self.bank, parent_id or "", name))
        node = self.resolver.child("page", parent_id, page.name)
        # An import that a killed run left queued may still arrive, and does no harm under the same id.
        pending_id = record.page_id if not record.digest else ""
        record.page_id = node.id if node else pending_id or new_id("kp")
        record.declined = ""
        return _PageTarget(page, record, node, parent_id)

    def _body(self, record: ExploredPage) -> str:
        body = self.connection.client.knowledge.page(self.bank, record.page_id).body
        if record.offer and digest(record.offer) == digest(body):
            _mark_published(record)
        return body

    def _offer(self, record: ExploredPage, text: str, cited: list[str]) -> None:
        record.offer, record.offer_commit, record.offer_cited = text, self.commit, cited
        record.save()

    def _report(self, record: ExploredPage, name: str, outcome: str) -> None:
        self.outcomes[record.key] = {
            "name": name,
            "id": record.page_id,
            "outcome": outcome,
            "order": len(self.outcomes),
        }

    def _create(self, targets: list[_PageTarget], seen_at: datetime | None) -> None:
        if not targets:
            return
        writing.create(
            self.connection,
            self.bank,
            [self._new_page(target, seen_at) for target in targets],
            folders=self.resolver.folders_to_import(target.parent_id for target in targets),
            author=writing.Author.EXPLORER,
            user=self.user,
            note=_note(self.commit),
            on_poll=lambda operation: self.check(),
        )
        for target in targets:
            _mark_published(target.record)

    def _new_page(self, target: _PageTarget, seen_at: datetime | None) -> ArchivePage:
        tags, trigger = [target.page.tag], dict(standard_pages.TRIGGER)
        if not self.placement.at_top:
            tags.append(project_tag(self.placement))
            trigger["tags_match"] = "all_strict"
        return writing.new_page(
            target.page.name,
            target.record.offer,
            question=target.page.question,
            parent_id=target.parent_id,
            tags=tags,
            trigger=trigger,
            seen_at=seen_at,
            page_id=target.record.page_id,
            model_id=new_id("mm", target.record.page_id),
            # A server with a model would otherwise cut a long page down at its first refresh.
            max_tokens=min(max(snapshots.DEFAULT_MAX_TOKENS, len(target.record.offer) // 3), 8192),
        )

    def _replace(self, edits: dict[str, tuple[_PageTarget, writing.Edit]]) -> None:
        while edits:
            self.check()
            try:
                writing.replace(
                    self.connection,
                    self.bank,
                    [edit for _, edit in edits.values()],
                    author=writing.Author.EXPLORER,
                    user=self.user,
                    note=_note(self.commit),
                )
            except writing.Changed as changed:
                record = edits.pop(changed.page_id)[0].record
                self.outcomes[record.key]["outcome"], record.conflict = "conflict", True
                record.save()
                continue
            while edits:
                _mark_published(edits.popitem()[1][0].record)

    def _remove(self, records: Iterable[ExploredPage]) -> None:
        """Sub-pages about parts that the repo no longer has go to the trash, unless someone has written on them."""
        for record in list(records):
            if node := self.nodes.get(record.page_id):
                if digest(self._body(record)) != record.digest:
                    continue
                trash.delete(self.connection, self.bank, node.id, 1, self.user)
                self._report(record, node.name, "removed")
            record.delete()


def _decide(record: ExploredPage, body: str, text: str) -> str:
    if digest(body) == digest(text):
        return "unchanged"
    if not body.strip() or digest(body) == record.digest:
        return "updated"
    # Someone else has written here. That is a conflict only if we have something new to say.
    return "kept" if digest(text) in (record.digest, record.declined) else "conflict"


def _mark_published(record: ExploredPage) -> None:
    """The offered text is on the page."""
    record.digest, record.commit, record.cited = digest(record.offer), record.offer_commit, record.offer_cited
    record.offer = record.offer_commit = record.declined = record.checked_head = ""
    record.offer_cited, record.drift, record.conflict = [], [], False
    record.save()


def _note(commit: str) -> str:
    return f"Explored at {commit[:8]}"
