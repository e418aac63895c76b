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
from dashboard.plugins.machine import Machine
from dashboard.repos import explorations
from dashboard.repos.diagnosis.storage import last_sent
from dashboard.repos.explorations import Exploration
from dashboard.repos.models import AddedFolder
from dashboard.repos.plugin_rules import bank_ids
from dashboard.repos.records.events import Ledger
from dashboard.repos.records.locations import Places, places_of
from dashboard.repos.records.states import state_folders
from dashboard.repos.reports import report_store
from dashboard.repos.reports.assembly import assemble
from dashboard.repos.reports.report import ScanReport
from dashboard.repos.scan import discovery, event_store, inventory
from dashboard.repos.scan.attribution import Attribution
from dashboard.repos.scan.bank_cache import BankCache
from dashboard.repos.scan.inventory import Inventory
from dashboard.server.connection import Connection

LEASE_SECONDS = 600
#: Between two scans while no hook writes anything.
IDLE_SECONDS = 15
#: Even while they do, a scan is followed by a rest of this many times its processor time.
REST_FACTOR = 20
#: Of each background scan, for reading banks.
BANK_SECONDS = 10

_evidence: dict[str, BankCache] = {}
_folders: dict[Path, tuple[float, list[Path]]] = {}
_last_scan: dict[str, tuple[float, object]] = {}
_places: dict[Machine, Places] = {}


def scan_once(machine: Machine, connection: Connection | None = None) -> ScanReport:
    """A scan that uses no history and leaves none. Without a connection, it reads files only."""
    found = inventory.take(machine, Ledger(timezone.now()), discovery.find_folders(machine.home))
    if connection is None:
        return assemble(found, None)
    evidence = BankCache()
    explored = [each for each in explorations.hook.collect(connection) if Path(each.repo) in found.checkouts]
    _read_banks(connection, evidence, found, (), float("inf"), explored)
    return assemble(found, evidence, (), explored)


def scan(connection: Connection, *, bank_seconds: float = float("inf"), wait: float = 0) -> ScanReport | None:
    """Scan this machine and store the outcome. None if another scan holds the turn for longer than `wait`.

    With no seconds for banks, the server is not called, and what this process last read from it is used.
    """
    with leases.hold(f"repos scan {connection.key}", LEASE_SECONDS, wait=wait) as held:
        if not held:
            return None
        machine, watch = Machine.at(), report_store.watch_of(connection)
        added = [Path(path) for path in AddedFolder.objects.on(connection).values_list("path", flat=True)]
        explored = explorations.hook.collect(connection)
        repos = [Path(each.repo) for each in explored if each.repo.startswith("/")]
        folders = [*_discovered(machine.home, repos), *added, *repos]
        with event_store.ledger_of(watch, timezone.now()) as ledger:
            found = inventory.take(machine, ledger, folders)
        _places[machine] = found.places
        evidence = _evidence.setdefault(connection.key, BankCache(connection.url))
        if bank_seconds:
            _read_banks(connection, evidence, found, added, bank_seconds, explored)
        report = assemble(found, evidence, added, explored, tree_cache.page_counts(connection))
        report_store.store(watch, report)
        return report


def scan_if_due(connection: Connection) -> None:
    """Scan as soon as a hook has written, since Cursor overwrites a failure with its very next record."""
    signs = _signs_of_life(Machine.at())
    rested, seen = _last_scan.get(connection.key, (0.0, None))
    if time.monotonic() < rested + (IDLE_SECONDS if signs == seen else 0):
        return
    if not report_store.watch_of(connection).scanned_at:
        scan(connection, bank_seconds=0)  # Something to show while the banks are read.
    began = time.thread_time()
    scan(connection, bank_seconds=BANK_SECONDS)
    rest = min((time.thread_time() - began) * REST_FACTOR, IDLE_SECONDS)
    _last_scan[connection.key] = time.monotonic() + rest, signs


def clear_caches(connection: Connection) -> None:
    """Have the next scan look for new repos, and read every bank again."""
    _folders.clear()
    if evidence := _evidence.get(connection.key):
        evidence.invalidate()
    _last_scan.pop(connection.key, None)


def _read_banks(
    connection: Connection,
    evidence: BankCache,
    found: Inventory,
    added: Iterable[Path],
    seconds: float,
    explored: Iterable[Exploration],
) -> None:
    attribution = Attribution(found, None, explored)
    wanted: dict[str, dict[str, datetime]] = {}
    for repo, each in attribution.explored:
        wanted.setdefault(each.bank, {})
        # An agent that keeps no records may reach the explored bank through an alias.
        if repo.checkout:
            for setup in found.for_whole_machine:
                wanted.setdefault(bank_ids.bank_for(setup, repo.checkout), {})
    for folder in added:
        wanted.setdefault(attribution.repos.bank_of_name(folder.name), {})
    for case in attribution.cases:
        sessions = wanted.setdefault(case.bank, {})
        if (sent := case.last("retain", "ok")) and not sent.misdated:
            sessions[last_sent(case)[0]] = sent.at
        # Connecting an agent changes its config, and with it perhaps the bank's strategies and aliases.
        if (changed := case.setup.config.modified) and changed <= found.ledger.now:
            sessions[""] = max(changed, sessions.get("", changed))
    evidence.update(connection, wanted, seconds)


def _discovered(home: Path, explored: Iterable[Path]) -> list[Path]:
    """The walk is repeated seldom enough to take a small share of the time."""
    expires, folders = _folders.get(home, (0.0, []))
    if (began := time.monotonic()) >= expires:
        folders = [*discovery.find_folders(home), *chain.from_iterable(map(discovery.find_workspaces, {*explored}))]
        _folders[home] = began + min((time.monotonic() - began) * 300, 600), folders
    return folders


def _signs_of_life(machine: Machine) -> object:
    folders = [folder for plugin in PER_AGENT for folder in state_folders(machine, plugin)]
    signs, places = [], _places.get(machine) or places_of(machine, [])
    for path in (*places.event_logs, *places.text_logs, machine.home / ".hindsight", *folders):
        try:
            signs.append((path, os.stat(path).st_mtime_ns))
        except OSError:
            continue
    return signs
