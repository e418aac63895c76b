"""A page's settings in the terms of the form, and saving those that changed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from django.utils import timezone

from dashboard.banks.spend import refresh_overrides
from dashboard.hindsight.memories import FACT_TYPES
from dashboard.hindsight.types import ArchivePage, Model, Node
from dashboard.mirror.changes import invalidate
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages import standard_pages
from pages.editing import writing
from pages.editing.history import revisions
from pages.editing.models import Author, Flag
from pages.editing.writing import snapshots

When = Literal["memories", "schedule", "manual"]
#: The settings that decide which memories a page reads.
SCOPE = frozenset({"tags", "match", "types"})
_TRIGGER_KEYS = {
    "match": ["tags_match"],
    "types": ["fact_types"],
    "mode": ["mode"],
    "when": ["refresh_after_consolidation", "refresh_cron"],
    "cron": ["refresh_after_consolidation", "refresh_cron"],
}


@dataclass(frozen=True, slots=True)
class PageSettings:
    question: str = ""
    tags: tuple[str, ...] = ()
    match: str = "all_strict"
    types: tuple[str, ...] = FACT_TYPES
    size: int = snapshots.DEFAULT_MAX_TOKENS
    when: When = "manual"
    cron: str = ""
    mode: str = "delta"
    #: Tag groups, which take the place of `tags` and `match`. Only the API sets them.
    groups: Sequence[Mapping[str, Any]] = ()

    def trigger(self) -> dict[str, Any]:
        return {
            "mode": self.mode,
            "fact_types": list(self.types),
            "tags_match": None if self.match == "all_strict" else self.match,
            "refresh_after_consolidation": self.when == "memories",
            "refresh_cron": self.cron if self.when == "schedule" else None,
        }

    def new_page(self, name: str, parent_id: str | None, body: str = "") -> ArchivePage:
        return writing.new_page(
            name,
            body,
            question=self.question,
            parent_id=parent_id,
            tags=self.tags,
            trigger=self.trigger(),
            max_tokens=self.size,
        )


def read(question: str, tags: Sequence[str], trigger: Mapping[str, Any], size: int | None = None) -> PageSettings:
    """With the server's defaults for what the trigger leaves out."""
    cron = trigger.get("refresh_cron") or ""
    return PageSettings(
        question=question,
        tags=tuple(tags),
        match=trigger.get("tags_match") or "all_strict",
        types=tuple(kind for kind in FACT_TYPES if kind in (trigger.get("fact_types") or FACT_TYPES)),
        size=snapshots.DEFAULT_MAX_TOKENS if size is None else size,
        when="schedule" if cron else "memories" if trigger.get("refresh_after_consolidation") else "manual",
        cron=cron,
        mode=trigger.get("mode") or "full",
        groups=trigger.get("tag_groups") or (),
    )


def is_seeded_by_plugin(node: Node) -> bool:
    """The coding-agents plugin looks for its five pages by name at the top level, and resets their questions."""
    at_top = node.kind == "page" and node.parent_id is None
    return at_top and any(node.name.lower() == topic.name.lower() for topic in standard_pages.STANDARD_PAGES)


def require_question(node: Node) -> None:
    if not node.own_question:
        raise Problem(f"“{node.name}” has no question, so Hindsight does not write it. Its settings can give it one.")


def has_own_text(connection: Connection, bank: str, node: Node, model: Model) -> bool:
    """Whether people may have written some of it, anywhere. A rebuild from memories would not bring that back."""
    written = revisions.saved(connection, bank, node.id).filter(author__in=[Author.PERSON, Author.TEMPLATE])
    return not node.own_question or written.exists() or not _is_by_hindsight(connection, bank, model)


def _is_by_hindsight(connection: Connection, bank: str, model: Model) -> bool:
    """It is the last refresh's answer, or refreshes made it from an empty page. A save erases the server's history."""
    if str(model.evidence.get("text", "")).split() == model.body.split():
        return True
    return any(not each.failed and not each.previous_body for each in connection.client.models.history(bank, model.id))


def save(connection: Connection, bank: str, node: Node, options: PageSettings, changed: Collection[str]) -> None:
    """Send the settings named in `changed`, and no others. A new question makes the server rebuild the page."""
    client = connection.client
    model_id = node.model_id or ""
    trigger = {key: options.trigger()[key] for name in changed for key in _TRIGGER_KEYS.get(name, ())}
    with writing.locked(connection, bank):
        try:
            # This keeps the text, in case the rebuild is worse.
            before = snapshots.take(connection, bank, node)
            new_question = "question" in changed and options.question != before.question
            # The node's route queues the rebuild, which a server without a model answers with an error.
            rebuilds = new_question and client.abilities().llm is not False
            if {"when", "cron"} & set(changed):
                refresh_overrides.release(connection, bank, model_id)
            if trigger or {"tags", "size"} & set(changed) or (new_question and not rebuilds):
                client.models.update(
                    bank,
                    model_id,
                    question=options.question if new_question and not rebuilds else None,
                    tags=options.tags if "tags" in changed else None,
                    max_tokens=options.size if "size" in changed else None,
                    trigger=trigger,
                )
            if rebuilds:
                client.knowledge.update(bank, node.id, question=options.question)
        finally:
            invalidate(connection, bank)
    if new_question:
        Flag.objects.update_or_create(
            server=connection.key,
            bank=bank,
            page_id=node.id,
            kind=Flag.Kind.QUESTION,
            defaults={"before": before.question, "after": options.question, "dismissed": False, "at": timezone.now()},
        )
