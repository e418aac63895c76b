"""The commands and settings that point each agent at this server. The user applies them; we never do."""

import json
import shlex
from dataclasses import dataclass

from dashboard.repos.plugins.catalog import AGENT_LABELS, UNIFIED_INSTALLER
from dashboard.server import connection as connections
from dashboard.server.connection import Connection

TOKEN_PLACEHOLDER = "YOUR-TOKEN"


@dataclass(frozen=True)
class Instruction:
    text: str
    code: str = ""


def instructions(connection: Connection, agent: str) -> list[Instruction]:
    """The token is never written out: a command reads it from where it is kept."""
    if connection.is_embedded:
        token = f'"$(cat {shlex.quote(str(connections.embedded().token_file))})"'
    else:
        token = '"$HINDSIGHT_API_TOKEN"' if connection.candidate.token else ""
    flags = f"--api-url {shlex.quote(connection.url)}" + f" --api-token {token}" * bool(token)
    steps = [Instruction("Have the server's token in `HINDSIGHT_API_TOKEN`.")] if "$HINDSIGHT" in token else []
    if agent not in ("cursor", "cline"):
        return [
            *steps,
            Instruction(
                "Install the unified plugin. It gives each repo one bank, which every agent shares.",
                f"{UNIFIED_INSTALLER} {agent} --server self-hosted {flags}",
            ),
            Instruction(
                "If the plugin is installed already, these keys in `~/.hindsight/coding-agent.json` do the same.",
                _config(connection, token, "apiUrl", "apiToken", serverMode="self-hosted"),
            ),
            Instruction(f"Restart {AGENT_LABELS[agent]} and hold a short session in a repo."),
        ]
    install = f"hindsight-cursor init {flags} --no-mcp" if agent == "cursor" else f"hindsight-cline install {flags}"
    last = "Quit and reopen Cursor" if agent == "cursor" else "Switch hooks on in Cline's settings"
    return [
        *steps,
        Instruction("Run this in each repo.", f"pip install --upgrade hindsight-{agent}\n{install}"),
        Instruction(
            f"Make sure that `~/.hindsight/{agent}.json` has these keys. Without `dynamicBankId`, all repos share "
            "one bank.",
            _config(connection, token, "hindsightApiUrl", "hindsightApiToken", dynamicBankId=True),
        ),
        Instruction(f"{last}, and finish a short session."),
    ]


def _config(connection: Connection, token: str, url_key: str, token_key: str, **more: object) -> str:
    return json.dumps({url_key: connection.url, **({token_key: TOKEN_PLACEHOLDER} if token else {}), **more}, indent=2)
