"""Which plugin connects an agent, and where it is installed."""

import os
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from dashboard.plugins import versions
from dashboard.plugins.catalog import CLINE, CURSOR, OPENCODE, UNIFIED, Plugin, agent_label
from dashboard.plugins.files import File
from dashboard.plugins.installs import Install, folder_installs, machine_installs
from dashboard.plugins.machine import Machine
from dashboard.plugins.settings import Setup, load_setup
from dashboard.repos.scan.discovery import find_folders, find_workspaces


@dataclass(frozen=True)
class TargetAgent:
    machine: Machine
    agent: str
    plugin: Plugin
    folders: list[Path]
    """The repos, worktrees and packages that are known on this machine."""
    installs: list[Install]
    """Of the plugins that read this plugin's config, in this agent."""
    rivals: list[Install]
    """Of any other plugin in this agent."""
    version: versions.Version | None

    @property
    def label(self) -> str:
        return agent_label(self.agent)

    @property
    def config_path(self) -> Path:
        return self.setup(None).config.path

    def setup(self, config: File | None, folder: Path | None = None) -> Setup:
        """The settings that the agent would have in a folder, were this its config rather than the file."""
        nearest = (each for place in (folder, None) for each in self.installs if each.folder == place)
        install = next(nearest, None)
        return load_setup(self.machine, install.plugin if install else self.plugin, self.agent, install, config)


def target_for(agent: str, known_folders: list[Path]) -> TargetAgent:
    machine = Machine.at()
    known = [*filter(os.path.isdir, dict.fromkeys(known_folders))]
    inside = chain.from_iterable(map(find_workspaces, known)) if agent in (CURSOR.agent, CLINE.agent) else ()
    folders = [*dict.fromkeys([*known, *inside, *find_folders(machine.home)])]
    found = [*machine_installs(machine), *(each for folder in folders for each in folder_installs(machine, folder))]
    found = [install for install in found if install.agent == agent]
    version = versions.unified_version(machine)
    plugin = {"cursor": CURSOR, "cline": CLINE}.get(agent, UNIFIED)
    if agent == OPENCODE.agent:
        # Both plugins serve it. The unified one is taken where OpenCode has it, or where only that one is at hand.
        plugins = {install.plugin for install in found}
        has_own = OPENCODE in plugins or load_setup(machine, OPENCODE).config.exists
        is_at_hand = version is not None and versions.has_model_free_settings(version)
        plugin = UNIFIED if UNIFIED in plugins or (is_at_hand and not has_own) else OPENCODE
    installs = [install for install in found if install.plugin.config_name == plugin.config_name]
    rivals = [install for install in found if install.plugin.config_name != plugin.config_name]
    return TargetAgent(machine, agent, plugin, folders, installs, rivals, version)
