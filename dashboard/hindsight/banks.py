"""Banks, with their settings, counts, tags and templates."""

from __future__ import annotations

import builtins
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from . import errors
from .addresses import API, bank_id_problem, bank_path
from .replies import Listing, Record
from .resource import Resource, walk, without_none

# The server answers one large request for banks faster than a small one.
BANKS_AT_ONCE = 10_000


@dataclass(frozen=True, slots=True)
class Bank:
    id: str
    name: str = ""
    mission: str = ""
    fact_count: int = 0
    last_write_at: datetime | None = None
    created_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class BankConfig:
    effective: dict[str, Any]
    overrides: dict[str, Any]


@dataclass(frozen=True, slots=True)
class Stats:
    memories: int
    documents: int
    by_type: dict[str, int]
    operations: dict[str, int]  # By status.
    pending_consolidation: int
    failed_consolidation: int
    last_consolidated_at: datetime | None


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    count: int


@dataclass(frozen=True, slots=True)
class TemplateResult:
    config_applied: bool
    models_created: tuple[str, ...]
    models_updated: tuple[str, ...]
    directives_created: tuple[str, ...]
    directives_updated: tuple[str, ...]
    operation_ids: tuple[str, ...]


class Banks(Resource):
    def list(self) -> builtins.list[Bank]:
        """Every bank, latest write first."""

        def fetch(offset: int) -> Listing[Bank]:
            reply = self._get(f"{API}/banks", limit=BANKS_AT_ONCE, offset=offset)
            return Listing([_bank(row) for row in reply.rows("banks")], reply.count("total"))

        return [*walk(fetch, lambda bank: bank.id)]

    def exists(self, bank: str) -> bool:
        if bank_id_problem(bank, new=False):
            return False
        if self._legacy:
            return any(found.id == bank for found in self.list())
        try:
            # No route reads one bank, and this is the cheapest that answers 404 without it.
            self._get(bank_path(bank, "directives"), limit=1).rows("items")
        except errors.NotFound as error:
            if "bank" not in error.detail.lower():
                raise
            return False
        return True

    def require(self, bank: str) -> None:
        """Raises NotFound. Many writes, and reflect, would silently create the bank instead."""
        bank_path(bank)
        if not self.exists(bank):
            raise errors.NotFound(f"There is no bank “{bank}” on {self._client.url}.", status=404)

    def create(self, bank: str, name: str = "") -> None:
        """Creates the bank unless it exists."""
        if (problem := bank_id_problem(bank)) and not self.exists(bank):
            raise errors.Rejected(problem)
        self._call("PUT", bank_path(bank), json=without_none(name=name or None), repeatable=True).need("bank_id", str)

    def rename(self, bank: str, name: str) -> None:
        """Changes the display name; the id stays."""
        self._call("PATCH", bank_path(bank), json={"name": name}, repeatable=True)

    def delete(self, bank: str) -> None:
        self._call("DELETE", bank_path(bank), slow=True)

    def resolve(self, bank: str) -> str:
        """The id of the bank that this id or alias reaches; "" when there is none."""
        if bank_id_problem(bank, new=False) or not self._client.abilities().aliases:
            return bank if self.exists(bank) else ""
        try:
            return self._get(bank_path(bank, "aliases")).need("bank_id", str)
        except errors.NotFound:
            return ""

    def aliases(self, bank: str) -> builtins.list[str]:
        """The further ids that reach this bank."""
        if not self._client.abilities().aliases:
            return []
        return [row.need("alias", str) for row in self._get(bank_path(bank, "aliases")).rows("aliases")]

    def add_alias(self, bank: str, alias: str) -> None:
        """Raises Conflict when a bank or another alias has that id."""
        if not (abilities := self._client.abilities()).aliases:
            raise errors.Unsupported(f"Hindsight {abilities.version} has no bank aliases.")
        if problem := bank_id_problem(alias):
            raise errors.Rejected(problem)
        self._call("POST", bank_path(bank, "aliases"), json={"alias": alias})

    def config(self, bank: str) -> BankConfig:
        self._require_bank_on_legacy(bank)
        return _config(self._get(bank_path(bank, "config")))

    def update_config(self, bank: str, updates: Mapping[str, Any]) -> BankConfig:
        """Sets overrides; None puts one back to the server's default."""
        self.require(bank)
        return _config(self._call("PATCH", bank_path(bank, "config"), json={"updates": dict(updates)}))

    def stats(self, bank: str, *, fresh: bool = False) -> Stats:
        """The server caches these for a minute, unless `fresh`."""
        reply = self._get(bank_path(bank, "stats"), refresh=fresh or None)
        if not reply.need("total_nodes", int):
            self._require_bank_on_legacy(bank)
        return Stats(
            memories=reply.count("total_nodes"),
            documents=reply.count("total_documents"),
            by_type=reply.mapping("nodes_by_fact_type"),
            operations=reply.mapping("operations_by_status"),
            pending_consolidation=reply.count("pending_consolidation"),
            failed_consolidation=reply.count("failed_consolidation"),
            last_consolidated_at=reply.time("last_consolidated_at"),
        )

    def activity(self, bank: str, period: str = "30d") -> dict[datetime, int]:
        """Memories stored in each day of "7d", "30d" or "90d"."""
        reply = self._get(bank_path(bank, "stats", "memories-timeseries"), period=period)
        return {
            moment: row.count("world") + row.count("experience") + row.count("observation")
            for row in reply.rows("buckets")
            if (moment := row.time("time"))
        }

    def tags(self, bank: str, pattern: str = "") -> builtins.list[Tag]:
        """Every tag on the bank's memories. A pattern must match the whole tag; `*` is a wildcard."""
        path = bank_path(bank, "tags")
        return [*walk(lambda at: self._listing(bank, path, _tag, q=pattern, limit=1000, offset=at), lambda t: t.name)]

    def export_template(self, bank: str) -> dict[str, Any]:
        """Settings, directives and the mental models that are not pages, as Hindsight's bank template."""
        reply = self._get(bank_path(bank, "export"))
        reply.need("version", str)
        if not self._legacy:
            return reply.data
        pages = {node.model_id for node in self._client.knowledge.tree(bank)}
        models = [row.data for row in reply.children("mental_models") if row.text("id") not in pages]
        return {**reply.data, "mental_models": models}

    def template_schema(self) -> dict[str, Any]:
        """The JSON Schema of the bank templates that this server takes."""
        reply = self._get("/v1/bank-template-schema")
        reply.need("$defs", dict)
        return reply.data

    def import_template(self, bank: str, manifest: Mapping[str, Any], *, dry_run: bool = False) -> TemplateResult:
        """Creates the bank if need be, and overwrites every setting that the manifest names."""
        reply = self._call(
            "POST", bank_path(bank, "import"), params={"dry_run": dry_run}, json=dict(manifest), slow=True
        )
        return TemplateResult(
            config_applied=reply.need("config_applied", bool),
            models_created=reply.strings("mental_models_created"),
            models_updated=reply.strings("mental_models_updated"),
            directives_created=reply.strings("directives_created"),
            directives_updated=reply.strings("directives_updated"),
            operation_ids=reply.strings("operation_ids"),
        )

    def consolidate(self, bank: str, *, retry_failed: bool = False) -> str:
        """Queues the work that turns new facts into observations, and returns the operation's id."""
        if retry_failed:
            self._call("POST", bank_path(bank, "consolidation", "recover"))
        return self._call("POST", bank_path(bank, "consolidate")).need("operation_id", str)


def _bank(row: Record) -> Bank:
    return Bank(
        id=row.need("bank_id", str),
        name=row.text("name"),
        mission=row.text("mission"),
        fact_count=row.count("fact_count"),
        last_write_at=row.time("last_write_at") or row.time("last_document_at"),
        created_at=row.time("created_at"),
    )


def _config(reply: Record) -> BankConfig:
    overrides = {key: value for key, value in reply.need("overrides", dict).items() if value is not None}
    return BankConfig(reply.need("config", dict), overrides)


def _tag(row: Record) -> Tag:
    return Tag(row.need("tag", str), row.count("count"))
