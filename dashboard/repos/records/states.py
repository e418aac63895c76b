"""The state folders of the per-agent plugins. One folder serves every repo, and each file is overwritten."""

import glob
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from dashboard.plugins.catalog import CURSOR, Plugin
from dashboard.plugins.files import File, children, count_of, mapping_of, read_json, read_text, text_of, time_of
from dashboard.plugins.machine import Machine
from dashboard.repos.records import faults
from dashboard.repos.records.events import SKEW, Event, Outcome, Step

RULES_FILE = ".cursor/rules/hindsight-session.mdc"
SKIP_REASONS = {"disabled", "turn_window", "no_new_messages", "empty_transcript", "empty_after_format"}
MAPS = ("turns.json", "retained.json", "retention_tracking.json", "sessions.json", "bank_missions.json")

_OUTCOMES: dict[str, Outcome] = {"success": "ok", "empty": "empty", "error": "error", "skipped": "skipped"}
_RECALLED_AT = re.compile(r"^Current time - (\d{4}-\d\d-\d\d \d\d:\d\d)", re.MULTILINE)


@dataclass
class PluginSession:
    id: str
    turns: int = 0
    accepted: int | None = None
    """Messages that the plugin believes the server took."""
    folder: str = ""
    is_open: bool = False
    left_over: bool = False
    """Cline still holds its transcript, which it deletes once a retain is accepted."""


@dataclass
class PluginState:
    events: list[Event] = field(default_factory=list)
    sessions: dict[str, PluginSession] = field(default_factory=dict)
    """Oldest first: the plugins append to their maps."""
    reached: list[str] = field(default_factory=list)
    """Banks that answered at least once."""
    flaws: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.events or self.sessions or self.reached or self.flaws)

    def session(self, name: str) -> PluginSession:
        return self.sessions.setdefault(text_of(name), PluginSession(text_of(name)))


def state_folders(machine: Machine, plugin: Plugin) -> list[Path]:
    if not plugin.state_folder:
        return []
    folders = [machine.home / name for name in sorted(glob.glob(plugin.state_folder, root_dir=machine.home))]
    if plugin is CURSOR and "CURSOR_PLUGIN_DATA" in machine.moved:
        folders.append(machine.moved["CURSOR_PLUGIN_DATA"] / "state")
    return folders


def read_state(machine: Machine, plugin: Plugin, now: datetime) -> PluginState:
    state = PluginState()
    for folder in state_folders(machine, plugin):
        files = {name: read_json(folder / name) for name in ("last_recall.json", "last_retain.json", *MAPS)}
        state.flaws += [f"`{machine.show(file.path)}` {file.problem}" for file in files.values() if file.problem]
        _read_sessions(state, files, folder)
        steps: tuple[Step, ...] = ("recall", "retain")
        for step in steps:
            if (file := files[f"last_{step}.json"]).exists and not file.problem:
                try:
                    state.events.append(_last_attempt(plugin, step, file, now))
                except ValueError as problem:
                    state.flaws.append(f"`{machine.show(file.path)}` {problem}")
    _put_resumed_last(state)
    return state


def _put_resumed_last(state: PluginState) -> None:
    """A resumed session keeps its old place in the maps, but the turn that Cursor last skipped gives it away."""
    turns = {event.number for event in state.events if event.reason == "turn_window"}
    if matching := [name for name, session in state.sessions.items() if session.turns in turns]:
        state.sessions[matching[-1]] = state.sessions.pop(matching[-1])


def _read_sessions(state: PluginState, files: dict[str, File], folder: Path) -> None:
    state.reached += filter(None, map(text_of, files["bank_missions.json"].data))
    accepted = {
        name: count_of(entry.get("message_count") if isinstance(entry, dict) else entry)
        for name, entry in (files["retained.json"].data | files["retention_tracking.json"].data).items()
    }
    for name, turns in files["turns.json"].data.items():
        state.session(name).turns = count_of(turns) or 0
    for name, messages in accepted.items():
        state.session(name).accepted = messages
    for name, entry in files["sessions.json"].data.items():
        session = state.session(name)
        session.is_open, session.folder = True, text_of(mapping_of(entry).get("cwd"), 4096)
    for path in children(folder):
        if path.name.startswith("transcript_") and path.suffix == ".json":
            state.session(path.stem.removeprefix("transcript_")).left_over = True


def _last_attempt(plugin: Plugin, step: Step, file: File, now: datetime) -> Event:
    data = file.data
    if (at := time_of(data.get("saved_at"))) is None:
        raise ValueError("has no valid `saved_at` time")
    # Only Cursor writes a status; the others write this file on success alone.
    if (outcome := _OUTCOMES.get(text_of(data.get("status", "" if plugin is CURSOR else "success")))) is None:
        raise ValueError("has a `status` that this version does not know")
    misdated = at > now + SKEW
    written = file.modified or now
    # The file's own time orders two records of the same second.
    if misdated or timedelta(0) <= written - at < timedelta(seconds=2):
        at = min(written, now) if misdated else written
    document = text_of(data.get("document_id"))
    event = Event(
        at,
        plugin.id,
        plugin.agent,
        step,
        outcome,
        bank=text_of(data.get("bank_id")),
        session=re.sub(r"-\d{13}$", "", document),
        document=document,
        number=count_of(data.get("result_count", data.get("message_count", data.get("turn")))),
        misdated=misdated,
    )
    if outcome == "error":
        fault = faults.classify(data.get("reason"))
        return event._replace(reason=fault.kind, number=fault.status or None, url=fault.url)
    reason = text_of(data.get("reason"))
    return event._replace(reason=reason if reason in SKIP_REASONS else "other") if outcome == "skipped" else event


def recalled_at(folder: Path) -> datetime | None:
    """When Cursor last handed memories to a session in this repo, to the minute."""
    match = _RECALLED_AT.search(read_text(folder / RULES_FILE).text)
    return time_of(match[1]) if match else None
