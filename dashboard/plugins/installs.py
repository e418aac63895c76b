"""Which plugins are wired into which agents, for the whole machine or for one repo."""

import os
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from dashboard.plugins import catalog
from dashboard.plugins.catalog import UNIFIED, Plugin
from dashboard.plugins.files import File, children, mapping_of, read_json, read_text, text_of
from dashboard.plugins.machine import Machine

_UNIFIED_HOSTS = {
    "claude-code": [".claude/settings.json"],
    "codex": [".codex/hooks.json"],
    "cursor-cli": [".cursor/hooks.json"],
    "copilot-cli": [".copilot/hooks/hindsight-coding-agents.json"],
    "opencode": [".config/opencode/opencode.json", ".config/opencode/opencode.jsonc"],
    "antigravity-cli": [".gemini/config/hooks.json"],
    "devin-cli": [".config/devin/config.json"],
    "grok-build": [".grok/hooks/hindsight.json", ".grok/config.toml"],
    "kilo": [".config/kilo/kilo.json", ".config/kilo/kilo.jsonc"],
    "prime-agent": [".prime/agent/settings.json"],
    "dsh": [".dsh/cordis.patch.yml"],
    "cline-cli": [".cline/data/settings/cline_mcp_settings.json"],
    "qwen-code": [".qwen/settings.json"],
    "kimi-code": [".kimi-code/config.toml"],
    "factory-droid": [".factory/hooks.json"],
    "zcode": [".zcode/cli/config.json"],
    "traecode": [".trae/hooks.json", ".trae-cn/hooks.json"],
    "pi": [".pi/agent/settings.json"],
    "workbuddy": [".workbuddy/settings.json"],
    "codebuddy": [".codebuddy/settings.json"],
}
#: These files do not show that the agent is there: one is OpenCode's too, and the other outlives an uninstall.
_WEAK_HOSTS = {"opencode2": _UNIFIED_HOSTS["opencode"], "dcode": [".hindsight/.agents/plugins/marketplace.json"]}
#: The files that register each older plugin: under the home folder, and in a repo.
_HOSTS: dict[str, tuple[list[str], list[str]]] = {
    catalog.CLAUDE_CODE.id: ([".claude/settings.json"], []),
    catalog.CODEX.id: ([".codex/hooks.json"], []),
    catalog.CURSOR_CLI.id: ([".cursor/hooks.json"], []),
    catalog.CURSOR.id: ([], [".cursor/hooks.json"]),
    catalog.OPENCODE.id: (_UNIFIED_HOSTS["opencode"], ["opencode.json", "opencode.jsonc"]),
}
_WITH_COMMENTS = ("opencode", "opencode2", "kilo", "devin-cli", "qwen-code")
_SCRIPT = re.compile(r'"(/[^"]+\.(?:js|py))"')
_CLINE_HOOKS = ("TaskStart", "UserPromptSubmit", "TaskComplete", "TaskCancel")
#: Where the installer puts Cline's hooks, and where Cline's releases look for them.
_CLINE_IN_DOCUMENTS = ("Cline/Rules/Hooks", "Cline/Hooks")
_CLINE_IN_REPO = (".clinerules/hooks", ".cline/hooks")
_ASSIGNMENT = re.compile(r"""(?:^|\s)(HINDSIGHT_[A-Z_]+|TMPDIR)=(?:"([^"]*)"|'([^']*)'|([^\s;]+))""")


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
    hint: str = ""
    """What would explain hooks that have never fired."""
    switched_off: str = ""
    mcp_bank: str = ""
    """The bank that Cursor's MCP entry is fixed to."""
    options: Mapping[str, Any] = field(default_factory=dict, repr=False, hash=False)
    environment: Mapping[str, Any] = field(default_factory=dict, repr=False, hash=False)


def machine_installs(machine: Machine) -> list[Install]:
    home = machine.home
    found = [
        *(_unified(machine, agent, names) for agent, names in _UNIFIED_HOSTS.items()),
        _claude_code(machine),
        _registered(machine, catalog.CODEX, home / ".codex/hooks.json", ".hindsight/codex/scripts"),
        _registered(machine, catalog.CURSOR_CLI, home / ".cursor/hooks.json", "hooks/cursor-cli"),
        _registered(machine, catalog.COPILOT_CLI, home / ".copilot/hooks/hindsight-copilot-cli.json", "hindsight"),
        _any_cline([*(f / name for f in _documents(machine) for name in _CLINE_IN_DOCUMENTS), home / ".cline/hooks"]),
        _opencode(machine, home / ".config/opencode"),
        _kitsonk(home),
    ]
    return [_with_codex_switch(machine, install) for install in found if install]


def installs_in_use(machine: Machine, agents: Collection[str]) -> list[Install]:
    """Those that count only once their agent is among `agents`, which have left records."""
    found = (_unified(machine, agent, names) for agent, names in _WEAK_HOSTS.items() if agent in agents)
    return [*filter(None, found)]


def folder_installs(machine: Machine, folder: Path) -> list[Install]:
    found = [
        _cursor(machine, folder),
        _registered(machine, catalog.COPILOT_CLI, folder / ".github/hooks/hindsight-copilot-cli.json", "hindsight"),
        _any_cline([folder / name for name in _CLINE_IN_REPO]),
        _opencode(machine, folder),
        _kitsonk(folder),
    ]
    return [replace(install, folder=folder) for install in found if install]


def installs_for(machine: Machine, folder: Path | None) -> list[Install]:
    """Those that apply in a folder, its own first."""
    return [*(folder_installs(machine, folder) if folder else []), *machine_installs(machine)]


def host_files(machine: Machine, plugin: Plugin, agent: str, folder: Path | None) -> list[Path]:
    """The agent's own files, which stay when the plugin is taken out of them."""
    at_home, in_repo = (_UNIFIED_HOSTS.get(agent, []), []) if plugin is UNIFIED else _HOSTS.get(plugin.id, ([], []))
    return [*(machine.home / name for name in at_home), *(folder / name for name in in_repo if folder)]


def _unified(machine: Machine, agent: str, names: list[str]) -> Install | None:
    found = (_registered(machine, UNIFIED, machine.home / name, "coding-agents", agent=agent) for name in names)
    return next(filter(None, found), None)


def _registered(machine: Machine, plugin: Plugin, path: Path, marker: str, agent: str = "") -> Install | None:
    agent = agent or plugin.agent
    is_json = path.suffix in (".json", ".jsonc")
    file = read_json(path, comments=agent in _WITH_COMMENTS) if is_json else read_text(path)
    # Permissions and the like may name a plugin long after its hooks are gone.
    wiring = file.data.get("hooks", {}) if agent == "claude-code" else file.data
    entries = [text for text in (_strings(wiring) if file.data else [file.text]) if marker in text.replace("\\", "/")]
    if not entries:
        return None
    scripts = [machine.locate(script) for entry in entries for script in _SCRIPT.findall(entry)] if file.data else []
    missing = next((script for script in scripts if not os.path.exists(script)), None)
    switches = _claude_switches(file) if agent == "claude-code" else {"environment": mapping_of(file.data.get("env"))}
    # A hook's command may begin with variables of its own.
    assigned = {name: "".join(value) for entry in entries for name, *value in _ASSIGNMENT.findall(entry)}
    return Install(
        plugin,
        agent,
        path,
        settings_file=scripts[0].parent.parent / "settings.json" if scripts and plugin is not UNIFIED else None,
        problem=file.problem or (f"runs {machine.show(missing)}, which is gone" if missing else ""),
        **switches | {"environment": switches["environment"] | assigned},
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
    return replace(install, hint=f"Set `{key} = true` under `[features]` in `~/.codex/config.toml`.")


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


def _documents(machine: Machine) -> list[Path]:
    """Where the user's documents may be. A desktop can rename that folder, or make it the home folder itself."""
    named = re.search(r'^XDG_DOCUMENTS_DIR="(.+)"', read_text(machine.home / ".config/user-dirs.dirs").text, re.M)
    own = machine.named_by(named[1], machine.home) if named else None
    return [machine.home / "Documents", *filter(None, [own]), machine.home / "OneDrive/Documents", machine.home]


def _any_cline(folders: list[Path]) -> Install | None:
    return min(filter(None, map(_cline, folders)), key=lambda install: bool(install.problem), default=None)


def _cline(hooks: Path) -> Install | None:
    scripts = [path for path in children(hooks) if path.stem in _CLINE_HOOKS and os.path.isfile(path)]
    settings = hooks / "settings.json"
    if not scripts or not any("hindsight" in read_text(path).text.lower() for path in (settings, *scripts)):
        return None
    retains = any(script.stem == "TaskComplete" for script in scripts)
    runnable = all(os.access(script, os.X_OK) for script in scripts)
    return Install(
        catalog.CLINE,
        "cline",
        hooks,
        settings_file=settings,
        problem="" if retains else "has no TaskComplete hook, which is the one that retains",
        hint="Switch hooks on in Cline's settings." if runnable else "Make the hooks executable with `chmod +x`.",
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
