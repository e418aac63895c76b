"""The service as a systemd user unit."""

import json
import os
import re
import shlex
from pathlib import Path

from dashboard.problems import Problem
from dashboard.service.manager import DASHBOARD, RESTART_SECONDS, STOP_SECONDS, Manager, Service, ServiceState

TEXT = f"""\
# Written by `hindsight-dashboard service install`, which replaces it. To add to it: systemctl --user edit {{unit}}
[Unit]
Description={{service.description}}
StartLimitIntervalSec=0

[Service]
ExecStart={{command}}
SyslogIdentifier={{service.name}}
Restart=on-failure
RestartSec={RESTART_SECONDS}
# The status of a stop that comes during start-up.
SuccessExitStatus=130
{{kill_mode}}TimeoutStopSec={STOP_SECONDS}

[Install]
WantedBy=default.target
"""
_KILL_MODE = """\
# The embedded server stops by itself, database last, once no command uses it. A signal to all would cut that short.
KillMode=process
"""


class Systemd(Manager):
    name = "systemd"
    control = ("systemctl", "--user")

    def __init__(self, service: Service) -> None:
        self.service, self._unit = service, f"{service.name}.service"
        config = Path(os.environ.get("XDG_CONFIG_HOME", ""))
        self.file = (config if config.is_absolute() else Path.home() / ".config") / "systemd/user" / self._unit
        self._link = self.file.parent / "default.target.wants" / self._unit

    def describe(self, command: list[str], log: Path) -> str:
        line, kill_mode = " ".join(map(_quote, command)), _KILL_MODE if self.service is DASHBOARD else ""
        return TEXT.format(command=line, unit=self._unit, service=self.service, kill_mode=kill_mode)

    def command(self) -> list[str]:
        try:
            line = "".join(re.findall(r"^ExecStart=(.*)", self.file.read_text("utf-8"), re.M)[-1:])
            return [_unquote(word) for word in re.findall(r'"(?:\\.|[^"\\])*"|\S+', line)]
        except (OSError, ValueError):
            return []

    def state(self) -> ServiceState:
        answer = self.query("show", self._unit, "--property=FragmentPath,ActiveState,SubState") or ""
        fields = dict(re.findall(r"^(\w+)=(.*)", answer, re.M))
        if not self.is_our_file(fields.get("FragmentPath", "")):
            return ServiceState(reachable="ActiveState" in fields)
        failed = fields.get("ActiveState") == "failed" or fields.get("SubState", "").startswith("auto-restart")
        return ServiceState(reachable=True, loaded=True, running=fields.get("ActiveState") == "active", failed=failed)

    def is_enabled(self) -> bool:
        return self._link.exists() or (self.state().loaded and self.query("is-enabled", self._unit) == "enabled\n")

    def enable(self) -> None:
        # The link that `systemctl enable` would make, if it could work without a manager.
        self._link.parent.mkdir(exist_ok=True)
        self._link.unlink(missing_ok=True)
        self._link.symlink_to(self.file)

    def restart(self) -> None:
        self.run_control("daemon-reload")
        if not self.state().loaded:
            raise Problem(
                f"systemd does not read {self.file}: its HOME or XDG_CONFIG_HOME is not this shell's. "
                f"Show it the file with: systemctl --user enable --now {shlex.quote(str(self.file))}"
            )
        self.run_control("restart", self._unit)

    def stop(self) -> None:
        self.run_control("stop", self._unit)
        self.run_control("disable", self._unit)

    def remove(self) -> None:
        self._link.unlink(missing_ok=True)
        super().remove()
        self.query("daemon-reload")

    def start_hint(self) -> str:
        return f"systemctl --user start {self._unit}"

    def log_hint(self) -> str:
        return f"journalctl --user-unit {self._unit}"


def _quote(word: str) -> str:
    """systemd reads JSON's escapes, and expands % and $ even between quotes."""
    if re.fullmatch(r"[\w./:=@+-]+", word, re.ASCII):
        return word
    return json.dumps(word, ensure_ascii=False).replace("%", "%%").replace("$", "$$")


def _unquote(word: str) -> str:
    return str(json.loads(word) if word.startswith('"') else word).replace("%%", "%").replace("$$", "$")
