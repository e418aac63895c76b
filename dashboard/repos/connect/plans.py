"""The plan for connecting an agent: every change, worked out first so that it can be shown, and then applied."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from django.utils.crypto import salted_hmac

from dashboard.hindsight import errors
from dashboard.mirror import bank_list
from dashboard.mirror.changes import invalidate
from dashboard.plugins.catalog import CURSOR, UNIFIED
from dashboard.plugins.files import File, mapping_of
from dashboard.repos import explorations
from dashboard.repos.connect import banks, configs, maintenance, mcp, people, steps
from dashboard.repos.connect.changes import ConfigChange, changes
from dashboard.repos.connect.config_file import ConfigFile, UnusableConfig
from dashboard.repos.connect.server import TargetServer
from dashboard.repos.connect.targets import TargetAgent, target_for
from dashboard.repos.reports import report_store
from dashboard.repos.scan import scanner
from dashboard.server import extraction
from dashboard.server.connection import Connection


@dataclass(frozen=True)
class ConfigEdit:
    file: ConfigFile
    data: configs.Config = field(repr=False)
    backup_stem: Path

    @property
    def changes(self) -> list[ConfigChange]:
        return [*changes(self.file.data, self.data)]


@dataclass
class ConnectPlan:
    server: TargetServer
    steps: list[steps.NextStep]
    notes: list[str] = field(default_factory=list)
    edits: list[ConfigEdit] = field(default_factory=list)
    routes: banks.BankRoutes = field(default_factory=banks.BankRoutes)
    unfit_banks: list[str] = field(default_factory=list)
    person: str = ""
    """Whom the config names once the plan is applied."""

    @property
    def bank_changes(self) -> list[str]:
        strategies = (
            "Put back the retain strategies that `{}` had before it ran without a model."
            if self.server.has_model
            else "Set the retain strategies of `{}` to store text in chunks, which needs no model."
        )
        return [
            *(f"Add the alias `{alias}` to `{bank}`, the repo's bank." for alias, bank in self.routes.aliases),
            *map(strategies.format, self.unfit_banks),
        ]

    @property
    def has_changes(self) -> bool:
        return bool(self.edits or self.bank_changes)

    @property
    def fingerprint(self) -> str:
        """Tells whether this is still what the user was shown. Keyed, because it covers the token."""
        edits = [(str(edit.file.path), repr(edit.file.content), edit.data) for edit in self.edits]
        return salted_hmac(__name__, json.dumps([edits, self.bank_changes]), algorithm="sha256").hexdigest()


def prepare(connection: Connection, agent: str) -> tuple[TargetAgent, ConfigFile]:
    """The part that needs no server, so that a broken config is refused before one is started."""
    folders = [each.repo for each in explorations.with_pages(connection)]
    folders += report_store.rows_of(connection).values_list("path", flat=True)
    target = target_for(agent, [Path(folder) for folder in folders if Path(folder).is_absolute()])
    return target, ConfigFile.read(target.config_path, target.machine)


def for_mcp(connection: Connection) -> ConnectPlan:
    server = TargetServer.of(connection)
    explored = banks.explored_banks(connection, bank_list.ids(connection))
    return ConnectPlan(server, mcp.recipe(server, [*dict.fromkeys(each[0] for each in explored.values())]))


def for_agent(connection: Connection, target: TargetAgent, file: ConfigFile, person: str | None = None) -> ConnectPlan:
    """Changes nothing. Listing the banks proves the token, so a wrong one is never written.

    An empty `person` is taken out of the config, and None leaves it as it is.
    """
    facts, server = banks.fact_counts(connection), TargetServer.of(connection)
    if target.plugin is UNIFIED:
        data = configs.for_unified(file.data, target.agent, server, target.version)
    else:
        data = configs.for_per_agent(file.data, target.plugin, server)
    if person is not None:
        data = people.with_person(data, target, person)
    config = File(file.path, data=data)
    routes = banks.find_routes(connection, server, target, config, facts)
    if routes.path_map:
        own = mapping_of(mapping_of(data.get("harnesses")).get(target.agent))
        section = own if "mapPathToBank" in own else data
        section["mapPathToBank"] = mapping_of(section.get("mapPathToBank")) | routes.path_map

    notes = [*routes.notes, *steps.notes(target, server, target.setup(File(file.path, data=file.data)), config)]
    if person is not None:
        notes += people.notes(data, target, person)
    plan = ConnectPlan(server, [*steps.next_steps(target)], notes, routes=routes)
    plan.person = people.named_in(data, target.plugin)
    plan.unfit_banks = banks.unfit_banks(connection.client, target, config, routes, facts)
    if plan.unfit_banks and not server.has_model:
        plan.notes.append("If a retain failed without a model, retry it in the bank's operations.")
    if not file.holds(data):
        plan.edits.append(ConfigEdit(file, data, file.path))
    if target.plugin is CURSOR:
        _add_cursor_mcp(plan, target, config)
    return plan


def _add_cursor_mcp(plan: ConnectPlan, target: TargetAgent, config: File) -> None:
    try:
        for file, data in mcp.cursor_entries(plan.server, target, config):
            file.check_writable()
            # The backup holds a token, so it stays out of the repo.
            repo = file.path.parents[1]
            name = f"{repo.name}-{hashlib.sha256(bytes(repo)).hexdigest()[:6]}-mcp.json"
            plan.edits.append(ConfigEdit(file, data, config.path.with_name(name)))
    except UnusableConfig as error:
        plan.notes.append(f"Cursor's MCP tools keep their bank: {error}")
    if not (target.installs and all(install.mcp_bank for install in target.installs)):
        plan.steps.insert(-1, mcp.cursor_step(plan.server))


def check_writable(plan: ConnectPlan) -> None:
    for edit in plan.edits:
        edit.file.check_writable()


def apply(connection: Connection, plan: ConnectPlan) -> list[Path]:
    """Returns the backups. The server comes first: if it refuses, no file has changed."""
    check_writable(plan)
    client = connection.client
    for alias, bank in plan.routes.aliases:
        client.banks.add_alias(bank, alias)
        invalidate(connection, bank)
    for bank in plan.unfit_banks:
        extraction.fit_strategies(client, bank)
        invalidate(connection, bank)
    backups = [edit.file.replace(edit.data, edit.backup_stem) for edit in plan.edits]
    scanner.clear_caches(connection)
    with suppress(errors.HindsightError):  # The agent is connected, and a running dashboard tries this again.
        maintenance.maintain_banks(connection, [Path(repo) for repo in plan.routes.banks if Path(repo).is_absolute()])
    return [backup for backup in backups if backup]
