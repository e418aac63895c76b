"""Carries out a plan. Each step only adds what is missing, so a run that stops anywhere is finished by the next."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from dashboard.hindsight import errors
from dashboard.hindsight.types import ArchiveFolder, ArchivePage
from dashboard.mirror.changes import invalidate
from dashboard.server.connection import Connection
from pages.editing import writing
from pages.seeding import planning
from pages.seeding.changes import BankSetting, SeedChange, SeedPlan
from pages.seeding.formats.template import TemplateDirective, TemplateModel
from pages.seeding.models import PendingRefresh

T = TypeVar("T")
#: Called with what is being done, how much of it is done, and out of how much.
Progress = Callable[[str, int, int], object]

BATCH_PAGES = 250
BATCH_CHARACTERS = 4_000_000


class Applier:
    def __init__(
        self,
        connection: Connection,
        plan: SeedPlan,
        tokens: Collection[str],
        *,
        note: str,
        user: str,
        progress: Progress,
    ) -> None:
        self.connection, self.client = connection, connection.client
        self.plan, self.bank = plan, plan.bank
        self.chosen = list(plan.chosen(tokens))
        self.note, self.user, self.progress = note, user, progress
        self.pending = PendingRefresh.objects.on(connection, plan.bank)
        self.to_build = dict.fromkeys(plan.pending_refreshes)

    def run(self) -> None:
        """Everything after `settings`."""
        try:
            self.directives()
            self.models()
            self.tree()
            self.page_settings()
            self.texts()
            self.builds()
        finally:
            invalidate(self.connection, self.bank)

    def changes_of(self, kind: str, subject: type[T], state: str = "") -> list[tuple[SeedChange, T]]:
        changes = [change for change in self.chosen if change.kind == kind and state in ("", change.state)]
        return [(change, change.subject) for change in changes if isinstance(change.subject, subject)]

    def with_progress(self, doing: str, items: Sequence[T]) -> Iterator[T]:
        for done, item in enumerate(items):
            self.progress(doing, done, len(items))
            yield item

    def settings(self) -> None:
        """The first write. Only this shows whether the server takes the values, and a refusal creates no bank."""
        updates: dict[str, Any] = {}
        for _, setting in self.changes_of("setting", BankSetting):
            if setting.entry is None:
                updates[setting.key] = setting.value
                continue
            there = planning.entries(setting.key, updates.get(setting.key, self.plan.settings.get(setting.key))) or {}
            merged = {**there, setting.entry: setting.value}
            updates[setting.key] = list(merged.values()) if setting.key == "entity_labels" else merged
        if updates and self.plan.exists and self.client.abilities().bank_config:
            self.client.banks.update_config(self.bank, updates)
        elif updates:
            self.client.banks.import_template(self.bank, {"version": "1", "bank": updates})
        elif not self.plan.exists:
            self.client.banks.create(self.bank)

    def directives(self) -> None:
        directives = self.client.directives
        made = {}
        for change, wanted in self.with_progress("Writing directives", self.changes_of("directive", TemplateDirective)):
            if change.existing:
                stated: dict[str, Any] = {"priority": wanted.priority, "active": wanted.active, "tags": wanted.tags}
                directives.update(self.bank, change.existing, text=wanted.text, **stated)
            else:
                stated = {"priority": wanted.priority or 0, "active": wanted.active is not False}
                directives.create(self.bank, wanted.name, wanted.text, tags=wanted.tags or (), **stated)
                made[wanted.name] = wanted.text
        # A run on another machine shares no lock with this one. Both keep the same one of two equal directives.
        kept = set()
        for stored in sorted(directives.list(self.bank), key=lambda each: each.id) if made else []:
            if made.get(stored.name) == stored.text:
                if stored.name in kept:
                    with suppress(errors.NotFound):
                        directives.delete(self.bank, stored.id)
                kept.add(stored.name)

    def models(self) -> None:
        for change, model in self.with_progress("Writing mental models", self.changes_of("model", TemplateModel)):
            stated: dict[str, Any] = {"max_tokens": model.max_tokens, "trigger": model.trigger}
            if change.existing:
                self.add_pending([model.id] if change.builds else [])
                stated |= {"name": model.name, "question": model.question, "tags": model.tags}
                self.client.models.update(self.bank, model.id, **stated)
                continue
            # Without a language model the server stores it, and then refuses the build.
            with suppress(errors.Unsupported, errors.Conflict):
                stated |= {"model_id": model.id, "tags": model.tags or ()}
                self.client.models.create(self.bank, model.name, model.question, even_unbuilt=True, **stated)

    def tree(self) -> None:
        pages = self.changes_of("page", ArchivePage, "created")
        if not (pages and self.client.abilities().import_text):
            self.tree_by_calls([page for _, page in pages])
            return
        self.add_pending([page.model_id for change, page in pages if change.builds])
        # Those that exist come too, which saves the client a read of the tree.
        folders = [change.subject for change in self.plan.changes if isinstance(change.subject, ArchiveFolder)]
        done = 0
        for batch in _batches([page for _, page in pages]):

            def report(_: object = None, done: int = done) -> None:
                self.progress("Creating pages", done, len(pages))

            report()
            # Whether each page is there is judged at the end, since a concurrent run may have created it first.
            with suppress(errors.WriteNotConfirmed):
                by: dict[str, Any] = {"author": writing.Author.TEMPLATE, "user": self.user, "note": self.note}
                writing.create(self.connection, self.bank, batch, folders=folders, on_poll=report, **by)
            done += len(batch)

    def tree_by_calls(self, pages: list[ArchivePage]) -> None:
        """For a server that cannot import, and for folders alone. The server picks the ids and queues the builds."""
        ids: dict[str | None, str] = {}
        knowledge = self.client.knowledge
        for _, folder in self.with_progress("Creating folders", self.changes_of("folder", ArchiveFolder)):
            parent_id = ids.get(folder.parent_id, folder.parent_id)
            ids[folder.id] = knowledge.create_folder(self.bank, folder.name, parent_id).id
        for page in self.with_progress("Creating pages", pages):
            stated: dict[str, Any] = {"tags": page.tags, "max_tokens": page.max_tokens, "trigger": page.trigger}
            with suppress(errors.Conflict):
                parent_id = ids.get(page.parent_id, page.parent_id)
                knowledge.create_page(self.bank, page.name, page.question, parent_id=parent_id, **stated)

    def page_settings(self) -> None:
        for change, page in self.with_progress(
            "Changing pages' settings", self.changes_of("page", ArchivePage, "conflict")
        ):
            new = {difference.field: difference.new for difference in change.differences}
            trigger = {name.partition(".")[2]: value for name, value in new.items() if name.startswith("trigger.")}
            self.add_pending([page.model_id] if change.builds else [])
            with writing.locked(self.connection, self.bank):
                if new.keys() & {"tags", "max_tokens"}:
                    self.client.knowledge.update(
                        self.bank, page.id, tags=new.get("tags"), max_tokens=new.get("max_tokens")
                    )
                # A question sent to the tree would queue a rebuild, even of a page that is about to get its text.
                if trigger or "question" in new:
                    self.client.models.update(self.bank, page.model_id, question=new.get("question"), trigger=trigger)

    def texts(self) -> None:
        changes = self.changes_of("text", ArchivePage)
        bases = {page.id: change.differences[0].old for change, page in changes}
        for batch in self.with_progress("Replacing text", list(_batches([page for _, page in changes]))):
            edits = [writing.Edit(page.id, page.body, bases[page.id]) for page in batch]
            author = writing.Author.TEMPLATE
            writing.replace(self.connection, self.bank, edits, author=author, user=self.user, note=self.note)

    def add_pending(self, model_ids: list[str]) -> None:
        """Recorded before the write, so that the next run queues these builds if this one stops."""
        rows = [PendingRefresh(server=self.connection.key, bank=self.bank, model_id=model_id) for model_id in model_ids]
        PendingRefresh.objects.bulk_create(rows, ignore_conflicts=True)
        self.to_build |= dict.fromkeys(model_ids)

    def builds(self) -> None:
        for model_id in self.with_progress("Queueing builds", list(self.to_build)):
            with suppress(errors.NotFound, errors.Unsupported):
                self.client.models.refresh(self.bank, model_id, full=True)
            self.pending.filter(model_id=model_id).delete()


def _batches(pages: list[ArchivePage]) -> Iterator[list[ArchivePage]]:
    batch: list[ArchivePage] = []
    size = 0
    for page in pages:
        if batch and (len(batch) == BATCH_PAGES or size + len(page.body) > BATCH_CHARACTERS):
            yield batch
            batch, size = [], 0
        batch.append(page)
        size += len(page.body)
    if batch:
        yield batch
