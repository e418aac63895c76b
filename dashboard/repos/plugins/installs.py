"""Which plugins are wired into which agents, for the whole machine or for one repo."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from dashboard.repos.files import File, children, mapping_of, read_json, read_text, text_of
from dashboard.repos.machine import Machine
from dashboard.repos.plugins import catalog
from dashboard.repos.plugins.catalog import UNIFIED, Plugin

_UNIFIED_HOSTS = {
    "claude-code": [".claude/settings.json"],
    "codex": [".codex/hooks.json"],
    "cursor-cli": [".cursor/hooks.json"],
    "copilot-cli": [".copilot/hooks/hindsight-coding-agents.json"],
    "opencode": [".config/opencode/opencode.json", ".config/opencode/opencode.jsonc"],
    "antigravity-cli": [".gemini/config/hooks.json"],
    "devin-cli": [".config/devin/config.json"],
    "grok-build": [".grok/config.toml"],
    "kilo": [".config/kilo/kilo.json", ".config/kilo/kilo.jsonc"],
    "prime-agent": [".prime/agent/settings.json"],
    "dsh": [".dsh/cordis.patch.yml"],
    "cline-cli": [".cline/data/settings/cline_mcp_settings.json"],
}
#: The files that register each older plugin: under the home folder, and in a repo.
_HOSTS: dict[str, tuple[list[str], list[str]]] = {
    catalog.CLAUDE_CODE.id: ([".claude/settings.json"], []),
    catalog.CODEX.id: ([".codex/hooks.json"], []),
    catalog.CURSOR_CLI.id: ([".cursor/hooks.json"], []),
    catalog.CURSOR.id: ([], [".cursor/hooks.json"]),
    catalog.OPENCODE.id: (_UNIFIED_HOSTS["opencode"], ["opencode.json", "opencode.jsonc"]),
}
_SCRIPT = re.compile(r'"(/[^"]+\.(?:js|py))"')
_CLINE_HOOKS = ("TaskStart", "UserPromptSubmit", "TaskComplete", "TaskCancel")


@dataclass(frozen=True)
class Install:
    plugin: Plugin
    agent: str
    path: Path
    """The agent's file that names the plugin."""
    folder: Path | None = None
    """The repo, when it is installed in just that one."""
    settings_file: Path | None = None
    problem: str = ""
    """Why its hooks cannot run, worded to follow `path`."""
    doubt: str = ""
    """What would explain hooks that have never fired."""
    switched_off: str = ""
    mcp_bank: str = ""
    """The bank that Cursor's MCP entry is fixed to."""
    options: Mapping[str, Any] = field(default_factory=dict, repr=False, hash=False)
    environment: Mapping[str, Any] = field(default_factory=dict, repr=False, hash=False)


def machine_installs(machine: Machine) -> list[Install]:
    home = machine.home
    found = [
        *(
            _registered(machine, UNIFIED, home / name, "coding-agents", agent=agent)
            for agent, names in _UNIFIED_HOSTS.items()
            for name in names
        ),
        _claude_code(machine),
        _registered(machine, catalog.CODEX, home / ".codex/hooks.json", ".hindsight/codex/scripts"),
        _registered(machine, catalog.CURSOR_CLI, home / ".cursor/hooks.json", "hooks/cursor-cli"),
        _registered(machine, catalog.COPILOT_CLI, home / ".copilot/hooks/hindsight-copilot-cli.json", "hindsight"),
        _cline(home / "Documents/Cline/Rules/Hooks"),
        _opencode(machine, home / ".config/opencode"),
        _kitsonk(home),
    ]
    return [_with_codex_switch(machine, install) for install in found if install]


def folder_installs(machine: Machine, folder: Path) -> list[Install]:
    found = [
        _cursor(machine, folder),
        _registered(machine, catalog.COPILOT_CLI, folder / ".github/hooks/hindsight-copilot-cli.json", "hindsight"),
        _cline(folder / ".clinerules/hooks"),
        _opencode(machine, folder),
        _kitsonk(folder),
    ]
    return [replace(install, folder=folder) for install in found if install]


def host_files(machine: Machine, plugin: Plugin, agent: str, folder: Path | None) -> list[Path]:
    """The agent's own files, which stay when the plugin is taken out of them."""
    at_home, in_repo = (_UNIFIED_HOSTS.get(agent, []), []) if plugin is UNIFIED else _HOSTS.get(plugin.id, ([], []))
    return [*(machine.home / name for name in at_home), *(folder / name for name in in_repo if folder)]


def _registered(machine: Machine, plugin: Plugin, path: Path, marker: str, agent: str = "") -> Install | None:
    agent = agent or plugin.agent
    is_json = path.suffix in (".json", ".jsonc")
    file = read_json(path, comments=agent in ("opencode", "kilo", "devin-cli")) if is_json else read_text(path)
    # Permissions and the like may name a plugin long after its hooks are gone.
    wiring = file.data.get("hooks", {}) if agent == "claude-code" else file.data
    entries = [text for text in (_strings(wiring) if file.data else [file.text]) if marker in text.replace("\\", "/")]
    if not entries:
        return None
    scripts = [machine.locate(script) for entry in entries for script in _SCRIPT.findall(entry)] if file.data else []
    missing = next((script for script in scripts if not os.path.exists(script)), None)
    return Install(
        plugin,
        agent,
        path,
        settings_file=scripts[0].parent.parent / "settings.json" if scripts and plugin is not UNIFIED else None,
        problem=file.problem or (f"runs {machine.show(missing)}, which is gone" if missing else ""),
        **_claude_switches(file) if agent == "claude-code" else {},
    )


def _strings(value: object) -> Iterator[str]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, dict | list):
            pending.extend(item.values() if isinstance(item, dict) else item)


def _claude_switches(settings: File) -> dict[str, Any]:
    return {
        "environment": mapping_of(settings.data.get("env")),
        "switched_off": "disableAllHooks" if settings.data.get("disableAllHooks") is True else "",
    }


def _claude_code(machine: Machine) -> Install | None:
    path = machine.home / ".claude/settings.json"
    if install := _registered(machine, catalog.CLAUDE_CODE, path, "hindsight-memory"):
        return install
    settings = read_json(path)
    enabled = mapping_of(settings.data.get("enabledPlugins"))
    if not any(name.startswith("hindsight-memory") and on for name, on in enabled.items()):
        return None
    versions = children(machine.home / ".claude/plugins/cache/hindsight/hindsight-memory")
    newest = max(versions, key=lambda folder: [int(n) for n in re.findall(r"\d+", folder.name)], default=None)
    shipped = newest / "settings.json" if newest else None
    return Install(catalog.CLAUDE_CODE, "claude-code", path, settings_file=shipped, **_claude_switches(settings))


def _with_codex_switch(machine: Machine, install: Install) -> Install:
    if install.agent != "codex":
        return install
    try:
        features = mapping_of(tomllib.loads(read_text(machine.home / ".codex/config.toml").text).get("features"))
    except (ValueError, RecursionError):
        features = {}
    if features.get("hooks") or features.get("codex_hooks"):
        return install
    key = "hooks" if install.plugin is UNIFIED else "codex_hooks"
    return replace(install, doubt=f"Set `{key} = true` under `[features]` in `~/.codex/config.toml`.")


def _cursor(machine: Machine, folder: Path) -> Install | None:
    code, hooks = folder / ".cursor-plugin/hindsight-memory", folder / ".cursor/hooks.json"
    install = _registered(machine, catalog.CURSOR, hooks, ".cursor-plugin/hindsight-memory")
    if not os.path.isdir(code):
        return install and replace(install, problem="runs scripts in .cursor-plugin/hindsight-memory, which is gone")
    if install is None:
        problem = read_json(hooks).problem or "registers no Hindsight hook (version 0.2.0 only copied its files)"
        install = Install(catalog.CURSOR, "cursor", hooks, problem=problem)
    servers = mapping_of(read_json(folder / ".cursor/mcp.json").data.get("mcpServers"))
    mcp_path = text_of(mapping_of(servers.get("hindsight")).get("url")).partition("?")[0].partition("/mcp/")[2]
    return replace(install, settings_file=code / "settings.json", mcp_bank=text_of(unquote(mcp_path.strip("/"))))


def _cline(hooks: Path) -> Install | None:
    scripts = [hooks / name for name in _CLINE_HOOKS if os.path.isfile(hooks / name)]
    settings = hooks / "settings.json"
    if not scripts or not any("hindsight" in read_text(path).text.lower() for path in (settings, *scripts)):
        return None
    runnable = all(os.access(script, os.X_OK) for script in scripts)
    return Install(
        catalog.CLINE,
        "cline",
        hooks,
        settings_file=settings,
        problem="" if hooks / "TaskComplete" in scripts else "has no TaskComplete hook, which is the one that retains",
        doubt="Switch hooks on in Cline's settings." if runnable else "Make the hooks executable with `chmod +x`.",
    )


def _opencode(machine: Machine, folder: Path) -> Install | None:
    package = "@vectorize-io/opencode-hindsight"
    for path in (folder / "opencode.json", folder / "opencode.jsonc"):
        if install := _registered(machine, catalog.OPENCODE, path, package):
            entries = read_json(path, comments=True).data.get("plugin")
            for entry in entries if isinstance(entries, list) else []:
                if isinstance(entry, list) and len(entry) == 2 and package in text_of(entry[0]):
                    return replace(install, options=mapping_of(entry[1]))
            return install
    return None


def _kitsonk(base: Path) -> Install | None:
    plugins = base / ".cline/plugins"
    if not os.path.isdir(plugins):
        return None
    for folder, inside, names in islice(os.walk(plugins), 300):
        inside[:] = [name for name in inside if name != "node_modules"]
        manifest = Path(folder, "package.json")
        if manifest.name in names and "@kitsonk/hindsight-cline" in read_text(manifest).text:
            return Install(catalog.KITSONK, "cline", manifest)
    return None
