"""Claude Code, with a closed list of reading tools and none of the repository's or the user's hooks."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer.agents.runners import environment, process
from explorer.agents.runners.answers import SCHEMA
from explorer.agents.runners.session import AgentFailed, Readiness, Session, shorten
from explorer.runs.budget import CapReached, Usage

DEFAULT_MODEL = "sonnet"
TOOLS = ("Read", "Glob", "Grep")
ANSWER_TOOL = "StructuredOutput"
KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_*")
LOGIN = (*KEYS, "ANTHROPIC_*", "CLAUDE_CONFIG_DIR", "AWS_*", "CLOUD_ML_REGION", "GOOGLE_APPLICATION_CREDENTIALS")
# Claude Code compares its cap with the total only after a response, so it is told a little less than there is.
OWN_CAP_SHARE = 0.9


def readiness() -> Readiness:
    account = _read(Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json").get("oauthAccount")
    stored = account or os.path.isfile(_folder() / ".credentials.json") or any(_login_settings().values())
    return process.readiness("claude", bool(stored) or environment.any_set(*KEYS), "claude auth login")


def run(session: Session) -> None:
    settings = session.scratch / "claude-settings.json"
    settings.write_text(json.dumps(_login_settings()))
    command = [
        *(process.locate("claude"), "-p", "--output-format=stream-json", "--verbose", "--include-partial-messages"),
        *("--restricted", "--safe-mode", "--strict-mcp-config", "--no-session-persistence"),
        f"--tools={','.join(TOOLS)}",
        "--permission-mode=dontAsk",
        f"--settings={settings}",
        f"--model={session.model or DEFAULT_MODEL}",
        f"--max-budget-usd={max(session.meter.usd_left * OWN_CAP_SHARE, 0.0001):.4f}",
        f"--json-schema={json.dumps(SCHEMA)}",
    ]
    env = environment.for_agent(
        LOGIN,
        CLAUDE_CODE_MAX_RETRIES="2",
        CLAUDE_CODE_MAX_OUTPUT_TOKENS="8000",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
        DISABLE_TELEMETRY="1",
        DISABLE_AUTOUPDATER="1",
    )
    stream = _Stream(session)
    try:
        ended = process.run(command, session, cwd=session.export, env=env, on_event=stream.take)
    finally:
        stream.charge()
    if stream.result.get("subtype") == "error_max_budget_usd":
        raise CapReached("usd")
    if stream.result.get("is_error") and not session.finished:
        reason = stream.result.get("result") or stream.result.get("errors") or stream.result.get("subtype")
        status = f" (HTTP {code})" if (code := stream.result.get("api_error_status")) else ""
        raise AgentFailed(f"Claude Code failed{status}: {shorten(str(reason))}")
    session.require_answer("Claude Code", ended.output)


class _Stream:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.result: process.Event = {}
        self._before = replace(session.meter.spend)
        self._model = ""
        self._open: Usage | None = None  # the response under way: its input is known before its output

    def take(self, event: process.Event) -> None:
        match event:
            case {"type": "system", "subtype": "init", "tools": list(tools)}:
                if extra := set(tools) - {*TOOLS, ANSWER_TOOL}:
                    raise AgentFailed(f"Claude Code was stopped: it offered more than reading ({', '.join(extra)}).")
            case {"type": "stream_event", "event": {"type": "message_start", "message": dict(message)}}:
                self.charge()
                self._model, self._open = message.get("model", ""), _usage(message.get("usage") or {})
            case {"type": "stream_event", "event": {"type": "message_delta", "usage": dict(usage)}} if self._open:
                final = _usage(usage)
                self._open = final if final.input else replace(self._open, output=final.output)
                self.charge()
            case {"type": "assistant", "message": {"content": list(blocks)}}:
                for block in blocks:
                    self._take_block(block)
            case {"type": "result"}:
                self.result = event
                self.charge()
                if usd := event.get("total_cost_usd"):
                    self.session.meter.settle(self._before.usd + usd, priced=self._before.priced)

    def charge(self) -> None:
        if self._open:
            self.session.meter.charge(self._model, self._open)
            self._open = None

    def _take_block(self, block: dict[str, Any]) -> None:
        match block:
            case {"type": "text", "text": str(text)}:
                self.session.take_message(text)
            case {"type": "tool_use", "name": name, "input": answer} if name == ANSWER_TOOL:
                self.session.take_message(json.dumps(answer))
            case {"type": "tool_use", "name": "Read", "input": {"file_path": str(path)}}:
                self.session.note_read(path)
            case {"type": "tool_use", "input": {"pattern": str(pattern)}}:
                self.session.on_step(f"Searched for {pattern}")


def _usage(counts: dict[str, Any]) -> Usage:
    read, written = counts.get("cache_read_input_tokens") or 0, counts.get("cache_creation_input_tokens") or 0
    return Usage((counts.get("input_tokens") or 0) + read + written, counts.get("output_tokens") or 0, read, written)


def _login_settings() -> dict[str, Any]:
    """Restricted mode skips the user's settings, so the parts that make up a login are handed over again."""
    settings = _read(_folder() / "settings.json")
    env = settings["env"] if isinstance(settings.get("env"), dict) else {}
    login = {key: settings[key] for key in ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport") if key in settings}
    return login | {"env": {name: value for name, value in env.items() if environment.matches(name, LOGIN)}}


def _folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def _read(path: Path) -> dict[str, Any]:
    try:
        found = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}
