"""The recalls and reflects in a bank's audit log, which holds whole prompts."""

from __future__ import annotations

import builtins
import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from pydantic_core import from_json

from . import errors
from .addresses import bank_path
from .replies import Listing, Record
from .resource import Resource

SETTING = "audit_log_enabled"
ACTIONS = ("recall", "reflect")
# The log names no caller, and keeps only the fields that the server knows. So our own calls are marked by values that
# change no answer: an odd allowance for entity details, which we never read, and a model that does not exist.
OWN_RECALL = {"entities": {"max_tokens": 503}}
OWN_REFLECT = ["asked-by-hindsight-dashboard"]

_NO_ID = "The server's answer lists an entry without an id or a time."
# An MCP call's result is stored as Python prints it, cut at 4,096 characters.
_PRINTED = re.compile(r"""TextContent\(type='text', text=(['"])((?:\\.|(?!\1)[^\\])*+)(\1?)""")


@dataclass(frozen=True, slots=True)
class AuditState:
    on: bool
    by_default: bool  # The bank has no setting of its own.
    certain: bool = True  # Else this is the server's default, and the bank's own setting is hidden.


@dataclass(frozen=True, slots=True)
class AuditRow:
    id: str  # Empty if the row makes no sense.
    action: str
    transport: str
    at: datetime
    whole: Record | None = field(default=None, repr=False)  # Old servers list entries with their bodies.


@dataclass(frozen=True, slots=True)
class Exchange:
    """One question, and what came back."""

    query: str
    own: bool = False  # Asked through this client.
    error: str | None = None  # None unless the call failed. The log has a cause only for some MCP calls.
    answer: str = ""
    memories: tuple[str, ...] | None = None  # What recall gave or reflect drew on; None where the log does not say.
    similarity: float | None = None  # Of the recalled memory nearest in meaning; 0 if all came by other routes.
    cut: bool = False  # The log kept only the start of what came back.


class Audit(Resource):
    def state(self, bank: str) -> AuditState:
        abilities = self._client.abilities()
        if not abilities.reads_bank_config:
            self._client.banks.require(bank)
            return AuditState(abilities.audit_by_default, by_default=True, certain=False)
        config = self._client.banks.config(bank)
        return AuditState(
            bool(config.effective.get(SETTING, abilities.audit_by_default)), SETTING not in config.overrides
        )

    def switch(self, bank: str, *, on: bool) -> None:
        if not self._client.abilities().bank_config:
            raise errors.Unsupported(
                "The server has bank settings switched off. Set HINDSIGHT_API_ENABLE_BANK_CONFIG_API=true there."
            )
        if self._client.banks.update_config(bank, {SETTING: on}).effective.get(SETTING) is not on:
            raise errors.WriteNotConfirmed("The server took the change, but its audit log is as it was.")

    def list(self, bank: str, *, before: datetime | None = None, limit: int = 50) -> Listing[AuditRow]:
        """Newest first. The total is of those before that moment."""
        rows, total = [], 0
        for action in ACTIONS:
            reply = self._get(_path(bank), action=action, limit=limit, end_date=before and before.isoformat())
            listed = _rows(reply, action, before or datetime.now(UTC))
            echoes = [row for row in listed if any(_is_echo(row, other) for other in listed)]
            rows += [row for row in listed if row not in echoes]
            total += reply.need("total", int) - len(echoes)
        return Listing(sorted(rows, key=lambda row: row.at, reverse=True)[:limit], total)

    def find(self, bank: str, entry_id: str, at: datetime) -> AuditRow:
        """By its moment too, because old servers cannot look up an id."""
        rows = {row.id: row for row in self.list(bank, before=at + timedelta(microseconds=1), limit=5).items}
        if entry_id in rows:
            return rows[entry_id]
        if "" in rows:
            raise errors.NotHindsight(_NO_ID)
        raise errors.NotFound("That question is no longer in the server's audit log.", status=404)

    def read(self, bank: str, row: AuditRow) -> Exchange:
        """Costs a call."""
        if not row.id:
            raise errors.NotHindsight(_NO_ID)
        entry = row.whole or self._get(_path(bank, row.id))
        entry.need("id", str)
        return parse_exchange(row.action, entry)


def is_switch(key: str) -> bool:
    """The server takes a setting under the name of its environment variable too."""
    return key.lower().endswith(SETTING)


def parse_exchange(action: str, entry: Record) -> Exchange:
    request = entry.child("request")
    own = request.child("include").data.get("entities") == OWN_RECALL["entities"]
    asked = Exchange(request.text("query"), own or request.data.get("exclude_mental_model_ids") == OWN_REFLECT)
    if (response := entry.maybe("response", dict)) is None:
        return replace(asked, error="")
    if "result" in response:
        response, cut = _unprinted(str(response["result"]))
        asked = replace(asked, cut=cut)
    reply = Record(response)
    if "error" in response:
        return replace(asked, error=str(response["error"]))
    if action == "reflect":
        basis = reply.child("based_on")
        sources = tuple(row.text("text") for kind in ("memories", "mental_models") for row in basis.children(kind))
        return replace(asked, answer=reply.need("text", str), memories=sources if basis.data else None)
    results = reply.rows("results")
    scores = [row.child("scores") for row in results]
    similarity = max((each.number("semantic") for each in scores if "semantic" in each.data), default=None)
    return replace(asked, memories=tuple(row.text("text") for row in results), similarity=similarity)


def _unprinted(printed: str) -> tuple[dict[str, Any], bool]:
    """The tool's JSON, as far as it goes, and whether it was cut."""
    if found := _PRINTED.search(printed):
        text = found[2].encode("latin-1", "backslashreplace").decode("unicode_escape", "ignore")
        if printed.endswith("is_error=True"):
            return {"error": text}, False
        try:
            return Record(from_json(text.encode(errors="replace"), allow_partial="trailing-strings")).data, not found[3]
        except ValueError:
            if text.startswith('{"error"'):  # The server does not always escape the quotes in its message.
                return {"error": ""}, False
    raise errors.NotHindsight("The log holds this call's result in a form that cannot be read.")


def _rows(reply: Record, action: str, at: datetime) -> builtins.list[AuditRow]:
    """A row that makes no sense keeps its place, with the time of the one before it."""
    rows = []
    for item in reply.need("items", list):
        try:
            row = Record(item)
            entry_id = row.text("id") if (started := row.time("started_at")) else ""
            at = started or at
            rows.append(AuditRow(entry_id, action, row.text("transport"), at, row if "request" in item else None))
        except errors.NotHindsight:
            rows.append(AuditRow("", action, "", at))
    return rows


def _is_echo(row: AuditRow, other: AuditRow) -> bool:
    """Old servers log an MCP call twice, one entry within the time of the other."""
    if not (row.whole and other.whole and row.transport == other.transport == "mcp" and other.at < row.at):
        return False
    inner, outer = row.whole.data, other.whole.data
    return inner["request"] == outer["request"] and str(inner.get("ended_at")) <= str(outer.get("ended_at"))


def _path(bank: str, *segments: str) -> str:
    return bank_path(bank, "audit-logs", *segments)
