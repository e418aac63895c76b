"""The service as a launchd agent."""

import os
import plistlib
import re
import shlex
import time
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

from dashboard.problems import Problem
from dashboard.service.manager import DASHBOARD, RESTART_SECONDS, STOP_SECONDS, Manager, Service, ServiceState


class Launchd(Manager):
    name = "launchd"
    control = ("launchctl",)

    def __init__(self, service: Service) -> None:
        self.service, self._label = service, f"local.{service.name}"
        self.file = Path.home() / "Library/LaunchAgents" / f"{self._label}.plist"
        self._domain = f"gui/{os.getuid()}"
        self._target = f"{self._domain}/{self._label}"

    def describe(self, command: list[str], log: Path) -> str:
        agent = {
            "Label": self._label,
            "ProgramArguments": command,
            "WorkingDirectory": str(Path.home()),
            "RunAtLoad": True,
            "KeepAlive": {"SuccessfulExit": False},
            "ThrottleInterval": RESTART_SECONDS,
            "ExitTimeOut": STOP_SECONDS,
            # Agents wait for the dashboard's answers, and launchd slows any other type down.
            "ProcessType": "Interactive" if self.service is DASHBOARD else "Standard",
            # launchd's own limit is 256, fewer than the connections that the web server accepts.
            "SoftResourceLimits": {"NumberOfFiles": 4096},
            "StandardOutPath": str(log),
            "StandardErrorPath": str(log),
        }
        return plistlib.dumps(agent).decode()

    def command(self) -> list[str]:
        return [str(word) for word in self._agent().get("ProgramArguments", [])]

    def state(self) -> ServiceState:
        fields = dict(re.findall(r"^\t(\w[\w ]*) = (.*)", self.query("print", self._target) or "", re.M))
        if not self.is_our_file(fields.get("path", "")):
            return ServiceState(reachable=self.query("print", self._domain) is not None)
        running = fields.get("state") == "running"
        failed = not running and bool(re.match("[1-9]", fields.get("last exit code", "")))
        return ServiceState(reachable=True, loaded=True, running=running, failed=failed)

    def is_enabled(self) -> bool:
        overrides = self.query("print-disabled", self._domain) or ""
        return self.file.exists() and not re.search(rf'"{re.escape(self._label)}" => (true|disabled)', overrides)

    def enable(self) -> None:
        # The file in its folder is enough, unless the user has switched the agent off.
        self.query("enable", self._target)

    def restart(self) -> None:
        if self.state().loaded:
            self.stop()
        # Else launchd makes it, for all to read, and it may hold the link that makes the first admin.
        Path(self._agent()["StandardErrorPath"]).touch(0o600)
        self.run_control("bootstrap", self._domain, str(self.file))

    def stop(self) -> None:
        # It may report an error, or return, while the process is still ending.
        self.query("bootout", self._target)
        deadline = time.monotonic() + STOP_SECONDS + 5
        while self.state().loaded:
            if time.monotonic() > deadline:
                raise Problem(f"launchd did not stop the service. Try: launchctl bootout {self._target}")
            time.sleep(0.2)

    def start_hint(self) -> str:
        if self.state().loaded:
            return f"launchctl kickstart {self._target}"
        return shlex.join(["launchctl", "bootstrap", self._domain, str(self.file)])

    def log_hint(self) -> str:
        return shlex.join(["tail", str(self._agent().get("StandardErrorPath", f"{self.service.stem}.log"))])

    def _agent(self) -> dict[str, Any]:
        try:
            return dict(plistlib.loads(self.file.read_bytes()))
        except (OSError, ValueError, TypeError, ExpatError):
            return {}
