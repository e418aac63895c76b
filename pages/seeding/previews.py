"""The rows, conflicts and totals of the preview screen."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from dashboard.hindsight import errors
from dashboard.hindsight.types import ArchivePage
from dashboard.problems import Problem
from pages.editing.history import diffs
from pages.seeding import planning
from pages.seeding.bank_contents import ExistingContents
from pages.seeding.changes import BankSetting, Difference, SeedChange, SeedPlan
from pages.seeding.formats import links, yaml_text
from pages.seeding.formats.source import InvalidTemplate
from pages.seeding.formats.template import TemplateDirective, TemplateModel, default_question
from pages.seeding.seeder import Seeder, SeedOptions

#: Rows of one list, and diffs, on one screen. The counts still cover everything.
MAX_ROWS = 500
MAX_DIFFS = 100
KINDS = {"model": "mental model"}
PARTS = KINDS | {"page": "settings of", "text": "text of"}


@dataclass(frozen=True)
class PreviewRow:
    kind: str
    name: str
    detail: str
    tags: tuple[str, ...]
    builds: bool
    has_text: bool
    remark: str


@dataclass(frozen=True)
class Conflict:
    part: str
    name: str
    token: str
    builds: bool
    remark: str
    #: Field, old and new; or for a page's text, a diff.
    fields: list[tuple[str, str, str]]
    diff: diffs.Diff | None


@dataclass
class BankPreview:
    bank: str
    error: str = ""
    plan: SeedPlan | None = None
    created: list[PreviewRow] = field(default_factory=list)
    unchanged: list[PreviewRow] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)


def of_banks(seeder: Seeder, banks: list[str], choices: SeedOptions) -> dict[str, Any]:
    """A bank that cannot be read is named beside the others. A server that fails as a whole raises."""
    seeder.check(banks, choices)
    previews = []
    for bank in banks:
        try:
            previews.append(_preview(seeder.preview(bank, choices), max(MAX_DIFFS // len(banks), 3)))
        except InvalidTemplate:
            raise
        except (Problem, errors.ServerFault, errors.NotFound, errors.Rejected) as error:
            previews.append(BankPreview(bank, error=str(error)))
    plans = [preview.plan for preview in previews if preview.plan]
    return {
        "previews": previews,
        "ready": [plan.bank for plan in plans],
        "builds": sum(plan.builds() for plan in plans),
        "refreshing": sum(plan.refreshing for plan in plans),
        "adds": any(plan.in_state("created") or plan.pending_refreshes or not plan.exists for plan in plans),
        "conflicts": sum(len(preview.conflicts) for preview in previews),
        "conflict_builds": sum(conflict.builds for preview in previews for conflict in preview.conflicts),
        "notes": list(dict.fromkeys(note for plan in plans for note in plan.notes)),
    }


def contents(seeder: Seeder) -> list[PreviewRow]:
    """What the template holds, for when no bank is chosen yet."""
    plan = planning.plan("", seeder.example(), ExistingContents(), seeder.client.abilities())
    return [_row(change) for change in plan.changes[:MAX_ROWS]]


def _preview(plan: SeedPlan, max_diffs: int) -> BankPreview:
    names = {each.subject.id: each.name for each in plan.changes if isinstance(each.subject, ArchivePage)}
    conflicts = [_conflict(plan, change, names, n < max_diffs) for n, change in enumerate(plan.in_state("conflict"))]
    counts = Counter(change.state for change in plan.changes)
    return BankPreview(
        bank=plan.bank,
        plan=plan,
        created=[_row(change) for change in plan.in_state("created")[:MAX_ROWS]],
        unchanged=[_row(change) for change in plan.in_state("unchanged")[:MAX_ROWS]],
        conflicts=conflicts,
        counts={"created": counts["created"], "unchanged": counts["unchanged"]},
    )


def _row(change: SeedChange) -> PreviewRow:
    subject, detail = change.subject, ""
    tags: tuple[str, ...] = ()
    if isinstance(subject, BankSetting):
        detail = subject.value if isinstance(subject.value, str) else json.dumps(subject.value, ensure_ascii=False)
        if subject.key == "entity_labels" and subject.entry:
            detail = subject.value.get("description", "")
            tags = tuple(str(each.get("value")) for each in subject.value.get("values", []))
    elif isinstance(subject, TemplateDirective):
        detail, tags = subject.text, subject.tags or ()
    elif isinstance(subject, TemplateModel | ArchivePage):
        detail = "" if subject.question == default_question(subject.name) else subject.question
        tags = tuple(subject.tags or ())
    has_text = isinstance(subject, ArchivePage) and bool(subject.body)
    return PreviewRow(
        KINDS.get(change.kind, change.kind), change.name, detail, tags, change.builds, has_text, change.remark
    )


def _conflict(plan: SeedPlan, change: SeedChange, names: dict[str, str], with_diff: bool) -> Conflict:
    is_text, first, diff = change.kind == "text", change.differences[0], None
    if is_text and with_diff:
        # A link reads better with its page's name than with its id.
        diff = diffs.compare(links.renamed(first.old, names), links.renamed(first.new, names))
    return Conflict(
        part=PARTS.get(change.kind, change.kind),
        name=change.name,
        token=change.overwrite_token(plan.bank),
        builds=change.builds,
        remark=change.remark,
        fields=[] if is_text else [_side_by_side(difference) for difference in change.differences],
        diff=diff,
    )


def _side_by_side(difference: Difference) -> tuple[str, str, str]:
    def shown(value: Any) -> str:
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return ", ".join(value)
        if isinstance(value, dict | list):
            return yaml_text.write(value)
        return value if isinstance(value, str) else "" if value is None else json.dumps(value)

    return difference.field.replace("_", " ").replace(".", ": "), shown(difference.old), shown(difference.new)
