"""The plugins' files as they may be shown: path, age, and fields from an allowlist. Anything else is left out."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path
from typing import Any

from dashboard.git.checkouts import checkout_of
from dashboard.hindsight.addresses import public_url
from dashboard.plugins.catalog import CURSOR, KITSONK, PLUGINS, UNIFIED, Plugin, agent_label
from dashboard.plugins.files import count_of, open_regular, read_json, text_of, time_of
from dashboard.plugins.installs import Install, installs_for, machine_installs
from dashboard.plugins.machine import Machine
from dashboard.plugins.settings import Setup, load_setup
from dashboard.repos.diagnosis import remedies
from dashboard.repos.plugin_rules import bank_ids, ingester
from dashboard.repos.records import faults, logs, sessions, states
from dashboard.repos.records.locations import RecordLocations, locations_of
from dashboard.repos.records.tail import rotated
from dashboard.repos.views import file_summaries
from dashboard.repos.views.file_summaries import FileSummary

SHOWN_SESSIONS = 10
SHOWN_EVENTS = 25
TAIL_BYTES = 256 * 1024

_SETTINGS = (
    *("serverMode", "bankId", "dynamicBankId", "dynamicBankGranularity", "bankIdPrefix", "bankIdTemplate"),
    *("mapPathToBank", "directoryBankMap", "disabled", "optInOnly", "optInPaths", "autoReflect", "autoRecall"),
    *("retainSessions", "autoRetain", "retainEveryNTurns", "retainMode", "retainTags", "recallTypes", "gitIngest"),
    *("codebaseSurvey", "autoSeed", "autoInject", "retainExtractionMode", "manageBankConfig", "agentName"),
)
_COUNTS = ("result_count", "query_length", "message_count", "transcript_chars", "turn", "next_at", "port", "pid")
_EVENT_COUNTS = ("ms", "turns", "count", "pages", "chars", "failures")
_STATUSES = ("success", "empty", "error", "skipped")


@dataclass
class ShownFile:
    path: str
    modified: datetime | None
    size: int
    problem: str = ""
    fields: list[tuple[str, str]] = field(default_factory=list)
    says: FileSummary | None = None


@dataclass
class ShownPlugin:
    label: str
    agents: list[str]
    bank: str
    settings: list[tuple[str, str, str]]
    """A key, its effective value, and where that comes from."""
    files: list[ShownFile]


def plugins_of(machine: Machine, folder: Path | None = None) -> list[ShownPlugin]:
    """Each plugin with any file on this machine. With a folder, its settings and sessions are that repo's."""
    installs = installs_for(machine, folder)
    shown, locations = [], locations_of(machine, installs, filter(None, [folder]))
    for plugin in PLUGINS.values():
        own = [install for install in installs if install.plugin is plugin]
        setup = load_setup(machine, plugin, *((own[0].agent, own[0]) if own else ("", None)))
        files = [*_state_files(machine, plugin, folder, locations)]
        if not (own or files or (setup.config.exists and plugin is not KITSONK)):
            continue
        bank = bank_ids.static_bank(setup)
        if folder:
            checkout = checkout_of(folder, machine)
            bank, setup = bank_ids.bank_for(setup, checkout), bank_ids.setup_in(setup, checkout, "")
        config = _stat(machine, setup.config.path, file_summaries.CONFIG, setup.config_problem)
        files = [*config, *(file for install in own for file in _hook_file(machine, install)), *files]
        shown.append(ShownPlugin(plugin.label, [agent_label(i.agent) for i in own], bank, [*_settings(setup)], files))
    return shown


def _settings(setup: Setup) -> Iterator[tuple[str, str, str]]:
    return ((key, value, str(setup.sources.get(key.partition(".")[0], ""))) for key, value in _values(setup))


def _values(setup: Setup) -> Iterator[tuple[str, str]]:
    plugin = setup.plugin
    yield plugin.url_key, public_url(setup.url)
    yield plugin.token_key, "set, and never shown" if setup.token else "not set"
    for key in _SETTINGS:
        is_overruled = key == "autoReflect" and setup.recall_key != key
        if (value := setup.values.get(key)) not in (None, "", [], {}) and not is_overruled:
            yield key, text_of(json.dumps(value, ensure_ascii=False))
    if plugin is not UNIFIED:
        return
    if setup.injects == "recall":
        yield "recallOptions.types", json.dumps(setup.recall_types, ensure_ascii=False)
    if "pages" in setup.values:
        yield "pages", f"keeps {', '.join(ingester.managed_pages(setup)) or 'none'} of its own"
    if sections := setup.path_sections:  # Their values can hold tokens.
        yield "paths", text_of(", ".join(map(setup.machine.show, sections)))


def _stat(machine: Machine, path: Path, says: FileSummary, problem: str = "", **fields: object) -> Iterator[ShownFile]:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return
    shown = [(name, str(value)) for name, value in fields.items() if value not in (None, "")]
    modified = datetime.fromtimestamp(status.st_mtime, UTC)
    yield ShownFile(
        text_of(machine.show(path), 4096), modified, status.st_size, problem, shown, None if problem else says
    )


def _hook_file(machine: Machine, install: Install) -> Iterator[ShownFile]:
    return _stat(machine, install.path, file_summaries.of_hooks(agent_label(install.agent)), install.problem)


def _state_files(
    machine: Machine, plugin: Plugin, folder: Path | None, locations: RecordLocations
) -> Iterator[ShownFile]:
    if plugin is UNIFIED:
        for paths, says in (
            (locations.event_logs, file_summaries.EVENT_LOG),
            (locations.text_logs, file_summaries.TEXT_LOG),
            (locations.usage_logs, file_summaries.USAGE_LOG),
        ):
            for path in paths:
                yield from _stat(machine, path, says)
                yield from _stat(machine, rotated(path), file_summaries.ROTATED_LOG)
        yield from _session_files(machine, folder, locations)
    for state in states.state_folders(machine, plugin):
        for name in ("last_recall.json", "last_retain.json", "daemon.json", *states.MAPS):
            file = read_json(state / name)
            yield from _stat(
                machine, file.path, file_summaries.of_state(name, file.data), file.problem, **_fields(name, file.data)
            )
        for path in sorted(state.glob("transcript_*.json"))[-SHOWN_SESSIONS:]:
            yield from _stat(machine, path, file_summaries.TRANSCRIPT)
    if plugin is CURSOR and folder:
        yield from _stat(machine, folder / states.RULES_FILE, file_summaries.RULES, recalled=states.recalled_at(folder))


def _fields(name: str, data: Mapping[str, Any]) -> dict[str, object]:
    if name == "bank_missions.json":
        return {"banks": ", ".join(map(text_of, [*data][-20:]))}
    if name in states.MAPS:
        return {"sessions": len(data)} if data else {}
    reason = data.get("reason")
    return {
        "saved_at": time_of(data.get("saved_at")),
        "status": next((status for status in _STATUSES if status == data.get("status")), ""),
        "reason": reason if text_of(reason) in states.SKIP_REASONS else _error(reason),
        **{key: text_of(data.get(key)) for key in ("bank_id", "document_id")},
        **{key: count_of(data.get(key)) for key in _COUNTS},
    }


def _error(text: object) -> str:
    if not text:
        return ""
    fault = faults.classify(text)
    return f"HTTP {fault.status} " * bool(fault.status) + f"from {fault.url} " * bool(fault.url) + f"({fault.kind})"


def _session_files(machine: Machine, folder: Path | None, locations: RecordLocations) -> Iterator[ShownFile]:
    found = [*sessions.read_sessions(machine, locations.temp_folders).values()]
    if folder:
        roots = {name: checkout_of(machine.locate(name), machine).root for name in {s.folder for s in found} if name}
        found = [session for session in found if roots.get(session.folder) == folder]
    for session in reversed(found[-SHOWN_SESSIONS:]):
        for path in map(Path, session.paths):
            fields: dict[str, object] = {}
            if path.suffix == ".root":
                fields = {"folder": session.folder}
            elif path.name.endswith(".retain.json"):
                fields = {"bank": session.bank, "dirty": str(session.dirty).lower()}
            problem = session.problem if path.name == session.broken_file else ""
            yield from _stat(machine, path, file_summaries.of_session(path.name, session), problem, **fields)


def last_events(machine: Machine) -> list[dict[str, Any]]:
    """The end of the unified plugin's event logs, newest first."""
    events: list[dict[str, Any]] = []
    paths = [
        each for path in locations_of(machine, machine_installs(machine)).event_logs for each in (rotated(path), path)
    ]
    for line in chain.from_iterable(map(_last_lines, paths)):
        try:
            row = json.loads(line)
            name, agent, at = row["event"], row["harness"], time_of(row["ts"])
            known = name in logs.EVENT_KINDS or name in logs.UNINFORMATIVE
            if not (at and sessions.AGENT_NAME.fullmatch(agent)):
                continue
        except (ValueError, TypeError, KeyError, RecursionError):
            continue
        counts = [f"{key} {number}" for key in _EVENT_COUNTS if (number := count_of(row.get(key))) is not None]
        detail = ", ".join(filter(None, [text_of(row.get("bank")), _error(row.get("error")), *counts]))
        _, outcome, reason = logs.EVENT_KINDS.get(name, ("", "", ""))
        failure = remedies.in_words(faults.Fault(reason)) if reason else file_summaries.of_error(row.get("error"))
        events.append(
            {
                "at": at,
                "agent": agent,
                "name": name if known else "(an unknown kind)",
                "detail": detail,
                "error": failure if outcome == "error" or row.get("error") else "",
            }
        )
    return sorted(events, key=lambda event: event["at"])[::-1][:SHOWN_EVENTS]


def _last_lines(path: Path) -> list[bytes]:
    try:
        with open_regular(path) as stream:
            stream.seek(max(stream.seek(0, os.SEEK_END) - TAIL_BYTES, 0))
            return stream.read(TAIL_BYTES).splitlines()[-SHOWN_EVENTS * 2 :]
    except OSError:
        return []
