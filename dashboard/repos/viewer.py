"""The plugins' files as they may be shown: path, age, and fields from an allow-list. Anything else is left out."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from dashboard.hindsight.addresses import public_url
from dashboard.repos.files import count_of, open_regular, read_json, text_of, time_of
from dashboard.repos.git import checkout_of
from dashboard.repos.machine import Machine
from dashboard.repos.plugins import bank_ids
from dashboard.repos.plugins.catalog import CURSOR, KITSONK, PLUGINS, UNIFIED, Plugin, agent_label
from dashboard.repos.plugins.installs import Install, folder_installs, machine_installs
from dashboard.repos.plugins.settings import Setup, load_setup
from dashboard.repos.records import faults, logs, sessions, states

SHOWN_SESSIONS = 10
SHOWN_EVENTS = 25
TAIL_BYTES = 256 * 1024

_SETTINGS = (
    *("serverMode", "bankId", "dynamicBankId", "dynamicBankGranularity", "bankIdPrefix", "bankIdTemplate"),
    *("mapPathToBank", "directoryBankMap", "disabled", "optInOnly", "optInPaths", "autoReflect", "autoRecall"),
    *("retainSessions", "autoRetain", "retainEveryNTurns", "retainMode", "retainTags", "recallTypes", "gitIngest"),
    "codebaseSurvey",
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
    installs = [*(folder_installs(machine, folder) if folder else []), *machine_installs(machine)]
    shown = []
    for plugin in PLUGINS.values():
        own = [install for install in installs if install.plugin is plugin]
        setup = load_setup(machine, plugin, *((own[0].agent, own[0]) if own else ("", None)))
        files = [*_state_files(machine, plugin, folder)]
        if not (own or files or (setup.config.exists and plugin is not KITSONK)):
            continue
        bank = bank_ids.static_bank(setup)
        if folder:
            checkout = checkout_of(folder, machine)
            bank, setup = bank_ids.bank_for(setup, checkout), bank_ids.setup_in(setup, checkout, "")
        config = _stat(machine, setup.config.path, setup.config_problem)
        files = [*config, *(file for install in own for file in _hook_file(machine, install)), *files]
        shown.append(ShownPlugin(plugin.label, [agent_label(i.agent) for i in own], bank, [*_settings(setup)], files))
    return shown


def _settings(setup: Setup) -> Iterator[tuple[str, str, str]]:
    plugin = setup.plugin
    yield plugin.url_key, public_url(setup.url), setup.sources.get(plugin.url_key, "")
    yield (
        plugin.token_key,
        "set, and never shown" if setup.token else "not set",
        setup.sources.get(plugin.token_key, ""),
    )
    for key in _SETTINGS:
        if (value := setup.values.get(key)) not in (None, "", [], {}):
            yield key, text_of(json.dumps(value, ensure_ascii=False)), setup.sources.get(key, "")


def _stat(machine: Machine, path: Path, problem: str = "", **fields: object) -> Iterator[ShownFile]:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return
    shown = [(name, str(value)) for name, value in fields.items() if value not in (None, "")]
    modified = datetime.fromtimestamp(status.st_mtime, UTC)
    yield ShownFile(text_of(machine.show(path), 4096), modified, status.st_size, problem, shown)


def _hook_file(machine: Machine, install: Install) -> Iterator[ShownFile]:
    return _stat(machine, install.path, install.problem, registers=agent_label(install.agent))


def _state_files(machine: Machine, plugin: Plugin, folder: Path | None) -> Iterator[ShownFile]:
    if plugin is UNIFIED:
        yield from _stat(machine, machine.event_log)
        yield from _stat(machine, machine.text_log)
        yield from _session_files(machine, folder)
    for state in states.state_folders(machine, plugin):
        for name in ("last_recall.json", "last_retain.json", "daemon.json", *states.MAPS):
            file = read_json(state / name)
            yield from _stat(machine, file.path, file.problem, **_fields(name, file.data))
        for path in sorted(state.glob("transcript_*.json"))[-SHOWN_SESSIONS:]:
            yield from _stat(machine, path)
    if plugin is CURSOR and folder:
        yield from _stat(machine, folder / states.RULES_FILE, recalled=states.recalled_at(folder))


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


def _session_files(machine: Machine, folder: Path | None) -> Iterator[ShownFile]:
    found = [*sessions.read_sessions(machine).values()]
    if folder:
        roots = {name: checkout_of(machine.locate(name), machine).root for name in {s.folder for s in found} if name}
        found = [session for session in found if roots.get(session.folder) == folder]
    for session in reversed(found[-SHOWN_SESSIONS:]):
        for path in map(Path, session.paths):
            fields: dict[str, object] = {"reflect gave an answer": "yes" if session.reflected else "no"}
            if path.suffix == ".root":
                fields = {"folder": session.folder}
            elif path.name.endswith(".retain.json"):
                fields = {"bank": session.bank, "dirty": str(session.dirty).lower()}
            problem = session.problem.removeprefix(f"`{path.name}` ") if f"`{path.name}`" in session.problem else ""
            yield from _stat(machine, path, problem, **fields)


def last_events(machine: Machine) -> list[dict[str, object]]:
    """The end of the unified plugin's event log, newest first."""
    events = []
    for line in _last_lines(machine.event_log):
        try:
            row = json.loads(line)
            name, agent, at = row["event"], row["harness"], time_of(row["ts"])
            known = name in logs.MEANINGS or name in logs.UNINFORMATIVE
            if not (at and sessions.AGENT_NAME.fullmatch(agent)):
                continue
        except (ValueError, TypeError, KeyError, RecursionError):
            continue
        counts = [f"{key} {number}" for key in _EVENT_COUNTS if (number := count_of(row.get(key))) is not None]
        detail = ", ".join(filter(None, [text_of(row.get("bank")), _error(row.get("error")), *counts]))
        events.append({"at": at, "agent": agent, "name": name if known else "(an unknown kind)", "detail": detail})
    return events[::-1][:SHOWN_EVENTS]


def _last_lines(path: Path) -> list[bytes]:
    try:
        with open_regular(path) as stream:
            stream.seek(max(stream.seek(0, os.SEEK_END) - TAIL_BYTES, 0))
            return stream.read(TAIL_BYTES).splitlines()[-SHOWN_EVENTS * 2 :]
    except OSError:
        return []
