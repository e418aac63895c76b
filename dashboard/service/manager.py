"""The interface that systemd and launchd share."""

import subprocess
from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path

from dashboard.problems import Problem
from dashboard.server.embedded.handle import STOP_SECONDS as EMBEDDED_STOP_SECONDS

#: Time for jobs to end and for the embedded server to close its database, before anything is killed.
STOP_SECONDS = 2 * EMBEDDED_STOP_SECONDS
RESTART_SECONDS = 10


@dataclass(frozen=True)
class Service:
    name: str
    description: str
    #: How its files in the data folder begin.
    stem: str

    @property
    def settings_name(self) -> str:
        return f"{self.stem}-settings.sh"


DASHBOARD = Service("hindsight-dashboard", "Hindsight dashboard", "service")
REPORTER = Service("hindsight-dashboard-reporter", "Reports to the team's Hindsight dashboard", "reporter")


@dataclass(frozen=True)
class ServiceState:
    """What the manager says of the service."""

    reachable: bool = False
    #: It has loaded our file, and not another of that name.
    loaded: bool = False
    running: bool = False
    failed: bool = False


class Manager(ABC):
    name: str
    #: The program that controls it, with the arguments that every call has.
    control: tuple[str, ...]
    service: Service
    #: The unit or the agent.
    file: Path

    @abstractmethod
    def describe(self, command: list[str], log: Path) -> str:
        """The text of the file. `log` is for a manager that keeps none itself."""

    @abstractmethod
    def command(self) -> list[str]:
        """The command line in the file; empty if there is none to be read."""

    @abstractmethod
    def state(self) -> ServiceState: ...

    @abstractmethod
    def is_enabled(self) -> bool: ...

    @abstractmethod
    def enable(self) -> None:
        """Have it start at login. This needs no running manager."""

    @abstractmethod
    def restart(self) -> None:
        """Run it as the file now says."""

    @abstractmethod
    def stop(self) -> None:
        """Returns once it has ended."""

    @abstractmethod
    def start_hint(self) -> str:
        """The shell command that starts it."""

    @abstractmethod
    def log_hint(self) -> str:
        """The shell command that shows its log."""

    def remove(self) -> None:
        self.file.unlink(missing_ok=True)

    def query(self, *arguments: str) -> str | None:
        """The control program's output, or None if it fails."""
        try:
            return self.run_control(*arguments)
        except Problem:
            return None

    def run_control(self, *arguments: str) -> str:
        words = [*self.control, *arguments]
        try:
            done = subprocess.run(
                words,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=STOP_SECONDS + 30,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Problem(f"`{' '.join(words)}` failed: {error}") from None
        if done.returncode:
            raise Problem(f"`{' '.join(words)}` failed: {done.stderr.strip() or f'exit status {done.returncode}'}")
        return done.stdout

    def is_our_file(self, path: str) -> bool:
        return bool(path) and Path(path).resolve() == self.file.resolve()
