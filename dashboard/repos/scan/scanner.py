"""A scan from start to finish: the files, then the banks, then the report."""

import os
import time
from collections.abc import Iterable
from datetime import datetime
from itertools import chain
from pathlib import Path

from django.utils import timezone

from dashboard.jobs import leases
from dashboard.mirror import tree_cache
from dashboard.plugins.catalog import PER_AGENT
from dashboard.plugins.files import text_of
from dashboard.plugins.machine import Machine
from dashboard.problems import Problem
from dashboard.repos import explorations
from dashboard.repos.diagnosis.storage import last_sent
from dashboard.repos.explorations import ExplorationSummary
from dashboard.repos.models import AddedFolder, Scan
from dashboard.repos.plugin_rules import bank_ids
from dashboard.repos.records.events import EventHistory
from dashboard.repos.records.locations import RecordLocations, locations_of
from dashboard.repos.records.states import state_folders
from dashboard.repos.reports import report_store
from dashboard.repos.reports.assembly import assemble
from dashboard.repos.reports.report import ScanReport
from dashboard.repos.scan import discovery, event_store, inventory
from dashboard.repos.scan.attribution import Attribution
from dashboard.repos.scan.bank_cache import BankCache
from dashboard.repos.scan.inventory import Inventory
from dashboard.repos.team import checks, merging
from dashboard.server.connection import Connection

LEASE_SECONDS = 600
REPORT_WAIT_SECONDS = 60
#: Between two scans while no hook writes anything.
IDLE_SECONDS = 15
#: Even while they do, a scan is followed by a pause of this many times its processor time.
BACKOFF_FACTOR = 20
#: Of each background scan, for reading banks.
BANK_SECONDS = 10

_bank_caches: dict[str, BankCache] = {}
_folders: dict[Path, tuple[float, list[Path]]] = {}
_last_scan: dict[str, tuple[float, object]] = {}
_locations: dict[Machine, RecordLocations] = {}


def read_once(machine: Machine) -> Inventory:
    return inventory.read_inventory(machine, EventHistory(timezone.now()), discovery.find_folders(machine.home))


def read_with_history(machine: Machine) -> Inventory:
    """For reports, which keep a history of their own since they belong to no server."""
    with leases.hold("repos report", LEASE_SECONDS, wait=REPORT_WAIT_SECONDS) as held:
        if not held:
            raise Problem("Another report is still reading this machine's files. Try again shortly.")
        stored_scan = Scan.objects.get_or_create(server="", home=text_of(str(machine.home), 1000))[0]
        return _read(machine, stored_scan, _discovered(machine.home, []))


def _read(machine: Machine, stored_scan: Scan, folders: list[Path]) -> Inventory:
    with event_store.stored_history(stored_scan, timezone.now()) as history:
        found = inventory.read_inventory(machine, history, folders)
    _locations[machine] = found.locations
    return found


def scan_once(machine: Machine, connection: Connection | None = None) -> ScanReport:
    """A scan that uses no history and leaves none. Without a connection, it reads files only."""
    found = read_once(machine)
    if connection is None:
        return assemble(found, None)
    bank_cache = BankCache()
    explored = [each for each in explorations.hook.collect(connection) if Path(each.repo) in found.checkouts]
    _read_banks(connection, bank_cache, found, (), float("inf"), explored)
    return assemble(found, bank_cache, (), explored)


def scan(connection: Connection, *, bank_seconds: float = float("inf"), wait: float = 0) -> ScanReport | None:
    """Scan this machine and store the outcome. None if another scan holds the lease for longer than `wait`.

    With no seconds for banks, the server is not called, and what this process last read from it is used.
    """
    with leases.hold(f"repos scan {connection.key}", LEASE_SECONDS, wait=wait) as held:
        if not held:
            return None
        machine, stored_scan = Machine.at(), report_store.scan_of(connection)
        added = [Path(path) for path in AddedFolder.objects.on(connection).values_list("path", flat=True)]
        explored = explorations.listed(connection)
        repos = [Path(each.repo) for each in explored if each.repo.startswith("/")]
        found = _read(machine, stored_scan, [*_discovered(machine.home, repos), *added, *repos])
        bank_cache = _bank_caches.setdefault(connection.key, BankCache(connection.url))
        if bank_seconds:
            reported, began = checks.due(connection), timezone.now()
            asked = [(bank, session, began) for bank, session in checks.sessions_of(reported)]
            _read_banks(connection, bank_cache, found, added, bank_seconds, explored, asked)
            checks.check(reported, bank_cache, began)
        page_counts = tree_cache.page_counts(connection)
        report = assemble(found, bank_cache, added, explored, page_counts)
        report_store.store(stored_scan, merging.merge(report, bank_cache.banks, page_counts))
        return report


def scan_if_due(connection: Connection) -> None:
    """Scan as soon as a report or a repo has come, or a hook has written: Cursor's next record overwrites a failure."""
    modified = modification_times(Machine.at()), checks.last_report_at(), explorations.hook.collect(connection)
    due, seen = _last_scan.get(connection.key, (0.0, None))
    if time.monotonic() < due + (IDLE_SECONDS if modified == seen else 0):
        return
    if not report_store.scan_of(connection).scanned_at:
        scan(connection, bank_seconds=0)  # Something to show while the banks are read.
    began = time.thread_time()
    scan(connection, bank_seconds=BANK_SECONDS)
    pause = min((time.thread_time() - began) * BACKOFF_FACTOR, IDLE_SECONDS)
    _last_scan[connection.key] = time.monotonic() + pause, modified


def clear_caches(connection: Connection) -> None:
    """Have the next scan look for new repos, and read every bank again."""
    _folders.clear()
    if bank_cache := _bank_caches.get(connection.key):
        bank_cache.invalidate()
    _last_scan.pop(connection.key, None)


def _read_banks(
    connection: Connection,
    bank_cache: BankCache,
    found: Inventory,
    added: Iterable[Path],
    seconds: float,
    explored: Iterable[ExplorationSummary],
    reported: Iterable[tuple[str, str, datetime]] = (),
) -> None:
    attribution = Attribution(found, None, explored)
    in_use: dict[str, dict[str, datetime]] = {}
    for repo, each in attribution.explored:
        in_use.setdefault(each.bank, {})
        # An agent that keeps no records may reach the explored bank through an alias.
        if repo.checkout:
            for setup in found.for_whole_machine:
                in_use.setdefault(bank_ids.bank_for(setup, repo.checkout), {})
    for folder in added:
        in_use.setdefault(attribution.repos.bank_of_name(folder.name), {})
    for case in attribution.cases:
        sessions = in_use.setdefault(case.bank, {})
        if (sent := case.last("retain", "ok")) and not sent.misdated:
            sessions[last_sent(case)[0]] = sent.at
        # Connecting an agent changes its config, and with it perhaps the bank's strategies and aliases.
        if (changed := case.setup.config.modified) and changed <= found.history.now:
            sessions[""] = max(changed, sessions.get("", changed))
    for bank, session, asked_at in reported:
        in_use.setdefault(bank, {})[session] = asked_at
    bank_cache.update(connection, in_use, seconds)


def _discovered(home: Path, explored: Iterable[Path]) -> list[Path]:
    """The walk is repeated seldom enough to take a small share of the time."""
    expires, folders = _folders.get(home, (0.0, []))
    if (began := time.monotonic()) >= expires:
        folders = [*discovery.find_folders(home), *chain.from_iterable(map(discovery.find_workspaces, {*explored}))]
        _folders[home] = began + min((time.monotonic() - began) * 300, 600), folders
    return folders


def modification_times(machine: Machine) -> object:
    folders = [folder for plugin in PER_AGENT for folder in state_folders(machine, plugin)]
    modified, locations = [], _locations.get(machine) or locations_of(machine, [])
    for path in (*locations.logs, machine.home / ".hindsight", *folders):
        try:
            modified.append((path, os.stat(path).st_mtime_ns))
        except OSError:
            continue
    return modified
