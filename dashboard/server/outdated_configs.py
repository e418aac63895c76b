"""The plugins' configs that still name a port which the embedded server has left."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dashboard import terminal
from dashboard.repos.machine import Machine
from dashboard.repos.plugins.catalog import UNIFIED
from dashboard.repos.plugins.installs import machine_installs
from dashboard.server import connection, discovery

SECTIONS = ("harnesses", "paths", "banks")


@dataclass(frozen=True)
class Renewal:
    file: str
    old_ports: list[int]
    #: Where in the file, if not at the top: such as "paths.~/work".
    sections: list[str]
    url: str
    commands: list[str]

    @property
    def problem(self) -> str:
        ports = " and ".join(map(str, self.old_ports))
        where = f" (under {', '.join(self.sections)})" if self.sections else ""
        return f"The embedded server has moved to {self.url}, but {self.file} still names port {ports}{where}."

    def __str__(self) -> str:
        return f"{self.problem} Renew it with: {' && '.join(self.commands)}"


def due() -> list[Renewal]:
    """Read from the files each time, so that a renewal shows at once."""
    if not (port := connection.embedded().port):
        return []
    machine, renewals = Machine.at(), []
    for name, path in _configs(machine):
        named = _addresses(discovery.read_config(path))
        if stale := {where: old for where, url, token in named if (old := _old_port(url, token)) not in (0, port)}:
            agents = _unified_agents(machine, list(stale)) if name == "coding-agent" else [name]
            commands = [f"{terminal.invocation()} connect {agent}" for agent in agents]
            sections = [".".join(where) for where in stale if where]
            url = f"http://127.0.0.1:{port}"
            renewals.append(Renewal(machine.show(path), sorted(set(stale.values())), sections, url, commands))
    return renewals


def _configs(machine: Machine) -> Iterator[tuple[str, Path]]:
    for name in discovery.PLUGIN_FILES:
        usual = machine.home / ".hindsight" / f"{name}.json"
        moved = machine.moved.get("HINDSIGHT_CONFIG") if name == "coding-agent" else None
        yield name, Path(os.path.abspath(moved or usual))


def _addresses(config: dict[str, Any]) -> Iterator[tuple[tuple[str, ...], str, str]]:
    """Each place that names a server, with the token that applies there."""
    url, token = discovery.address_in(config)
    yield (), url, token
    for section in SECTIONS:
        entries = config.get(section)
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            own_url, own_token = discovery.address_in(entry) if isinstance(entry, dict) else ("", "")
            if own_url or own_token:
                yield (section, name), own_url or url, own_token or token


def _old_port(url: str, token: str) -> int:
    """The port of an address that meant the embedded server, or 0. Another token means another server."""
    if (address := connection.local_address(url)) is None:
        return 0
    server = connection.embedded()
    return address[1] if server.has_token(token) or (not token and address[1] in server.former_ports) else 0


def _unified_agents(machine: Machine, places: list[tuple[str, ...]]) -> list[str]:
    """Each agent with a section of its own, or else any one agent: they share the rest of the file."""
    own = [where[1] for where in places if where[:1] == ("harnesses",) and where[1].replace("-", "").isalnum()]
    return own or [install.agent for install in machine_installs(machine) if install.plugin is UNIFIED][:1] or ["AGENT"]
