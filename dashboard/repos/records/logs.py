"""The unified plugin's logs: its events, the prose of its git ingester, and its tool calls in each turn."""

import json
import os
import re
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from dashboard.hindsight.addresses import public_url
from dashboard.plugins.catalog import UNIFIED
from dashboard.plugins.files import count_of, strings_of, text_of, time_of
from dashboard.plugins.machine import Machine
from dashboard.repos.records import faults
from dashboard.repos.records.activity import Signal, day_of
from dashboard.repos.records.events import SKEW, Event, EventHistory, Outcome, Step
from dashboard.repos.records.locations import RecordLocations, locations_of
from dashboard.repos.records.sessions import AGENT_NAME, SessionFiles
from dashboard.repos.records.tail import new_lines, rotated

INGESTER = "deepen"
#: A session that began this long ago may still be the one that an event without a bank is about.
OPEN_SECONDS = 24 * 3600
RUN_SECONDS = 30 * 60
#: How soon after a failed reflect its fallback is logged.
FALLBACK_SECONDS = 15
MAX_TURN = 10_000
#: Each under its earlier and its later name.
SEARCH_TOOLS = ("hindsight_search_knowledge_pages", "hindsight_search_pages")
READ_TOOLS = ("hindsight_read_knowledge_page", "hindsight_read_page")

EVENT_KINDS: dict[str, tuple[Step, Outcome, str]] = {
    "session_start": ("start", "ok", ""),
    "seed_started": ("start", "ok", ""),
    "reflect_ok": ("recall", "ok", ""),
    "reflect_empty": ("recall", "empty", ""),
    "reflect_failed": ("recall", "error", ""),
    "reflect_deferred_new_bank": ("recall", "skipped", "new_bank"),
    "inject_deferred_sandbox_budget": ("recall", "unfinished", "too_late"),
    "reflect_pending": ("recall", "unfinished", "too_late"),
    "reflect_late_ok": ("recall", "ok", ""),
    "reflect_late_empty": ("recall", "empty", ""),
    "reflect_late_failed": ("recall", "error", ""),
    "reflect_fallback_pages": ("recall", "ok", "fallback_pages"),
    "reflect_fallback_observations": ("recall", "ok", "fallback_observations"),
    "inject_pages": ("recall", "ok", "pages"),
    "inject_recall": ("recall", "ok", "recall"),
    "inject_pages_failed": ("recall", "error", ""),
    "inject_recall_failed": ("recall", "error", ""),
    "bank_unresolved": ("start", "error", "unresolved"),
    "hook_input_invalid": ("start", "error", "input"),
    "legacy_plugin_active": ("rival", "ok", ""),
    "pages_ok": ("pages", "ok", ""),
    "pages_failed": ("pages", "error", ""),
    "retain_ok": ("retain", "ok", ""),
    "retain_failed": ("retain", "error", ""),
    "retain_disabled": ("retain", "skipped", "disabled"),
    "idle_fetch_failed": ("retain", "error", "transcript"),
    "sqlite_unavailable": ("retain", "error", "sqlite"),
    "session_db_missing": ("retain", "error", "transcript"),
    "session_db_read_failed": ("retain", "error", "transcript"),
    "deepen_done": ("git", "empty", ""),
    "deepen_failed": ("git", "error", ""),
    "daemon_started": ("daemon", "ok", ""),
    "daemon_uvx_missing": ("daemon", "error", "no_uv"),
    "daemon_no_llm": ("daemon", "error", "no_llm"),
    "daemon_rust_missing": ("daemon", "error", "no_rust"),
    "daemon_start_failed": ("daemon", "error", "daemon"),
}
#: These appear whether or not memory works.
UNINFORMATIVE = {
    *("knowledge_pages_unavailable", "deepen_started", "daemon_start_spawned"),
    *("inject_ok", "inject_empty", "survey_refresh", "retain_mode"),
    # The failed reflect before them says it all.
    *("reflect_fallback_pages_failed", "reflect_fallback_observations_failed"),
}

_PROSE = re.compile(
    r"(?P<at>\S{20,35}) [A-Z]+ +\[deepen\] ?(?:"
    r"deepen -> (?P<url>\S+) bank=(?P<bank>.+) harness=(?P<agent>[\w-]{1,40})"
    r"|\[gitlog\] removed stale duplicate (?P<document>.+) \(canonical: gitlog:(?P<project>.+)\)"
    r"|\[wait\] extraction drained \D+\d+ done, (?P<failed>\d{1,6}) failed.*"
    r"|(?P<blank>))"
    r"|\W+deepen complete in (?P<seconds>\d{1,6}(?:\.\d+)?)s.*"
)


def read_logs(
    machine: Machine,
    history: EventHistory,
    sessions: Mapping[tuple[str, str], SessionFiles],
    locations: RecordLocations | None = None,
) -> list[str]:
    """Add the new lines of the logs to the history, and return a sentence for whatever could not be read."""
    notices, locations = [], locations or locations_of(machine, [])
    readers: list[tuple[Path, Callable[[_Log, bytes], None]]] = [
        *((path, lambda log, line: _read_event(log, line, sessions)) for path in locations.event_logs),
        *((path, _read_prose) for path in locations.text_logs),
        *((path, _read_usage) for path in locations.usage_logs),
    ]
    for path, read in readers:
        if not (os.path.exists(path) or os.path.exists(rotated(path))):
            continue
        log = _Log(history, history.positions.setdefault(text_of(str(path), 4096), {}))
        name = f"`{machine.show(path)}`"
        try:
            for line in new_lines(path, log.position):
                read(log, line)
        except OSError as error:
            notices.append(f"{name} cannot be read ({error.strerror}).")
        log.position["last"] = log.last.timestamp()
        if bad := log.position.get("bad"):
            notices.append(f"{name}: lines skipped because they are not whole, valid events: {bad}.")
        if unknown := log.position.get("unknown"):
            notices.append(f"{name}: events skipped because this version does not know their kind: {unknown}.")
    return notices


class _Log:
    def __init__(self, history: EventHistory, position: dict[str, Any]) -> None:
        self.history = history
        self.position = position
        self.horizon = history.now + SKEW
        last = position.get("last")
        self.last = datetime.fromtimestamp(last, UTC) if last else history.now - timedelta(days=1)
        #: When each bank's latest session or ingestion began, by agent.
        self.begun: dict[str, dict[str, float]] = position.setdefault("begun", {})

    def skip(self, why: str) -> None:
        self.position[why] = self.position.get(why, 0) + 1

    def place(self, at: datetime) -> datetime:
        """A time in the future would outrank everything after it, so such a line takes its place in the file."""
        self.last = at if at <= self.horizon else self.last + timedelta(milliseconds=1)
        return self.last

    def begin(self, agent: str, bank: str) -> None:
        banks = self.begun.setdefault(agent, {})
        banks.pop(bank, None)
        banks[bank] = self.last.timestamp()
        if len(banks) > 8:
            del banks[next(iter(banks))]
        if len(self.begun) > 100:
            del self.begun[next(iter(self.begun))]

    def only_bank(self, agent: str, seconds: float) -> str:
        """The bank that a line without one must mean; "" when work in several overlaps."""
        now = self.last.timestamp()
        banks = [bank for bank, began in self.begun.get(agent, {}).items() if abs(now - began) <= seconds]
        return banks[0] if len(banks) == 1 else ""

    def add(self, event: Event) -> None:
        self.history.add(event, maybe_seen=self.position.get("rewound", False))

    def count(self, event: Event, signal: Signal) -> None:
        self.history.activity.count(event.origin, signal, event.at, maybe_seen=self.position.get("rewound", False))


def _read_event(log: _Log, line: bytes, sessions: Mapping[tuple[str, str], SessionFiles]) -> None:
    try:
        row = json.loads(line.decode(errors="replace"))
        name, agent, written = row["event"], row["harness"], time_of(row["ts"])
        meaning = EVENT_KINDS.get(name)
        if written is None or not AGENT_NAME.fullmatch(agent):
            raise ValueError
    except (ValueError, TypeError, KeyError, RecursionError):
        return log.skip("bad")
    if meaning is None:
        return None if name in UNINFORMATIVE else log.skip("unknown")
    at = log.place(written)
    step, outcome, reason = meaning
    bank, session, folder, url = text_of(row.get("bank")), text_of(row.get("session")), "", ""
    number = count_of(row.get("turns", row.get("count")))
    if outcome == "error" and not reason:
        reason, status, url, named = faults.classify(row.get("error"))
        bank, number = bank or named, status or None
    if name == "session_start" and "cold" not in row:  # The server failed, or there was no git to ask it about.
        reason, number = "unanswered", count_of(row.get("ms"))
    if name == "bank_unresolved":
        folder = text_of(row.get("directory"), 4096)
    if (step, outcome, number) == ("recall", "ok", 0):
        # A fallback that found nothing leaves the failure of its reflect standing.
        outcome = "skipped" if reason.startswith("fallback") else "empty"
    if name == "reflect_failed" and bank:
        log.begin(f"{agent} fallback", bank)
    elif reason.startswith("fallback"):
        bank = bank or log.only_bank(f"{agent} fallback", FALLBACK_SECONDS)
    if files := sessions.get((agent, session)):
        bank, folder = bank or files.bank, files.folder
    if step == "start" and bank:
        log.begin(agent, bank)
    elif not (bank or folder) and step not in ("daemon", "rival"):
        bank = log.only_bank(agent, OPEN_SECONDS)
    event = Event(at, UNIFIED.id, agent, step, outcome, reason, bank, folder, session, "", "", url, number)
    if name == "session_start":
        log.count(event, "start")
    elif (step, outcome) == ("recall", "ok"):
        log.count(event, "injection")
    if session:
        seen = log.history.activity.session(UNIFIED.id, agent, session, at)
        seen.bank = seen.bank or bank
    return log.add(event if at == written else event._replace(misdated=True))


def _read_usage(log: _Log, line: bytes) -> None:
    try:
        row = json.loads(line.decode(errors="replace"))
        agent, session, written = row["harness"], text_of(row["session"]), time_of(row["ts"])
        turn, calls, credited = count_of(row["turn"]), row["calls"], row["credited"]
        if not (written and session and AGENT_NAME.fullmatch(agent)) or turn is None or turn > MAX_TURN:
            raise ValueError
        if not (isinstance(calls, list) and isinstance(credited, bool)):
            raise TypeError
    except (ValueError, TypeError, KeyError, RecursionError):
        return log.skip("bad")
    at = log.place(written)
    seen = log.history.activity.session(UNIFIED.id, agent, session, at)
    seen.bank = text_of(row.get("bank")) or seen.bank
    searches, reads = (sum(call.endswith(tools) for call in strings_of(calls)) for tools in (SEARCH_TOOLS, READ_TOOLS))
    return seen.add_turn(turn, day_of(at), searches, reads, credited)


def _read_prose(log: _Log, line: bytes) -> None:
    if b"deepen" not in line or not (match := _PROSE.fullmatch(line[:2000].decode(errors="replace").rstrip())):
        return
    if match["seconds"]:
        # The line names no bank, but its duration says which run it ends.
        runs, began = log.begun.get(INGESTER, {}), log.last.timestamp() - float(match["seconds"])
        if runs:
            del runs[min(runs, key=lambda bank: abs(runs[bank] - began))]
        return
    if (written := time_of(match["at"])) is None:
        return
    event = Event(log.place(written), UNIFIED.id, INGESTER, "git", "ok", bank=log.only_bank(INGESTER, RUN_SECONDS))
    if match["blank"] is not None:  # It carries the time of the closing line that follows.
        return
    if match["url"]:
        bank = text_of(match["bank"])
        log.begin(INGESTER, bank)
        event = event._replace(agent=match["agent"], step="server", bank=bank, url=text_of(public_url(match["url"])))
    elif match["document"]:
        event = event._replace(step="deletion", document=text_of(match["document"]), project=text_of(match["project"]))
    elif failed := int(match["failed"]):
        event = event._replace(outcome="unfinished", reason="extraction", number=failed)
    log.add(event)
