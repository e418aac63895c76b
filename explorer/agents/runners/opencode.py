"""opencode, started in an empty folder, as an agent of our own that may only read the export."""

import json
import os
from pathlib import Path
from typing import Any

from explorer.agents.runners import environment, process
from explorer.agents.runners.session import AgentFailed, Readiness, Session, shorten
from explorer.runs.budget import Usage

AGENT = "hindsight-dashboard-survey"
TOOLS = ("read", "grep", "glob")
KEYS = ("*_API_KEY", "OPENCODE_CONFIG")
LOGIN = (*KEYS, "OPENCODE_CONFIG_DIR", "*_BASE_URL", "AWS_*", "AZURE_*", "GOOGLE_*", "VERTEX_*")
SWITCHED_OFF = ("PROJECT_CONFIG", "CLAUDE_CODE", "EXTERNAL_SKILLS", "AUTOUPDATE", "LSP_DOWNLOAD", "MODELS_FETCH")


def readiness() -> Readiness:
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    files = (data / "opencode/auth.json", config / "opencode/opencode.json", config / "opencode/opencode.jsonc")
    logged_in = any(map(os.path.isfile, files)) or environment.any_set(*KEYS)
    return process.readiness("opencode", logged_in, "opencode auth login")


def run(session: Session) -> None:
    empty = session.scratch / "empty"
    empty.mkdir(exist_ok=True)
    permission = {
        "*": "deny",
        **dict.fromkeys(TOOLS, "allow"),
        "external_directory": {"*": "deny", f"{session.export}/*": "allow"},
    }
    config = {
        "snapshot": False,
        "share": "disabled",
        "lsp": False,
        # Also at the top level: opencode falls back to its default agent when it does not know the one named.
        "permission": permission,
        "agent": {AGENT: {"mode": "primary", "permission": permission}},
    }
    env = environment.for_agent(
        LOGIN,
        PWD=str(empty),
        OPENCODE_CONFIG_CONTENT=json.dumps(config),
        OPENCODE_DB=str(session.scratch / "opencode.db"),  # keeps the files read out of the user's sessions
        OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX="8000",
        **{f"OPENCODE_DISABLE_{feature}": "1" for feature in SWITCHED_OFF},
    )
    # Without a title, opencode pays for one with a call that no event reports.
    command = [process.locate("opencode"), "run", "--format=json", "--pure", f"--agent={AGENT}", "--title=survey"]
    command += [f"--model={session.model}"] if session.model else []
    failures: list[str] = []
    ended = process.run(command, session, cwd=empty, env=env, on_event=lambda event: _take(event, session, failures))
    if failures and not session.finished:
        raise AgentFailed(f"opencode failed{failures[-1]}")
    session.require_answer("opencode", ended.output)


def _take(event: process.Event, session: Session, failures: list[str]) -> None:
    match event:
        case {"type": "text", "part": {"text": str(text)}}:
            session.take_message(text)
        case {"type": "tool_use", "part": {"tool": "read", "state": {"input": {"filePath": str(path)}}}}:
            session.note_read(path)
        case {"type": "tool_use", "part": {"state": {"input": {"pattern": str(pattern)}}}}:
            session.on_step(f"Searched for {pattern}")
        case {"type": "step_finish", "part": {"tokens": dict(tokens)} as part}:
            session.meter.charge(session.model, _usage(tokens), part.get("cost"))
        case {"type": "error", "error": dict(error)}:
            data = error.get("data") or {}
            status = f" (HTTP {data['statusCode']})" if data.get("statusCode") else ""
            failures.append(f"{status}: {shorten(str(data.get('message') or error.get('name')))}")


def _usage(tokens: dict[str, Any]) -> Usage:
    cache = tokens.get("cache") or {}
    read, written = cache.get("read", 0), cache.get("write", 0)
    output = tokens.get("output", 0) + tokens.get("reasoning", 0)
    return Usage(tokens.get("input", 0) + read + written, output, read, written)
