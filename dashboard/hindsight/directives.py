"""Directives: standing rules that the server follows when it reflects."""

from __future__ import annotations

import builtins
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from .addresses import bank_path
from .operations import require_uuid
from .replies import Record
from .resource import Resource, without_none


@dataclass(frozen=True, slots=True)
class Directive:
    id: str
    name: str
    text: str
    priority: int
    active: bool
    tags: tuple[str, ...]
    updated_at: datetime | None


class Directives(Resource):
    def list(self, bank: str) -> builtins.list[Directive]:
        """Every directive, active or not."""
        found = self._everything(bank_path(bank, "directives"), _directive, active_only=False)
        if not found:
            self._require_bank_on_legacy(bank)
        return found

    def get(self, bank: str, directive_id: str) -> Directive:
        return _directive(self._get(_path(bank, directive_id)))

    def create(
        self, bank: str, name: str, text: str, *, priority: int = 0, active: bool = True, tags: Sequence[str] = ()
    ) -> Directive:
        self._client.banks.require(bank)
        body = {"name": name, "content": text, "priority": priority, "is_active": active, "tags": [*tags]}
        return _directive(self._call("POST", bank_path(bank, "directives"), json=body))

    def update(
        self,
        bank: str,
        directive_id: str,
        *,
        name: str | None = None,
        text: str | None = None,
        priority: int | None = None,
        active: bool | None = None,
        tags: Sequence[str] | None = None,
    ) -> Directive:
        body = without_none(name=name, content=text, priority=priority, is_active=active, tags=tags)
        return _directive(self._call("PATCH", _path(bank, directive_id), json=body))

    def delete(self, bank: str, directive_id: str) -> None:
        self._call("DELETE", _path(bank, directive_id))


def _path(bank: str, directive_id: str) -> str:
    return bank_path(bank, "directives", require_uuid(directive_id, "directive"))


def _directive(row: Record) -> Directive:
    return Directive(
        id=row.need("id", str),
        name=row.need("name", str),
        text=row.need("content", str),
        priority=row.count("priority"),
        active=row.maybe("is_active", bool) is not False,
        tags=row.strings("tags"),
        updated_at=row.time("updated_at"),
    )
