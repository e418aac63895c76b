"""The aliases and path map entries that route an agent to the bank with its repo's pages."""

import os
import shlex
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from dashboard import terminal
from dashboard.git.checkouts import Checkout, checkout_of
from dashboard.git.urls import name_in
from dashboard.hindsight import Client
from dashboard.hindsight.addresses import bank_id_problem
from dashboard.mirror import bank_list
from dashboard.plugins.catalog import UNIFIED
from dashboard.plugins.files import File
from dashboard.plugins.settings import Setup, load_setup
from dashboard.repos import explorations
from dashboard.repos.connect.server import TargetServer
from dashboard.repos.connect.targets import TargetAgent
from dashboard.repos.diagnosis.findings import join_banks
from dashboard.repos.plugin_rules import bank_ids
from dashboard.repos.records.sessions import read_sessions
from dashboard.server import extraction
from dashboard.server.connection import Connection


class Alias(NamedTuple):
    alias: str
    bank: str


@dataclass
class BankRoutes:
    """How an agent gets to each repo's bank."""

    banks: dict[str, str] = field(default_factory=dict)
    """By the repo's folder or URL."""
    aliases: list[Alias] = field(default_factory=list)
    path_map: dict[str, str] = field(default_factory=dict)
    """New entries for the unified plugin's `mapPathToBank`."""
    notes: list[str] = field(default_factory=list)


def fact_counts(connection: Connection) -> dict[str, int]:
    """Every bank as of this call. A plan lists them once."""
    bank_list.refresh(connection)
    return dict(bank_list.banks(connection).values_list("bank", "fact_count"))


def explored_banks(connection: Connection, existing: Container[str]) -> dict[str, list[str]]:
    """For each repo's folder or URL, the banks that it was explored into and that still exist, newest first."""
    found: dict[str, list[str]] = {}
    for each in explorations.with_pages(connection):
        if bank := each.bank if each.bank in existing else connection.client.banks.resolve(each.bank):
            found.setdefault(each.repo, []).append(bank)
    return found


def find_routes(
    connection: Connection, server: TargetServer, target: TargetAgent, config: File, facts: Mapping[str, int]
) -> BankRoutes:
    routes, client, explored = BankRoutes(), connection.client, explored_banks(connection, facts)
    checkouts = [checkout_of(folder, target.machine) for folder in target.folders]
    earlier = _earlier_banks(facts, server, target, config, checkouts)
    for repo, banks in (_unexplored(facts, target, checkouts, earlier, explored) | explored).items():
        for checkout in _checkouts_of(repo, target, checkouts):
            setup = target.setup(config, checkout.folder)
            if uses_server(setup, checkout, server):
                _route(routes, client, setup, checkout, repo, banks)
    if left := sorted({*earlier.values()} - {*routes.banks.values()}):
        routes.notes.append(
            f"{target.label} no longer reads `{'`, `'.join(left)}`, where its earlier conversations stay. To bring "
            "them along, back that bank up in its settings, and restore the backup into the repo's bank."
        )
    return routes


def _earlier_banks(
    facts: Mapping[str, int], server: TargetServer, target: TargetAgent, config: File, checkouts: list[Checkout]
) -> dict[Checkout, str]:
    """The banks with memories whose ids a per-agent plugin is about to give up."""
    if target.plugin is UNIFIED:
        return {}
    found = {}
    for checkout in checkouts:
        before, after = (target.setup(each, checkout.folder) for each in (None, config))
        bank = bank_ids.bank_for(before, checkout)
        if facts.get(bank) and server.is_at(before.url, before.token) and bank != bank_ids.bank_for(after, checkout):
            found[checkout] = bank
    return found


def _unexplored(
    existing: Container[str],
    target: TargetAgent,
    checkouts: list[Checkout],
    earlier: dict[Checkout, str],
    explored: dict[str, list[str]],
) -> dict[str, list[str]]:
    """For a per-agent plugin's repos without pages: the unified plugin's bank, or else its own earlier one."""
    if target.plugin is UNIFIED:
        return {}
    unified = load_setup(target.machine, UNIFIED)
    installed = {install.folder for install in target.installs}
    found: dict[str, list[str]] = {}
    for checkout in (each for each in checkouts if not installed.isdisjoint({None, each.folder})):
        own = earlier.get(checkout, "") if bank_ids.id_by_name(target.setup(None, checkout.folder), checkout) else ""
        banks = [bank for bank in (bank_ids.bank_for(unified, checkout), own) if bank in existing]
        if banks and str(checkout.root) not in explored:
            found.setdefault(str(checkout.root), banks[:1])
    return found


def uses_server(setup: Setup, checkout: Checkout, server: TargetServer) -> bool:
    """Whether the agent's sessions in this repo go to that server."""
    local = bank_ids.setup_in(setup, checkout, "")
    return bank_ids.is_opted_in(setup, checkout) and not local.values.get("disabled") and server.is_at(local.url)


def unfit_banks(
    client: Client, target: TargetAgent, config: File, routes: BankRoutes, existing: Container[str]
) -> list[str]:
    """The agent's banks whose retain strategies do not suit the server."""
    used = {*routes.banks.values(), *(session.bank for session in read_sessions(target.machine).values())}
    for folder in target.folders:
        used.add(bank_ids.bank_for(target.setup(config, folder), checkout_of(folder, target.machine)))
    return [bank for bank in sorted(used) if bank in existing and extraction.fitted_strategies(client, bank)]


def _checkouts_of(repo: str, target: TargetAgent, checkouts: list[Checkout]) -> Iterator[Checkout]:
    """The repo itself, and its worktrees and subfolders that have an install of their own."""
    if not os.path.isabs(repo):
        yield Checkout(Path(name_in(repo)))
        return
    if not os.path.isdir(repo):
        return
    yield (main := checkout_of(Path(repo), target.machine))
    installed = {install.folder for install in target.installs} - {main.folder}
    yield from (each for each in checkouts if each.folder in installed and each.root == main.root)


def _route(routes: BankRoutes, client: Client, setup: Setup, checkout: Checkout, repo: str, banks: list[str]) -> None:
    own = bank_ids.bank_for(setup, checkout)
    reached = own if own in banks else dict(routes.aliases).get(own) or client.banks.resolve(own)
    bank = reached if reached in banks else banks[0]
    name = setup.machine.show(checkout.folder)
    is_mappable = setup.plugin is UNIFIED and checkout.folder.is_absolute()
    if reached == bank:
        pass
    elif is_mappable and checkout.folder not in bank_ids.mapped_folders(setup):
        routes.path_map[str(checkout.folder)] = bank
        if reached:
            routes.notes.append(f"`{name}` moves to `{bank}`, which holds its pages. `{reached}` keeps what it has.")
    elif not reached and client.abilities().aliases and not bank_id_problem(own) and not bank_ids.static_bank(setup):
        routes.aliases.append(Alias(own, bank))
    else:
        again = f"{terminal.invocation()} explore {shlex.quote(repo)} --bank {shlex.quote(reached or own)}"
        fix = f"To give the agent's bank the pages, run `{again}`."
        # A bank with pages may be that of another repo with this name, so deleting it is never advised.
        is_own_bank = reached == own and setup.plugin is not UNIFIED
        if is_own_bank and client.abilities().aliases and not client.knowledge.tree(own):
            fix = join_banks(own, bank, setup)
        routes.notes.append(f"In `{name}` the agent reads `{reached or own}`, but the repo's bank is `{bank}`. {fix}")
        return
    routes.banks.setdefault(repo, bank)
