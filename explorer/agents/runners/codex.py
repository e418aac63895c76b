"""Codex, started in an empty folder, with a sandbox that shows its shell the export alone and no network."""

import json
import os
import re
import subprocess
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from dashboard.text import decode
from explorer.agents.runners import environment, process
from explorer.agents.runners.answers import SCHEMA
from explorer.agents.runners.session import AgentFailed, Readiness, Session, shorten
from explorer.runs.budget import CapReached, Usage

KEYS = ("CODEX_API_KEY", "OPENAI_API_KEY")
LOGIN = (*KEYS, "OPENAI_*", "CODEX_HOME", "CODEX_CA_CERTIFICATE")
FEATURES_OFF = (
    *("plugins", "apps", "hooks", "view_image", "image_generation", "browser_use", "computer_use"),
    *("memories", "goals", "shell_snapshot", "unbounded_connection_retries"),
)


def readiness() -> Readiness:
    config = _config()
    stored = os.path.isfile(_home() / "auth.json") or "model_provider" in config
    return process.readiness("codex", stored or environment.any_set(*KEYS), "codex login")


def run(session: Session) -> None:
    program, config = process.locate("codex"), _config()
    schema, empty = session.scratch / "schema.json", session.scratch / "empty"
    schema.write_text(json.dumps(SCHEMA))
    empty.mkdir(exist_ok=True)
    readable = {":minimal": "read", str(session.export): "read", str(_installation(program)): "read"}
    settings = {
        "approval_policy": "never",
        "default_permissions": "survey",
        "permissions.survey.filesystem": readable,
        "web_search": "disabled",
        "agents.enabled": False,
        "allow_login_shell": False,
        "shell_environment_policy.inherit": "core",
        "mcp_servers": {name: {"enabled": False} for name in config.get("mcp_servers", ())},
        "notify": [],
        "project_doc_max_bytes": 0,
        "skills.include_instructions": False,
        "analytics.enabled": False,
        "check_for_update_on_startup": False,
        "features.rollout_budget": {
            "enabled": True,
            "limit_tokens": max(session.meter.tokens_left, 2),
            "reminder_at_remaining_tokens": [max(session.meter.tokens_left // 5, 1)],
        },
        **{f"features.{feature}": False for feature in FEATURES_OFF},
    }
    command = [program, "exec", "--json", "--skip-git-repo-check", "--ignore-rules", f"--output-schema={schema}"]
    command += [f"--config={key}={_toml(value)}" for key, value in settings.items()]
    command += [f"--model={session.model}", "-"] if session.model else ["-"]
    env = environment.for_agent((*LOGIN, *_provider_keys(config)))
    stream = _Stream(session)
    try:
        ended = process.run(command, session, cwd=empty, env=env, on_event=stream.take, on_poll=stream.read_usage)
    finally:
        stream.delete_thread(program, env)
    if "budget" in stream.failure.lower() and "reached" in stream.failure.lower():
        raise CapReached("tokens")
    if stream.failure and not session.finished:
        raise AgentFailed(f"Codex failed: {shorten(stream.failure)}")
    if not stream.shell_works and "bwrap" in stream.shell_error:
        raise AgentFailed(f"Codex could not start its sandbox, so it read nothing: {shorten(stream.shell_error)}")
    session.require_answer("Codex", ended.output)


class _Stream:
    """Codex prints its usage only at the end, so the live figures come from the file in which it saves the thread."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.failure = self.shell_error = self._thread = ""
        self.shell_works = False
        self._model = session.model
        self._file: Path | None = None
        self._offset = 0
        self._counted = (0, 0, 0)

    def take(self, event: process.Event) -> None:
        match event:
            case {"type": "thread.started", "thread_id": str(thread)} if re.fullmatch(r"\w[\w-]*", thread):
                self._thread = thread
            case {"type": "item.completed", "item": {"type": "agent_message", "text": str(text)}}:
                self.session.take_message(text)
            case {"type": "item.completed", "item": {"type": "command_execution", "command": str(command)} as item}:
                self._take_command(command, item)
            case {"type": "turn.completed", "usage": dict(total)}:
                self.read_usage()
                self._count(total)
            case {"type": "turn.failed", "error": {"message": str(message)}}:
                self.failure = message

    def read_usage(self) -> None:
        if self._thread and not self._file:
            self._file = next(_home().glob(f"sessions/*/*/*/*{self._thread}.jsonl"), None)
        if not self._file:
            if self.shell_works:
                raise AgentFailed("Codex was stopped: its usage cannot be followed, so the cap could not be held.")
            return
        with self._file.open("rb") as file:
            file.seek(self._offset)
            lines = [line for line in file if line.endswith(b"\n")]
        self._offset += sum(map(len, lines))
        for line in lines:
            with suppress(ValueError):
                match json.loads(line):
                    case {"type": "turn_context", "payload": {"model": str(model)}}:
                        self._model = model
                    case {"payload": {"type": "token_count", "info": {"total_token_usage": dict(total)}}}:
                        self._count(total)

    def delete_thread(self, program: str, env: dict[str, str]) -> None:
        """The saved thread holds the files that were read, and would crowd the user's list of sessions."""
        if self._thread:
            with suppress(OSError, subprocess.TimeoutExpired):
                command = [program, "delete", "--force", self._thread]
                subprocess.run(command, cwd=self.session.scratch, env=env, input=b"", capture_output=True, timeout=20)
        if self._file:
            self._file.unlink(missing_ok=True)

    def _count(self, total: dict[str, Any]) -> None:
        now = (total.get("input_tokens", 0), total.get("output_tokens", 0), total.get("cached_input_tokens", 0))
        if now > self._counted:
            self.session.meter.charge(self._model, Usage(*(a - b for a, b in zip(now, self._counted, strict=True))))
            self._counted = now

    def _take_command(self, command: str, item: dict[str, Any]) -> None:
        self.session.on_step(f"Ran {command.replace(f'{self.session.export}/', '')}")
        if item.get("exit_code") != 0:
            self.shell_error = str(item.get("aggregated_output"))
            return
        self.shell_works = True
        for word in re.findall(r"[^\s'\";|&<>()]+", command):
            self.session.note_read(word)


def _home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def _config() -> dict[str, Any]:
    try:
        return tomllib.loads(decode((_home() / "config.toml").read_bytes()))
    except (OSError, ValueError):
        return {}


def _provider_keys(config: dict[str, Any]) -> list[str]:
    provider = config.get("model_providers", {}).get(config.get("model_provider"), {})
    return [name for name in (provider.get("env_key"), *provider.get("env_http_headers", {}).values()) if name]


def _installation(program: str) -> Path:
    """Codex runs itself inside its sandbox, so it must be able to read its own files there."""
    path = Path(program).resolve()
    return next((parent for parent in reversed(path.parents) if parent.name == "@openai"), path)


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)
