"""How the plugins differ, as data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

CLOUD_URL = "https://api.hindsight.vectorize.io"
UNIFIED_INSTALLER = "npx @vectorize-io/hindsight-coding-agents install"
#: How the ids of OpenCode's sessions begin.
OPENCODE_SESSION = "ses_"


@dataclass(frozen=True, eq=False)
class Plugin:
    id: str
    label: str
    agent: str = ""
    """The one agent that it serves; the unified plugin serves many."""
    config_name: str = ""
    state_folder: str = ""
    """A glob under the home folder."""
    bank_fields: tuple[str, ...] = ("agent", "project", "session", "user")
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """Where its defaults differ from those that the per-agent plugins share."""
    cloud_by_default: bool = False
    flushes_at_end: bool = True
    """Whether a session that is shorter than `retainEveryNTurns` is still stored when it ends."""
    records_errors: bool = False
    deprecated: bool = False
    reinstall: str = ""

    @property
    def url_key(self) -> str:
        return "apiUrl" if self is UNIFIED else "hindsightApiUrl"

    @property
    def token_key(self) -> str:
        return "apiToken" if self is UNIFIED else "hindsightApiToken"

    @property
    def defaults(self) -> dict[str, Any]:
        if self is UNIFIED:
            return dict(self.overrides)
        return {
            "autoRecall": True,
            "autoRetain": True,
            "retainEveryNTurns": 10,
            "retainMode": "full-session",
            "retainContext": self.agent,
            "recallTypes": ["world", "experience"],
            "recallBudget": "mid",
            "recallMaxTokens": 1024,
            "recallMaxQueryChars": 800,
            "bankId": self.agent,
            "dynamicBankId": False,
            "agentName": self.agent,
            **self.overrides,
        }


UNIFIED = Plugin(
    "coding-agents",
    "unified plugin",
    config_name="coding-agent.json",
    overrides={
        "disabled": False,
        "optInOnly": False,
        "retainSessions": True,
        "autoReflect": True,
        "codebaseSurvey": True,
        "gitIngest": "message",
    },
    cloud_by_default=True,
    records_errors=True,
)
CURSOR = Plugin(
    "cursor",
    "Cursor plugin",
    "cursor",
    "cursor.json",
    ".hindsight/cursor-state/state",
    ("agent", "project", "session", "channel", "user"),
    cloud_by_default=True,
    records_errors=True,
    reinstall="pip install --upgrade hindsight-cursor && hindsight-cursor init --force",
)
CLAUDE_CODE = Plugin(
    "claude-code",
    "Claude Code plugin",
    "claude-code",
    "claude-code.json",
    ".claude/plugins/data/hindsight-memory*/state",
    ("agent", "project", "session", "channel", "user"),
    {"bankId": "claude_code", "recallTypes": ["observation"]},
    deprecated=True,
)
CODEX = Plugin(
    "codex", "Codex plugin", "codex", "codex.json", ".hindsight/codex/state", flushes_at_end=False, deprecated=True
)
CURSOR_CLI = Plugin(
    "cursor-cli",
    "Cursor CLI plugin",
    "cursor-cli",
    "cursor-cli.json",
    ".hindsight/cursor-cli/state",
    ("agent", "project", "gitProject", "session", "user"),
    reinstall="hindsight-cursor-cli install",
)
COPILOT_CLI = Plugin(
    "copilot-cli",
    "Copilot CLI plugin",
    "copilot-cli",
    "copilot-cli.json",
    ".hindsight/copilot-cli/state",
    reinstall="hindsight-copilot-cli install",
)
CLINE = Plugin(
    "cline",
    "Cline hooks",
    "cline",
    "cline.json",
    ".hindsight/cline/state",
    overrides={"retainEveryNTurns": 1},
    reinstall="hindsight-cline install",
)
OPENCODE = Plugin(
    "opencode",
    "OpenCode plugin",
    "opencode",
    "opencode.json",
    bank_fields=("agent", "project", "gitProject", "channel", "user"),
    overrides={"retainEveryNTurns": 3},
    cloud_by_default=True,
    flushes_at_end=False,
    reinstall="opencode plugin --global @vectorize-io/opencode-hindsight",
)
KITSONK = Plugin(
    "kitsonk-cline",
    "@kitsonk/hindsight-cline plugin",
    "cline",
    "cline.json",
    bank_fields=("agent", "project", "gitProject", "channel", "user"),
    overrides={"dynamicBankId": True, "retainEveryNTurns": 1},
    cloud_by_default=True,
    reinstall="cline plugin install --force --npm @kitsonk/hindsight-cline",
)

PER_AGENT = (CURSOR, CLAUDE_CODE, CODEX, CURSOR_CLI, COPILOT_CLI, CLINE, OPENCODE, KITSONK)
PLUGINS = {plugin.id: plugin for plugin in (UNIFIED, *PER_AGENT)}

AGENT_LABELS = {
    "claude-code": "Claude Code",
    "codex": "Codex",
    "cursor": "Cursor",
    "cursor-cli": "Cursor CLI",
    "copilot-cli": "Copilot CLI",
    "opencode": "OpenCode",
    "cline": "Cline",
    "cline-cli": "Cline CLI",
    "antigravity-cli": "Antigravity CLI",
    "devin-cli": "Devin CLI",
    "grok-build": "Grok Build",
    "kilo": "Kilo",
    "prime-agent": "Prime Agent",
    "dsh": "dsh",
    "opencode2": "OpenCode 2",
    "dcode": "DeepAgents Dcode",
    "qwen-code": "Qwen Code",
    "kimi-code": "Kimi Code",
    "factory-droid": "Factory Droid",
    "zcode": "ZCode",
    "traecode": "TraeCode",
    "pi": "pi",
    "workbuddy": "WorkBuddy",
    "codebuddy": "CodeBuddy",
}


def agent_label(agent: str) -> str:
    return AGENT_LABELS.get(agent, agent)


def install_command(plugin: Plugin, agent: str) -> str:
    return plugin.reinstall or f"{UNIFIED_INSTALLER} {agent}"
