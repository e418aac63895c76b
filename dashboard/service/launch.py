"""A service's command line, which is also the record of how it was installed."""

import contextlib
import errno
import http.client
import socket
import sys
from dataclasses import dataclass
from pathlib import Path

from dashboard.problems import Problem
from dashboard.service.manager import DASHBOARD, REPORTER

_CHECKOUT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Launch:
    settings_file: Path
    host: str
    port: int

    @classmethod
    def read(cls, command: list[str]) -> "Launch | None":
        """None for a command line that is not of our making."""
        try:
            file, host, port = Path(command[1]), *(command[command.index(flag) + 1] for flag in ("--host", "--port"))
            is_ours = file.name == DASHBOARD.settings_name and 0 < int(port) < 2**16
            return cls(file, host, int(port)) if is_ours else None
        except (ValueError, IndexError):
            return None

    def command(self, *more: str) -> list[str]:
        serve = ["serve", "--no-browser", "--host", self.host, "--port", str(self.port), *more]
        return ["/bin/sh", str(self.settings_file), *_program(), *serve]

    @property
    def url(self) -> str:
        host = self._reachable_host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/"

    def answers(self) -> bool:
        """Whether a working dashboard is at the address, whoever started it."""
        with (
            contextlib.suppress(OSError, ValueError, http.client.HTTPException),
            contextlib.closing(http.client.HTTPConnection(self._reachable_host, self.port, timeout=5)) as connection,
        ):
            connection.request("GET", "/healthz")
            reply = connection.getresponse()
            return reply.status == 200 and reply.getheader("Server") == "hindsight-dashboard"
        return False

    def check_address(self, *, port_is_ours: bool) -> None:
        """Raises now what `serve` would only write to the service's log."""
        if not 0 < self.port < 2**16:
            raise Problem(f"A service needs a fixed --port between 1 and 65535, not {self.port}.")
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            socket.create_server((self.host, 0 if port_is_ours else self.port), family=family).close()
        except (OSError, TypeError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE:
                raise Problem(f"The service could not listen on {self.host}:{self.port}: {error}.") from None
            holder = "a dashboard that was started by hand" if self.answers() else "another program"
            raise Problem(
                f"Port {self.port} is already in use by {holder}. Stop that, or pick another port with --port. "
                "Nothing was changed."
            ) from None

    @property
    def _reachable_host(self) -> str:
        return {"": "127.0.0.1", "0": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)


@dataclass(frozen=True)
class ReporterLaunch:
    settings_file: Path
    url: str
    machine: str = ""

    @classmethod
    def read(cls, command: list[str]) -> "ReporterLaunch | None":
        """None for a command line that is not of our making."""
        match command:
            case [_, file, *_, "status", "--report", url, "--watch"]:
                launch = cls(Path(file), url)
            case [_, file, *_, "status", "--report", url, "--watch", named] if named.startswith("--machine="):
                launch = cls(Path(file), url, named.removeprefix("--machine="))
            case _:
                return None
        return launch if launch.settings_file.name == REPORTER.settings_name else None

    def command(self) -> list[str]:
        named = [f"--machine={self.machine}"] if self.machine else []
        return ["/bin/sh", str(self.settings_file), *_program(), "status", "--report", self.url, "--watch", *named]


def _program() -> list[str]:
    """A checkout goes through its script, which brings the packages up to date after a pull."""
    script = _CHECKOUT / "scripts/run"
    if script.is_file() and Path(sys.prefix).resolve() == (_CHECKOUT / ".venv").resolve():
        return [str(script)]
    return [sys.executable, "-P", "-m", "dashboard"]
