"""Installing the service, looking at it and removing it. A report holds what was seen, not what was meant."""

import shlex
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from dashboard import terminal
from dashboard.access import accounts
from dashboard.access.addresses import is_loopback
from dashboard.problems import Problem
from dashboard.server.embedded.state import ServerFolder
from dashboard.service import inherited_settings
from dashboard.service.launch import Launch, ReporterLaunch
from dashboard.service.launchd import Launchd
from dashboard.service.manager import DASHBOARD, Manager, Service, ServiceState
from dashboard.service.systemd import Systemd
from dashboard.text import printable

START_SECONDS = 120


@dataclass
class Installation:
    """What there is to say of either service."""

    manager: str
    manager_answers: bool
    file: str
    installed: bool
    enabled: bool
    running: bool
    url: str | None
    command: list[str]
    settings_file: str | None
    changed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(kw_only=True)
class ServiceReport(Installation):
    answering: bool

    @property
    def works(self) -> bool:
        return self.running and self.answering


def local_manager(service: Service) -> Manager:
    if not (kind := {"linux": Systemd, "darwin": Launchd}.get(sys.platform)):
        raise Problem("A service needs Linux with systemd, or macOS.")
    return kind(service)


def status(manager: Manager) -> ServiceReport:
    state, launch = manager.state(), Launch.read(manager.command())
    report = ServiceReport(**vars(installation(manager, state, launch)), answering=bool(launch and launch.answers()))
    oddity = ""
    if report.answering and not report.running:
        unsure = "" if report.manager_answers else f", as far as can be told while no {manager.name} answers"
        oddity = f"The dashboard at {report.url} was started by hand{unsure}. The service needs its port."
    elif report.running and not report.answering:
        oddity = f"It does not answer yet. Its log says why: {manager.log_hint()}"
    again = f"{terminal.invocation()} service install"
    report.notes = advice(manager, report, again, failed=state.failed, oddity=oddity)
    return report


def install(manager: Manager, host: str, port: int, serve_flags: Sequence[str], keep: Sequence[str]) -> ServiceReport:
    """Everything is checked before anything is written."""
    launch, before = Launch(settings.DATA_DIR / DASHBOARD.settings_name, host, port), Launch.read(manager.command())
    state, variables = manager.state(), inherited_settings.for_dashboard(keep)
    launch.check_address(port_is_ours=state.running and before is not None and before.port == port)
    check_command(command := launch.command(*serve_flags))

    changed = write_files(manager, command, launch.settings_file, variables, before)
    if state.reachable:
        restart(manager)
        wait_until(manager, launch.answers)
    report = status(manager)
    report.changed = changed
    if keys := inherited_settings.keys_left_out(variables):
        report.notes.append(
            f"Not taken over: {', '.join(keys)}. If an agent needs one, install again with --keep NAME."
        )
    if (settings.LOGIN_REQUIRED or not is_loopback(host)) and not accounts.has_admin():
        report.notes.append(f"Login is on, and there is no admin yet. Make one with: {terminal.invocation()} user link")
    return report


def uninstall(manager: Manager) -> ServiceReport:
    launch = Launch.read(manager.command())
    files = remove_files(manager, launch)
    report = status(manager)
    report.changed = files
    report.notes = ["The data folder is as it was." if files else "There was nothing to remove."]
    if launch and launch.answers():
        report.answering, report.url = True, launch.url
        report.notes.append(f"A dashboard still answers at {launch.url}. Stop it where it was started.")
    return report


def installation(manager: Manager, state: ServiceState, launch: Launch | ReporterLaunch | None) -> Installation:
    return Installation(
        manager=manager.name,
        manager_answers=state.reachable,
        file=str(manager.file),
        installed=manager.file.exists(),
        enabled=manager.is_enabled(),
        running=state.running,
        url=launch.url if launch else None,
        command=manager.command(),
        settings_file=str(launch.settings_file) if launch else None,
    )


def check_command(command: list[str]) -> None:
    for word in command:
        if printable(word) != word:
            raise Problem(f"A service's command line cannot hold {word!r}: it has control characters, or is not UTF-8.")


def write_files(
    manager: Manager,
    command: list[str],
    settings_file: Path,
    variables: dict[str, str],
    before: Launch | ReporterLaunch | None,
) -> list[str]:
    """Also enables the service. Returns the paths that changed."""
    description = manager.describe(command, settings.DATA_DIR / f"{manager.service.stem}.log")
    manager.file.parent.mkdir(parents=True, exist_ok=True)
    texts = {manager.file: description, settings_file: inherited_settings.script(variables)}
    changed = [path for path, text in texts.items() if _write(path, text)]
    if before and before.settings_file.exists() and not before.settings_file.samefile(settings_file):
        before.settings_file.unlink()
        changed.append(before.settings_file)
    manager.enable()
    return list(map(str, changed))


def remove_files(manager: Manager, launch: Launch | ReporterLaunch | None) -> list[str]:
    """Stops the service first. Returns the paths that are gone."""
    files = [path for path in (manager.file, *([launch.settings_file] if launch else [])) if path.exists()]
    if manager.state().loaded:
        manager.stop()
    manager.remove()
    for path in files:
        path.unlink(missing_ok=True)
    return list(map(str, files))


def _write(path: Path, text: str) -> bool:
    """For the owner alone. Says whether the content is new."""
    differs = not path.exists() or path.read_bytes() != text.encode()
    ServerFolder(path.parent).write(path.name, text)
    return differs


def restart(manager: Manager) -> None:
    try:
        manager.restart()
    except Problem as problem:
        raise Problem(f"The service is installed, but was not started. {problem}") from None


def wait_until(manager: Manager, has_started: Callable[[], bool]) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not has_started() and not manager.state().failed and time.monotonic() < deadline:
        time.sleep(0.3)


def advice(manager: Manager, report: Installation, again: str, *, failed: bool, oddity: str = "") -> list[str]:
    """`again` is the command that installs the service. An `oddity` is said instead of how to start it."""
    if not report.installed:
        return [f"Install it with: {again}"]
    if report.settings_file is None:
        return [f"{manager.file} is not as it was written. Write it anew with: {again}"]
    notes = [] if report.enabled else [f"It will not start at login. Switch that on with: {again}"]
    if gone := [path for path in report.command[1:3] if not Path(path).exists()]:
        notes.append(f"It cannot start, because {gone[0]} is gone. Fix that with: {again}")
    elif oddity:
        notes.append(oddity)
    elif not report.manager_answers:
        notes += [
            f"No {manager.name} answers for this user, as in a container, under sudo or in WSL without systemd. "
            "So nothing has started the service, and only a login that has one will.",
            f"In such a login, start it with: {manager.start_hint()}",
            f"To run it here and now: {shlex.join(report.command)}",
        ]
    elif failed:
        notes.append(f"It keeps failing. Its log says why: {manager.log_hint()}")
    elif not report.running:
        notes.append(f"Start it with: {manager.start_hint()}")
    return notes
