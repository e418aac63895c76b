"""A plugin's effective settings, by its own order of precedence.

The environment of the editor is invisible to us, and ours is no stand-in for it. Only variables that an agent's own
settings file declares are applied.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from dashboard.plugins import catalog
from dashboard.plugins.catalog import UNIFIED, Plugin
from dashboard.plugins.files import File, count_of, mapping_of, read_json, strings_of, text_of
from dashboard.plugins.installs import Install
from dashboard.plugins.machine import Machine
from dashboard.plugins.versions import Version, unified_version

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
    *("retainSessions", "autoReflect", "autoSeed", "codebaseSurvey", "manageBankConfig", "autoUpdate"),
}
#: Releases of the unified plugin before this one ignore the settings below, and delete documents.
_LATER_RELEASES = (0, 5)
_LATER_SETTINGS = {"paths", "autoInject", "recallOptions", "pages", "retainExtractionMode", "manageBankConfig"}
_WAYS_TO_INJECT = ("reflect", "pages", "recall", "none")
_LISTS = {"retainTags", "recallTags", "optInPaths"}

#: Where in the unified plugin's config, such as ("harnesses", "codex"). Empty for the top level.
SectionPath = tuple[str, ...]


class SettingSource(NamedTuple):
    """The file that gives a setting its value, as it is shown, and where in that file."""

    file: str
    section: SectionPath = ()
    is_variable: bool = False

    @property
    def suffix(self) -> str:
        return " (env)" if self.is_variable else f" ({'.'.join(self.section)})" if self.section else ""

    def __str__(self) -> str:
        return self.file + self.suffix


@dataclass(frozen=True, eq=False)
class Setup:
    """One plugin as one agent runs it."""

    plugin: Plugin
    agent: str
    machine: Machine
    config: File
    install: Install | None = None
    values: Mapping[str, Any] = field(default_factory=dict, repr=False)
    sources: Mapping[str, SettingSource] = field(default_factory=dict, repr=False)
    version: Version | None = None
    """Of the unified plugin, if its files say."""

    @property
    def is_early(self) -> bool:
        return self.version is not None and self.version < _LATER_RELEASES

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
        if self.plugin is not UNIFIED:
            return "autoRecall"
        return "autoInject" if self.text("autoInject") in _WAYS_TO_INJECT else "autoReflect"

    @property
    def injects(self) -> str:
        """How memory gets into a session: by reflect, pages or recall, or "none"."""
        if self.recall_key == "autoInject":
            return self.text("autoInject")
        return "none" if not self.values.get(self.recall_key) else "reflect" if self.plugin is UNIFIED else "recall"

    @property
    def recall_types(self) -> tuple[str, ...]:
        """Empty for all types."""
        if self.plugin is not UNIFIED:
            return strings_of(self.values.get("recallTypes"))
        return strings_of(mapping_of(self.values.get("recallOptions")).get("types", ["observation"]))

    @property
    def retain_key(self) -> str:
        return "retainSessions" if self.plugin is UNIFIED else "autoRetain"

    def text(self, key: str) -> str:
        return text_of(self.values.get(key))

    def source(self, key: str) -> SettingSource:
        """Where to change a setting: where it is set now, or else the user's file."""
        return self.sources.get(key) or SettingSource(self.config_name)

    def over(self, layer: Mapping[str, Any], source: SettingSource) -> "Setup":
        """With another layer of settings on top."""
        given = {key: value for key, value in layer.items() if value is not None}
        if self.is_early:
            given = {key: value for key, value in given.items() if key not in _LATER_SETTINGS}
        return replace(self, values={**self.values, **given}, sources={**self.sources, **dict.fromkeys(given, source)})

    def for_bank(self, resolved: str) -> "Setup":
        """With the unified plugin's `banks.<id>` section applied. The id is the one before any renaming."""
        section = mapping_of(mapping_of(self.values.get("banks")).get(resolved)) if self.plugin is UNIFIED else {}
        return self._with_section(section, ("banks", resolved))

    def for_folders(self, folders: Iterable[Path]) -> "Setup":
        """With the `paths` section that covers the first of these folders most closely. It comes before `banks`."""
        sections = self.path_sections
        for folder in folders:
            if covering := [path for path in sections if folder.is_relative_to(path)]:
                name = sections[max(covering, key=lambda path: len(path.parts))]
                section = mapping_of(self.values["paths"][name])
                return self._with_section(section | {"bank": None}, ("paths", text_of(name)))
        return self

    @property
    def path_sections(self) -> dict[Path, str]:
        names = mapping_of(self.values.get("paths")) if self.plugin is UNIFIED else {}
        return {self.machine.locate(text_of(name, 4096)): name for name in names if name}

    def _with_section(self, section: Mapping[str, Any], where: SectionPath) -> "Setup":
        layer = {key: value for key, value in section.items() if key not in {*_NOT_PER_BANK, "banks", "paths"}}
        return self.over(layer, SettingSource(self.config_name, where)) if layer else self


def load_setup(
    machine: Machine, plugin: Plugin, agent: str = "", install: Install | None = None, config: File | None = None
) -> Setup:
    """With `config`, the settings as they would be if the user's file were that."""
    config = config or read_config(machine, plugin, install)
    version = unified_version(machine) if plugin is UNIFIED else None
    setup = Setup(plugin, agent or plugin.agent, machine, config, install, plugin.defaults, version=version)
    user = {} if _rejection(config) else config.data
    host = SettingSource(machine.show(install.path) if install else "")
    in_config, in_variables = SettingSource(setup.config_name), host._replace(is_variable=True)
    environment = _from_environment(plugin, install.environment if install else {})
    if plugin is UNIFIED:
        harness = mapping_of(mapping_of(user.get("harnesses")).get(agent))
        merged = {key: mapping_of(user.get(key)) | mapping_of(harness.get(key)) for key in ("banks", "paths")}
        setup = setup.over(environment, in_variables).over(user, in_config)
        return setup.over(harness, in_config._replace(section=("harnesses", agent))).over(merged, in_config)
    if install and install.settings_file and not _rejection(shipped := read_json(install.settings_file)):
        # An upgrade overwrites the shipped file, so a change always belongs in the user's.
        setup = replace(setup, values=setup.over(shipped.data, in_config).values)
    if plugin is catalog.CLINE:
        user = {_camel_case(key): value for key, value in user.items()}
    setup = setup.over(user, in_config).over(install.options if install else {}, host)
    return setup.over(environment, in_variables)


def sections(config: Mapping[str, Any], outer: SectionPath = ()) -> Iterator[tuple[SectionPath, dict[str, Any]]]:
    """The parts of the unified plugin's config that can override its top level, each before those inside it."""
    for kind in ("harnesses", "paths", "banks"):
        for name, section in mapping_of(config.get(kind)).items():
            if isinstance(section, dict):
                yield (where := (*outer, kind, name)), section
                if kind == "harnesses":
                    yield from sections(section, where)


def read_config(machine: Machine, plugin: Plugin, install: Install | None = None) -> File:
    variable = {UNIFIED: "HINDSIGHT_CONFIG", catalog.KITSONK: "HINDSIGHT_CONFIG_PATH"}.get(plugin, "")
    named = machine.named_by(install.environment.get(variable), machine.home) if install and variable else None
    return read_json(named or machine.moved.get(variable, machine.home / ".hindsight" / plugin.config_name))


def _rejection(file: File) -> str:
    why = "it starts with a byte-order mark" if file.has_bom else "it is not in UTF-8" if file.is_wide else ""
    return file.problem or (why and f"is invalid JSON to the plugin ({why})")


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
