"""The files through which the supervisor and the server's users talk to each other."""

import contextlib
import json
import os
import re
import secrets
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, TextIO

Phase = Literal["stopped", "installing", "starting", "ready", "failed"]

LOG_LIMIT = 10_000_000
TAIL_BYTES = 32_000
COLOURS = re.compile(r"\x1b\[[0-9;]*m")
STORED_MODEL = "model.json"
PENDING_MODEL = "model-asked.json"
URL_PASSWORD = re.compile(r"(?<=://)[^/@\s]+@")


class EmbeddedError(Exception):
    """The embedded server cannot be installed or started. The message is meant for the user."""


@dataclass(frozen=True)
class RunningModel:
    """The language model that the server was started with. Without one, `name` is empty."""

    name: str = ""
    from_environment: bool = False
    #: Of a choice made in the browser: it has just been taken up; it failed and the one before it runs; or the stored
    #: one fails and none runs.
    outcome: Literal["", "changed", "undone", "dropped"] = ""
    problem: str = ""


@dataclass(frozen=True)
class SupervisorState:
    phase: Phase = "stopped"
    detail: str = ""
    url: str = ""
    steps: tuple[str, ...] = ()
    #: New for each start of Hindsight, after which what it can do may differ.
    run: str = ""
    model: RunningModel = RunningModel()


class ServerFolder:
    """Everything of one embedded server but its installed code."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = path / "database"
        self.users_lock = path / "users.lock"
        self.supervisor_lock = path / "supervisor.lock"

    def create(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)

    def read(self, name: str) -> str:
        try:
            return (self.path / name).read_text(encoding="utf-8", errors="replace").strip()
        except (FileNotFoundError, NotADirectoryError):
            return ""

    def write(self, name: str, text: str) -> None:
        """Replace a file in one step, readable by its owner alone."""
        draft = self.path / f".{name}.{os.getpid()}"
        with open(draft, "w", encoding="utf-8", opener=_private) as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(self.path / name)

    def secret(self, name: Literal["token", "database-password"]) -> str:
        """A generated secret. Only the supervisor calls this, so two are never made at once."""
        if not self.read(name):
            self.write(name, secrets.token_hex(24))
        return self.read(name)

    def state(self) -> SupervisorState:
        try:
            fields = json.loads(self.read("state.json"))
            return SupervisorState(**fields | {"model": RunningModel(**fields.get("model", {}))})
        except (ValueError, TypeError, AttributeError):
            return SupervisorState()

    def publish(self, state: SupervisorState) -> None:
        self.write("state.json", json.dumps(asdict(state)))

    def log_path(self, name: str) -> Path:
        return self.path / f"{name}.log"

    def open_log(self, name: str) -> TextIO:
        """An emptied log, so that its tail is about this run. The run before is kept beside it."""
        self.trim_log(name, limit=0)
        return open(self.log_path(name), "a", encoding="utf-8", opener=_private)

    def trim_log(self, name: str, limit: int = LOG_LIMIT) -> None:
        path = self.log_path(name)
        if path.exists() and path.stat().st_size > limit:
            shutil.copy(path, path.with_suffix(".log.1"))
            os.truncate(path, 0)

    def tail(self, name: str, lines: int) -> list[str]:
        """The end of a log, fit to be shown: without colours or secrets."""
        try:
            with self.log_path(name).open("rb") as file:
                file.seek(max(0, file.seek(0, os.SEEK_END) - TAIL_BYTES))
                text = file.read().decode(errors="replace")
        except FileNotFoundError:
            return []
        return [line.strip()[:300] for line in self.masked(text).splitlines() if line.strip()][-lines:]

    def masked(self, text: str, model_key: str = "") -> str:
        """A process's output without colours, and without any secret that we know."""
        text = URL_PASSWORD.sub("***@", COLOURS.sub("", text))
        chosen = [model_key]
        for name in (STORED_MODEL, PENDING_MODEL):
            with contextlib.suppress(ValueError, TypeError, KeyError):
                chosen.append(str(json.loads(self.read(name))["key"]))
        others = [self.read("token"), self.read("database-password")]
        others += [value for key, value in os.environ.items() if key.endswith("_API_KEY")]
        # Anything shorter is a placeholder, and masking it would garble ordinary words.
        known = [key for key in chosen if len(key) >= 4] + [other for other in others if len(other) >= 8]
        for secret in sorted(known, key=len, reverse=True):
            text = text.replace(secret, "***")
        return text


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
