"""Hindsight's MCP endpoint: the recipe for any client, and the entry that Cursor's installer leaves in a repo."""

import copy
import json
import shlex
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote

from dashboard import terminal
from dashboard.git.checkouts import checkout_of
from dashboard.plugins.files import File, mapping_of, read_json, text_of
from dashboard.repos.connect.config_file import ConfigFile
from dashboard.repos.connect.server import TargetServer
from dashboard.repos.connect.steps import NextStep
from dashboard.repos.connect.targets import TargetAgent
from dashboard.repos.plugin_rules import bank_ids

AGENT, LABEL = "mcp", "Any MCP client"
CAN_DELETE = (
    "Hindsight's MCP tools can also delete: pages, memories and the whole bank. Have the client ask before it runs a "
    "tool, or narrow them with `HINDSIGHT_API_MCP_ENABLED_TOOLS` where the server starts."
)
_BANKS_SHOWN = 20


def url_of(server: TargetServer, bank: str) -> str:
    return f"{server.url}/mcp/{quote(bank, safe=':')}/"


def recipe(server: TargetServer, banks: list[str]) -> list[NextStep]:
    """The token is never written out."""
    entry: dict[str, Any] = {"type": "http", "url": url_of(server, banks[0] if len(banks) == 1 else "BANK")}
    text = "Add this server to the client's MCP settings, once for each repo."
    if len(banks) != 1:
        text += " BANK is the id of the repo's bank"
        text += f": {', '.join(f'`{bank}`' for bank in banks[:_BANKS_SHOWN])}." if banks else "."
    if server.token:
        entry["headers"] = {"Authorization": "Bearer TOKEN"}
        text += f" TOKEN is in `{server.token_file}`." if server.token_file else " TOKEN is the server's token."
    return [
        NextStep(text, json.dumps({"mcpServers": {"hindsight": entry}}, indent=2)),
        NextStep(
            "The agent can then search and read pages (`search_knowledge_base`, `get_knowledge_page`) and call "
            "`recall` and `retain`. Without a plugin, nothing is stored or recalled unless it asks."
        ),
        NextStep(CAN_DELETE),
    ]


def cursor_step(server: TargetServer) -> NextStep:
    token = f'"$(cat {shlex.quote(str(server.token_file))})"' if server.token_file else '"$HINDSIGHT_API_TOKEN"'
    flags = f"--api-url {shlex.quote(server.url)}" + f" --api-token {token}" * bool(server.token)
    text = (
        "Optional: Cursor's hooks recall the facts behind a repo's pages. To let it search and read the pages too, run "
        f"this in the repo, and keep `.cursor/mcp.json` out of git: it holds the token. {CAN_DELETE}"
    )
    # The second command corrects the entry's bank, which the installer neither knows nor encodes.
    return NextStep(text, f"hindsight-cursor init --force {flags}\n{terminal.invocation()} connect cursor")


def cursor_entries(
    server: TargetServer, target: TargetAgent, config: File
) -> Iterator[tuple[ConfigFile, dict[str, Any]]]:
    """Each `.cursor/mcp.json` that names this server, with the hooks' bank. No token is ever added to a repo."""
    for folder in (install.folder for install in target.installs if install.folder and install.mcp_bank):
        path = folder / ".cursor/mcp.json"
        entry = mapping_of(mapping_of(read_json(path).data.get("mcpServers")).get("hindsight"))
        url, _, bank = text_of(entry.get("url"), 4096).partition("/mcp/")
        token = text_of(mapping_of(entry.get("headers")).get("Authorization"), 4096).removeprefix("Bearer ")
        wanted = bank_ids.bank_for(target.setup(config, folder), checkout_of(folder, target.machine))
        if server.is_at(url, token) and (url, unquote(bank.strip("/"))) != (server.url, wanted):
            file = ConfigFile.read(path, target.machine)
            data = copy.deepcopy(file.data)
            data["mcpServers"]["hindsight"]["url"] = url_of(server, wanted)
            yield file, data
