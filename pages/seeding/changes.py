"""What seeding one bank would do."""

import hashlib
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

from dashboard.hindsight.types import ArchiveFolder, ArchivePage
from pages.seeding.formats.template import TemplateDirective, TemplateModel

Kind = Literal["setting", "directive", "model", "folder", "page", "text"]
State = Literal["created", "unchanged", "conflict"]


@dataclass(frozen=True)
class BankSetting:
    key: str
    value: Any
    #: Set where `value` is one entry of the setting: a label group's key, or a retain strategy's name.
    entry: str | None = None


@dataclass(frozen=True)
class Difference:
    field: str
    old: Any
    new: Any


@dataclass(frozen=True)
class SeedChange:
    kind: Kind
    name: str
    state: State
    subject: BankSetting | TemplateDirective | TemplateModel | ArchiveFolder | ArchivePage
    differences: tuple[Difference, ...] = ()
    #: The server's id of what is already there.
    existing: str = ""
    #: Whether making this change has the server write text with its language model.
    builds: bool = False
    remark: str = ""

    def overwrite_token(self, bank: str) -> str:
        """Stands for the user's consent to overwrite. It hashes the old value, so it expires if that changes."""
        shown = [bank, self.kind, self.name, [[each.field, each.old, each.new] for each in self.differences]]
        return hashlib.sha256(json.dumps(shown, sort_keys=True).encode()).hexdigest()[:24]


@dataclass
class SeedPlan:
    bank: str
    exists: bool
    changes: list[SeedChange] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: The bank's settings as they stand, which new entries are added to.
    settings: dict[str, Any] = field(default_factory=dict)
    #: Models whose build an earlier run did not get to queue.
    pending_refreshes: list[str] = field(default_factory=list)
    #: New pages and models that the server will go on refreshing by itself.
    refreshing: int = 0

    def in_state(self, state: State) -> list[SeedChange]:
        return [change for change in self.changes if change.state == state]

    def chosen(self, tokens: Collection[str]) -> Iterator[SeedChange]:
        for change in self.changes:
            if change.state == "created" or (
                change.state == "conflict" and change.overwrite_token(self.bank) in tokens
            ):
                yield change

    def builds(self, tokens: Collection[str] = ()) -> int:
        paid = [
            c.subject for c in self.chosen(tokens) if c.builds and isinstance(c.subject, ArchivePage | TemplateModel)
        ]
        return len(
            {*self.pending_refreshes, *(each.model_id if isinstance(each, ArchivePage) else each.id for each in paid)}
        )

    def report(self, tokens: Collection[str] = ()) -> dict[str, Any]:
        """The JSON of `seed` and `import`."""
        lists: dict[str, list[Any]] = {"created": [], "unchanged": [], "conflicts": [], "overwritten": []}
        for change in self.changes:
            entry: dict[str, Any] = {"bank": self.bank, "kind": change.kind, "name": change.name}
            if change.state == "conflict":
                entry["differences"] = [{"field": d.field, "old": d.old, "new": d.new} for d in change.differences]
                lists["overwritten" if change.overwrite_token(self.bank) in tokens else "conflicts"].append(entry)
            else:
                lists[change.state].append(entry)
        return {**lists, "builds": self.builds(tokens), "refreshing": self.refreshing, "notes": self.notes}
