"""Background maintenance of connected agents' banks. It calls no model, and never touches a plugin's files."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from dashboard.git.checkouts import checkout_of, head_of
from dashboard.hindsight import errors
from dashboard.mirror.changes import invalidate
from dashboard.plugins import versions
from dashboard.plugins.catalog import CLINE, CURSOR, OPENCODE, UNIFIED
from dashboard.plugins.machine import Machine
from dashboard.plugins.settings import Setup, load_setup
from dashboard.problems import Problem
from dashboard.repos import explorations
from dashboard.repos.agents import banks_for
from dashboard.repos.connect import git_log
from dashboard.repos.connect.banks import uses_server
from dashboard.repos.connect.configs import shares_banks
from dashboard.repos.connect.server import TargetServer
from dashboard.repos.plugin_rules import bank_ids
from dashboard.repos.reports import report_store
from dashboard.server import extraction
from dashboard.server.connection import Connection

#: By server and folder: the repo's commit and the agents' last activity when its bank was last maintained.
_last_maintained: dict[tuple[str, str], tuple[object, ...]] = {}


def join_banks(connection: Connection, folder: Path, bank: str) -> None:
    """After an exploration, gives its bank the ids under which connected agents would otherwise start another.

    Only where that bank is one of the repo's usual ones: one that the user named may be meant to stay apart.
    """
    machine, client = Machine.at(), connection.client
    if not client.abilities().aliases or bank not in [choice.bank for choice in banks_for(folder, machine)]:
        return
    checkout, server = checkout_of(folder, machine), TargetServer.of(connection)
    for setup in (load_setup(machine, plugin) for plugin in (UNIFIED, CURSOR, CLINE, OPENCODE)):
        own = bank_ids.bank_for(setup, checkout)
        is_connected = bank_ids.is_dynamic(setup) if setup.plugin is UNIFIED else shares_banks(setup)
        if own != bank and is_connected and uses_server(setup, checkout, server) and _is_same_name(own, bank):
            with suppress(errors.HindsightError):  # Repos then names both banks.
                client.banks.add_alias(bank, own)
                invalidate(connection, bank)


def _is_same_name(one: str, other: str) -> bool:
    """A bank that all repos share is never joined unasked."""
    return bool(bank_ids.project_named(one) and bank_ids.project_named(other))


def maintain_changed_banks(connection: Connection) -> None:
    """Asks the server only about repos that have a new commit or session."""
    machine = Machine.at()
    if not _has_model_free_config(load_setup(machine, UNIFIED)):
        return
    rows = (
        report_store.rows_of(connection).exclude(path="").values_list("path", "report__recall_at", "report__retain_at")
    )
    for path, *activity in [*rows]:
        checkout = checkout_of(Path(path), machine)
        if _last_maintained.get((connection.key, path)) != (state := (head_of(checkout), *activity)):
            maintain_banks(connection, [checkout.folder])
            _last_maintained[connection.key, path] = state


def maintain_banks(connection: Connection, folders: Iterable[Path]) -> None:
    """Makes up for what the unified plugin gets wrong on a server without a model."""
    machine, client, server = Machine.at(), connection.client, TargetServer.of(connection)
    general = load_setup(machine, UNIFIED)
    for checkout in [] if server.has_model else [checkout_of(folder, machine) for folder in folders]:
        setup = bank_ids.setup_in(general, checkout, "")
        if not (_has_model_free_config(setup) and uses_server(general, checkout, server)):
            continue
        if not (bank := client.banks.resolve(bank_ids.bank_for(general, checkout))):
            continue
        if versions.has_model_free_settings(versions.unified_version(machine)):
            # Its strategies make chunks that are too large to be recalled.
            if extraction.fitted_strategies(client, bank):
                extraction.fit_strategies(client, bank)
                invalidate(connection, bank)
        elif head := head_of(checkout):
            # A repo that cannot be read must not hold up the others.
            with suppress(Problem):
                git_log.store(
                    connection, bank, checkout.folder, head, explorations.excluded_in(connection, checkout.folder)
                )


def _has_model_free_config(setup: Setup) -> bool:
    """Whether it has the settings that `connect` gives it on a server without a model."""
    if versions.has_model_free_settings(versions.unified_version(setup.machine)):
        return setup.values.get("retainExtractionMode") == extraction.CHUNKS
    return setup.values.get("autoSeed") is False and setup.values.get("autoReflect") is False
