"""The plugins' configs that still name a port which the embedded server has left."""

from dataclasses import dataclass
from itertools import groupby

from dashboard import terminal
from dashboard.plugins.catalog import UNIFIED
from dashboard.plugins.installs import machine_installs
from dashboard.plugins.machine import Machine
from dashboard.plugins.servers import configured_servers
from dashboard.plugins.settings import SectionPath
from dashboard.server import connection


@dataclass(frozen=True)
class OutdatedConfig:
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


def find() -> list[OutdatedConfig]:
    """Read from the files each time, so that a corrected one is dropped at once."""
    embedded = connection.embedded_address()
    if not (embedded and embedded.port):
        return []
    machine, found = Machine.at(), []
    for (plugin, file), servers in groupby(configured_servers(machine), lambda each: (each.plugin, each.source.file)):
        old = {each.source.section: port for each in servers if (port := embedded.outdated_port(each.url, each.token))}
        if old:
            agents = _unified_agents(machine, [*old]) if plugin is UNIFIED else [plugin.agent]
            commands = [f"{terminal.invocation()} connect {agent}" for agent in dict.fromkeys(agents)]
            sections = [".".join(where) for where in old if where]
            found.append(OutdatedConfig(file, sorted({*old.values()}), sections, embedded.url, commands))
    return found


def _unified_agents(machine: Machine, places: list[SectionPath]) -> list[str]:
    """Each agent with a section of its own, or else any one agent: they share the rest of the file."""
    own = [where[1] for where in places if where[:1] == ("harnesses",) and where[1].replace("-", "").isalnum()]
    return own or [install.agent for install in machine_installs(machine) if install.plugin is UNIFIED][:1] or ["AGENT"]
