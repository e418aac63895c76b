"""Everything that a machine's files say: the plugins, their settings, their records and the repos."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from dashboard.git.checkouts import Checkout, checkout_of
from dashboard.plugins.catalog import CURSOR, KITSONK, PER_AGENT, UNIFIED, Plugin
from dashboard.plugins.installs import folder_installs, installs_in_use, machine_installs
from dashboard.plugins.machine import Machine
from dashboard.plugins.settings import Setup, load_setup
from dashboard.repos.records import logs, sessions, states
from dashboard.repos.records.events import SKEW, Event, EventHistory
from dashboard.repos.records.locations import RecordLocations, locations_of
from dashboard.repos.records.sessions import SessionFiles
from dashboard.repos.records.states import PluginState
from dashboard.server.addresses import EmbeddedAddress
from dashboard.server.connection import embedded_address


@dataclass
class Inventory:
    machine: Machine
    history: EventHistory
    locations: RecordLocations
    embedded: EmbeddedAddress | None = field(default_factory=embedded_address)
    installed: list[Setup] = field(default_factory=list)
    """One for each install, for the machine or in a repo."""
    states: dict[Plugin, PluginState] = field(default_factory=dict)
    sessions: dict[tuple[str, str], SessionFiles] = field(default_factory=dict)
    checkouts: dict[Path, Checkout] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    _general: dict[tuple[Plugin, str], Setup] = field(default_factory=dict)
    _in_folder: dict[tuple[Plugin, Path], Setup] = field(default_factory=dict)

    def checkout(self, folder: Path) -> Checkout:
        if folder not in self.checkouts:
            self.checkouts[folder] = checkout_of(folder, self.machine)
        return self.checkouts[folder]

    def setup(self, plugin: Plugin, agent: str = "", folders: Iterable[Path] = ()) -> Setup:
        """The install in one of these folders, or else the one for the whole machine, or else the bare config."""
        for folder in folders:
            if own := self._in_folder.get((plugin, folder)):
                return own
        key = plugin, agent or plugin.agent
        if key not in self._general:
            self._general[key] = load_setup(self.machine, *key)
        return self._general[key]

    def add(self, setup: Setup) -> None:
        self.installed.append(setup)
        if setup.install and setup.install.folder:
            self._in_folder[setup.plugin, setup.install.folder] = setup
        else:
            self._general[setup.plugin, setup.agent] = setup

    @property
    def for_whole_machine(self) -> list[Setup]:
        return [setup for setup in self.installed if setup.install and not setup.install.folder]

    def configured(self) -> list[Setup]:
        """Plugins that have a config file or records, though no agent is seen to load them."""
        loaded = {setup.plugin for setup in self.installed}
        setups = [self.setup(plugin) for plugin in (UNIFIED, *PER_AGENT) if plugin not in loaded | {KITSONK}]
        shared = KITSONK.config_name if KITSONK in loaded else ""
        return [
            setup
            for setup in setups
            if self.states.get(setup.plugin) or (setup.config.exists and setup.plugin.config_name != shared)
        ]


def read_inventory(machine: Machine, history: EventHistory, folders: Iterable[Path]) -> Inventory:
    """Read the machine's files, adding what is new in them to the history. `folders` may hold repos."""
    folders, installs = [*folders], machine_installs(machine)
    locations = locations_of(machine, installs, folders)
    inventory = Inventory(machine, history, locations, sessions=sessions.read_sessions(machine, locations.temp_folders))
    inventory.notices = logs.read_logs(machine, history, inventory.sessions, locations)
    for session in inventory.sessions.values():
        for event in sessions.events_of(session, history.now):
            history.add(event, maybe_seen=True)
        _note_files(history, session)
    _add_unlogged_banks(history)
    for plugin in PER_AGENT:
        inventory.states[plugin] = state = states.read_state(machine, plugin, history.now)
        for event in state.events:
            history.add(event, maybe_seen=True)
            _note_state(history, event)

    recorded = {event.folder for event in history.latest.values()}
    recorded |= {session.folder for state in inventory.states.values() for session in state.sessions.values()}
    installs += installs_in_use(machine, {event.agent for event in history.latest.values()})
    for folder in sorted({*folders, *map(machine.locate, filter(None, recorded))}):
        inventory.checkout(folder)
        installs += folder_installs(machine, folder) if folder != machine.home else []
    for install in installs:
        inventory.add(load_setup(machine, install.plugin, install.agent, install))
        if install.plugin is CURSOR and install.folder:
            _add_rules_file(history, install.folder)
    history.activity.prune()
    return inventory


def _note_files(history: EventHistory, files: SessionFiles) -> None:
    seen = history.activity.session(UNIFIED.id, files.agent, files.id, min(files.began, history.now))
    seen.bank, seen.folder = files.bank or seen.bank, files.folder or seen.folder
    seen.given = seen.given or files.reflected


def _add_unlogged_banks(history: EventHistory) -> None:
    """A bank that only the usage log names needs an event, or it would have no case to show its activity."""
    known = {(event.agent, event.bank) for event in history.latest.values()}
    for (plugin, agent, _), seen in history.activity.sessions.items():
        if seen.turns and not seen.folder and (agent, seen.bank) not in known:
            at = datetime.fromisoformat(f"{seen.days[-1]}T00:00Z")
            history.add(Event(at, plugin, agent, "start", "ok", bank=seen.bank, inferred=True))


def _note_state(history: EventHistory, event: Event) -> None:
    if event.misdated:  # Its estimated time can move with each scan.
        return
    if event.session:
        history.activity.session(event.plugin, event.agent, event.session, event.at).bank = event.bank
    if event.step == "recall":
        history.activity.count(event.origin, "start", event.at, maybe_seen=True)
        if event.outcome == "ok":
            history.activity.count(event.origin, "injection", event.at, maybe_seen=True)


def _add_rules_file(history: EventHistory, folder: Path) -> None:
    if (at := states.recalled_at(folder)) and at <= history.now + SKEW:
        event = Event(at, CURSOR.id, CURSOR.agent, "recall", "ok", folder=str(folder), inferred=True)
        history.add(event, maybe_seen=True)
        history.activity.count(event.origin, "rules", at, maybe_seen=True)
