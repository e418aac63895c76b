"""Writing a draft's pages, each merged with what people and the server have written on it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from dashboard.hindsight import errors
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchivePage, Node
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from dashboard.text import count
from explorer.merging import sections
from explorer.models import ExploredPage, Placement
from explorer.publishing import records, renaming, triggers
from explorer.runs.drafts import ExplorationDraft
from explorer.survey import SurveyPage, link_pages
from pages.editing import trash, writing
from pages.editing.writing import snapshots
from pages.editing.writing.paths import PathResolver

#: How often one publication merges again because someone saved a page meanwhile.
MAX_MERGES = 10
#: More pages than this are written in several goes, the five main ones first, so that those can be read meanwhile.
BATCH = 15

Outcomes = dict[str, dict[str, Any]]


def project_tag(placement: Placement) -> str:
    return f"project:{placement.label}"


def tree_of(connection: Connection, bank: str) -> dict[str, Node]:
    """The bank's nodes, with no page missing because it is being saved. None if there is no such bank."""
    with writing.locked(connection, bank), suppress(errors.NotFound):
        return {node.id: node for node in connection.client.knowledge.tree(bank)}
    return {}


@dataclass
class _Target:
    record: ExploredPage
    node: Node | None
    parent_id: str | None = None
    page: SurveyPage | None = None  # None once the survey has dropped it
    new: ArchivePage | None = None
    edit: writing.Edit | None = None

    @property
    def is_main(self) -> bool:
        return self.page is not None and not self.page.folder


@dataclass
class Publication:
    """The caller holds `locks.records`."""

    connection: Connection
    placement: Placement
    nodes: dict[str, Node]
    commit: str
    check: Callable[[], object]
    user: str = ""
    #: Nobody asked for it, so a page that someone deleted stays deleted.
    automatic: bool = False
    #: There is a new exclusion.
    purge: bool = False
    #: The commit does not descend from the one that was published before.
    rewritten: bool = False
    step: Callable[[str], object] = lambda text: None

    def __post_init__(self) -> None:
        self.bank = self.placement.bank
        self._records = {record.key: record for record in self.placement.pages.all()}
        self._outcomes: Outcomes = {}

    def write(self, draft: ExplorationDraft) -> Outcomes:
        renaming.rename(self.connection, self.bank, draft.pages, self._records, self.nodes)
        self._resolver = PathResolver(self.nodes.values())
        self._keys = {page.key for page in draft.pages}
        placed = {page.name: target for page in draft.pages if (target := self._target(page))}
        targets, ids = list(placed.values()), {name: target.record.page_id for name, target in placed.items()}
        if draft.complete or self.purge:
            dropped = self._records.keys() - self._keys
            targets += [
                _Target(self._records[key], self.nodes.get(self._records[key].page_id)) for key in sorted(dropped)
            ]
        seen_at = self._seen_at(draft)
        due = [target for target in targets if self._prepare(target, draft, ids, seen_at)]
        if len(due) > BATCH:
            self._send([target for target in due if target.is_main])
            due = [target for target in due if not target.is_main]
            self.step(f"The main pages can be read. Publishing {count(len(due), 'more page')}")
        for start in range(0, len(due), BATCH):
            self._send(due[start : start + BATCH])
        return self._outcomes

    def _prepare(self, target: _Target, draft: ExplorationDraft, ids: dict[str, str], seen_at: datetime | None) -> bool:
        """Works out what has to be written, if anything."""
        self.check()
        record, page = target.record, target.page
        body = self.connection.client.knowledge.page(self.bank, record.page_id).body if target.node else ""
        records.catch_up(self.connection, record, body)
        record.offer = link_pages(page.markdown, ids) if page else ""
        record.offer_commit, record.offer_cited = self.commit, draft.cited[page.key] if page else []
        if target.node:
            if page:
                triggers.update(self.connection, self.bank, page, target.node)
            target.edit = self._merge(target, body, seen_at)
        elif page:
            fields = records.fields_after(record, sections.fresh(record.offer), rewritten=True)
            records.announce(record, record.offer, fields)
            self._report(record, page.name, "created")
            target.new = self._new_page(target, page, seen_at)
        else:
            record.delete()
        return bool(target.edit or target.new)

    def _send(self, targets: list[_Target]) -> None:
        self._create([target for target in targets if target.new])
        self._replace({target.record.page_id: (target, target.edit) for target in targets if target.edit})

    def _seen_at(self, draft: ExplorationDraft) -> datetime | None:
        """The server calls a page stale once a memory is newer than this moment, and our facts follow our pages.

        Without a model no refresh would ever clear that, so there the moment lies past the end of their import.
        """
        if self.connection.client.abilities().llm is not False:
            return None
        options = self.placement.chosen
        agent = options.max_seconds if options.paid and not self.automatic else 0
        return timezone.now() + timedelta(seconds=agent + 60 + draft.fact_count / 2)

    def _target(self, page: SurveyPage) -> _Target | None:
        record = self._records.get(page.key) or ExploredPage(placement=self.placement, key=page.key)
        # A page that the user has renamed or moved is still found by its id.
        if node := self.nodes.get(record.page_id):
            return _Target(record, node, node.parent_id, page)
        if self.automatic and record.digest:
            return None
        parent_id = None
        for name in filter(None, ["" if self.placement.at_top else self.placement.label, page.folder]):
            parent_id = self._resolver.folder(parent_id, name, new_id("kf", self.bank, parent_id or "", name))
        node = self._resolver.child("page", parent_id, page.name)
        holder = next((other for other in self._records.values() if node and other.page_id == node.id), None)
        if holder and holder.key in self._keys:
            return self._target(replace(page, name=f"{page.name} (2)"))
        if holder:  # The same subject under another key, as when a component has moved.
            ExploredPage.objects.filter(pk=record.pk).delete()
            self._records[page.key], holder.key = self._records.pop(holder.key), page.key
            return _Target(holder, node, parent_id, page)
        # An import that a killed run left queued may still arrive, and does no harm under the same id.
        pending_id = record.page_id if not record.digest else ""
        record.page_id = node.id if node else pending_id or new_id("kp")
        record.name, record.declined, record.digest = page.name, "", ""
        return _Target(record, node, parent_id, page)

    def _merge(self, target: _Target, body: str, seen_at: datetime | None) -> writing.Edit | None:
        """The edit that a page needs. Without one, the page has been seen to."""
        assert target.node
        record, name = target.record, target.node.name
        # A sub-page whose subject is gone keeps only what others wrote on it.
        merged = records.merge(record, body, purge=self.purge or not target.page)
        if not target.page:
            if body.strip() and not merged.text.strip():
                trash.delete(self.connection, self.bank, record.page_id, 1, self.user)
                self._report(record, name, "removed")
                record.delete()
                return None
            merged = sections.Merge(merged.text, sections.fresh("").base)
        is_changed, is_news = merged.text.strip() != body.strip(), records.digest(record.offer) != record.digest
        fields = records.fields_after(record, merged, rewritten=self.rewritten)
        if target.page:
            as_surveyed = "unchanged" if body.strip() == record.offer.strip() else "kept"
            is_clash = fields["conflict"] and (is_news or not merged.rebuilt)
            self._report(record, name, "conflict" if is_clash else "updated" if is_changed else as_surveyed)
        if not is_changed:
            record.pending = None
            records.confirm(record, fields)
            return None
        records.announce(record, merged.text, fields)
        return writing.Edit(record.page_id, merged.text, body, seen_at)

    def _report(self, record: ExploredPage, name: str, outcome: str) -> None:
        order = self._outcomes.get(record.key, {}).get("order", len(self._outcomes))
        self._outcomes[record.key] = {"name": name, "id": record.page_id, "outcome": outcome, "order": order}

    def _create(self, targets: list[_Target]) -> None:
        pages = [target.new for target in targets if target.new]
        if not pages:
            return
        writing.create(
            self.connection,
            self.bank,
            pages,
            folders=self._resolver.folders_to_import(page.parent_id for page in pages),
            author=writing.Author.EXPLORER,
            user=self.user,
            note=records.note_for(self.commit),
            on_poll=lambda operation: self.check(),
        )
        for target in targets:
            records.confirm(target.record)

    def _new_page(self, target: _Target, page: SurveyPage, seen_at: datetime | None) -> ArchivePage:
        at_top = self.placement.at_top
        return writing.new_page(
            page.name,
            target.record.offer,
            question=page.question,
            parent_id=target.parent_id,
            tags=[page.tag] if at_top else [page.tag, project_tag(self.placement)],
            trigger=triggers.trigger_for(page, at_top),
            seen_at=seen_at,
            page_id=target.record.page_id,
            model_id=new_id("mm", target.record.page_id),
            # A server with a model would otherwise cut a long page down at its first refresh.
            max_tokens=min(max(snapshots.DEFAULT_MAX_TOKENS, len(target.record.offer) // 3), 8192),
        )

    def _replace(self, edits: dict[str, tuple[_Target, writing.Edit]]) -> None:
        for _ in range(MAX_MERGES):
            if not edits:
                return
            self.check()
            try:
                writing.replace(
                    self.connection,
                    self.bank,
                    [edit for _, edit in edits.values()],
                    author=writing.Author.EXPLORER,
                    user=self.user,
                    note=records.note_for(self.commit),
                )
            except writing.Changed as changed:
                target, edit = edits.pop(changed.page_id)
                if again := self._merge(target, changed.body, edit.seen_at):
                    edits[changed.page_id] = target, again
                continue
            while edits:
                records.confirm(edits.popitem()[1][0].record)
        if edits:
            raise Problem("The pages kept changing while they were being renewed.")
