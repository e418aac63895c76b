"""A plugin's effective settings, by its own order of precedence.

The environment of the editor is invisible to us, and ours is no stand-in for it. Only variables that an agent's own
settings file declares are applied.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from dashboard.repos.files import File, count_of, mapping_of, read_json, text_of
from dashboard.repos.machine import Machine
from dashboard.repos.plugins import catalog
from dashboard.repos.plugins.catalog import UNIFIED, Plugin
from dashboard.repos.plugins.installs import Install

_NOT_PER_BANK = {
    "bankId",
    "bankIdTemplate",
    "mapPathToBank",
    "dynamicBankId",
    "resolveWorktrees",
    "optInOnly",
    "optInPaths",
}
_SWITCHES = {
    *("autoRecall", "autoRetain", "dynamicBankId", "resolveWorktrees", "optInOnly", "disabled", "disableHooks"),
    *("retainSessions", "autoReflect", "autoSeed", "codebaseSurvey"),
}
_LISTS = {"retainTags", "recallTags", "optInPaths"}


@dataclass(frozen=True, eq=False)
class Setup:
    """One plugin as one agent runs it."""

    plugin: Plugin
    agent: str
    machine: Machine
    config: File
    install: Install | None = None
    values: Mapping[str, Any] = field(default_factory=dict, repr=False)
    sources: Mapping[str, str] = field(default_factory=dict, repr=False)

    @property
    def config_name(self) -> str:
        return self.machine.show(self.config.path)

    @property
    def config_problem(self) -> str:
        """Why the plugin ignores the user's whole file."""
        return _rejection(self.config)

    @property
    def uses_daemon(self) -> bool:
        if self.plugin is UNIFIED:
            return self.values.get("serverMode") == "daemon"
        return not self.text(self.plugin.url_key) and (
            not self.plugin.cloud_by_default or bool(self.values.get("useLocalDaemon"))
        )

    @property
    def names_server(self) -> bool:
        return bool(self.text(self.plugin.url_key)) or self.values.get("serverMode") in ("daemon", "cloud")

    @property
    def url(self) -> str:
        if self.uses_daemon:
            return f"http://127.0.0.1:{count_of(self.values.get('apiPort')) or 9077}"
        return self.text(self.plugin.url_key).rstrip("/") or catalog.CLOUD_URL

    @property
    def token(self) -> str:
        token = self.values.get(self.plugin.token_key)
        return token if isinstance(token, str) else ""

    @property
    def turn_window(self) -> int:
        return count_of(self.values.get("retainEveryNTurns")) or 1

    @property
    def recall_key(self) -> str:
        return "autoReflect" if self.plugin is UNIFIED else "autoRecall"

    @property
    def retain_key(self) -> str:
        return "retainSessions" if self.plugin is UNIFIED else "autoRetain"

    def text(self, key: str) -> str:
        return text_of(self.values.get(key))

    def source(self, key: str) -> str:
        """Where to change a setting: where it is set now, or else the user's file."""
        return self.sources.get(key, self.config_name)

    def over(self, layer: Mapping[str, Any], source: str) -> "Setup":
        given = {key: value for key, value in layer.items() if value is not None}
        return replace(self, values={**self.values, **given}, sources={**self.sources, **dict.fromkeys(given, source)})

    def for_bank(self, resolved: str) -> "Setup":
        """With the unified plugin's `banks.<id>` section applied. The id is the one before any renaming."""
        section = mapping_of(mapping_of(self.values.get("banks")).get(resolved)) if self.plugin is UNIFIED else {}
        if not section:
            return self
        layer = {key: value for key, value in section.items() if key not in _NOT_PER_BANK and key != "banks"}
        return self.over(layer, f"{self.config_name} (banks.{resolved})")


def load_setup(machine: Machine, plugin: Plugin, agent: str = "", install: Install | None = None) -> Setup:
    config = read_json(_config_path(machine, plugin))
    setup = Setup(plugin, agent or plugin.agent, machine, config, install, plugin.defaults)
    user = {} if _rejection(config) else config.data
    host = machine.show(install.path) if install else ""
    environment = _from_environment(plugin, install.environment if install else {})
    if plugin is UNIFIED:
        harness = mapping_of(mapping_of(user.get("harnesses")).get(agent))
        banks = mapping_of(user.get("banks")) | mapping_of(harness.get("banks"))
        setup = setup.over(environment, f"{host} (env)").over(user, setup.config_name)
        return setup.over(harness, f"{setup.config_name} (harnesses.{agent})").over({"banks": banks}, setup.config_name)
    if install and install.settings_file and not _rejection(shipped := read_json(install.settings_file)):
        # An upgrade overwrites the shipped file, so a change always belongs in the user's.
        setup = replace(setup, values=setup.over(shipped.data, "").values)
    if plugin is catalog.CLINE:
        user = {_camel_case(key): value for key, value in user.items()}
    setup = setup.over(user, setup.config_name).over(install.options if install else {}, host)
    return setup.over(environment, f"{host} (env)")


def _config_path(machine: Machine, plugin: Plugin) -> Path:
    variable = {UNIFIED: "HINDSIGHT_CONFIG", catalog.KITSONK: "HINDSIGHT_CONFIG_PATH"}.get(plugin, "")
    return machine.moved.get(variable, machine.home / ".hindsight" / plugin.config_name)


def _rejection(file: File) -> str:
    return file.problem or ("is invalid JSON to the plugin (it starts with a byte-order mark)" if file.marked else "")


def _from_environment(plugin: Plugin, environment: Mapping[str, Any]) -> dict[str, Any]:
    layer: dict[str, Any] = {}
    for name, value in environment.items():
        if not name.startswith("HINDSIGHT_") or not isinstance(value, str) or not value.strip():
            continue
        key = _camel_case(name.removeprefix("HINDSIGHT_").lower())
        key = {"apiUrl": plugin.url_key, "apiToken": plugin.token_key}.get(key, key)
        if key in _SWITCHES:
            layer[key] = value.strip().lower() in ("1", "true", "yes", "on")
        else:
            layer[key] = [item.strip() for item in value.split(",")] if key in _LISTS else value
    return layer


def _camel_case(key: str) -> str:
    return re.sub(r"_([a-z])", lambda match: match[1].upper(), key)
