"""Installing the service, looking at it and removing it. A report holds what was seen, not what was meant."""

import shlex
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from dashboard import terminal
from dashboard.access import accounts
from dashboard.access.addresses import is_loopback
from dashboard.problems import Problem
from dashboard.server.embedded.state import ServerFolder
from dashboard.service import inherited_settings
from dashboard.service.launch import SETTINGS_FILE, Launch
from dashboard.service.launchd import Launchd
from dashboard.service.manager import Manager
from dashboard.service.systemd import Systemd
from dashboard.text import printable

START_SECONDS = 120


@dataclass
class ServiceReport:
    manager: str
    manager_answers: bool
    file: str
    installed: bool
    enabled: bool
    running: bool
    answering: bool
    url: str | None
    command: list[str]
    settings_file: str | None
    changed: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def works(self) -> bool:
        return self.running and self.answering


def local_manager() -> Manager:
    if not (kind := {"linux": Systemd, "darwin": Launchd}.get(sys.platform)):
        raise Problem("A service needs Linux with systemd, or macOS.")
    return kind()


def status(manager: Manager) -> ServiceReport:
    state, command = manager.state(), manager.command()
    launch = Launch.read(command)
    report = ServiceReport(
        manager=manager.name,
        manager_answers=state.reachable,
        file=str(manager.file),
        installed=manager.file.exists(),
        enabled=manager.is_enabled(),
        running=state.running,
        answering=bool(launch and launch.answers()),
        url=launch.url if launch else None,
        command=command,
        settings_file=str(launch.settings_file) if launch else None,
    )
    report.notes = _advice(manager, report, launch, failed=state.failed)
    return report


def install(manager: Manager, host: str, port: int, serve_flags: Sequence[str], keep: Sequence[str]) -> ServiceReport:
    """Everything is checked before anything is written."""
    launch, before = Launch(settings.DATA_DIR / SETTINGS_FILE, host, port), Launch.read(manager.command())
    state, variables = manager.state(), inherited_settings.in_force(keep)
    launch.check_address(port_is_ours=state.running and before is not None and before.port == port)
    command = launch.command(*serve_flags)
    for word in command:
        if printable(word) != word:
            raise Problem(f"A service's command line cannot hold {word!r}: it has control characters, or is not UTF-8.")
    description = manager.describe(command, settings.DATA_DIR / "service.log")

    manager.file.parent.mkdir(parents=True, exist_ok=True)
    texts = {manager.file: description, launch.settings_file: inherited_settings.script(variables)}
    changed = [path for path, text in texts.items() if _write(path, text)]
    if before and before.settings_file.exists() and not before.settings_file.samefile(launch.settings_file):
        before.settings_file.unlink()
        changed.append(before.settings_file)
    manager.enable()

    if state.reachable:
        try:
            manager.restart()
        except Problem as problem:
            raise Problem(f"The service is installed, but was not started. {problem}") from None
        _await_answer(manager, launch)
    report = status(manager)
    report.changed = list(map(str, changed))
    if keys := inherited_settings.keys_left_out(variables):
        report.notes.append(
            f"Not taken over: {', '.join(keys)}. If an agent needs one, install again with --keep NAME."
        )
    if (settings.LOGIN_REQUIRED or not is_loopback(host)) and not accounts.has_admin():
        report.notes.append(f"Login is on, and there is no admin yet. Make one with: {terminal.invocation()} user link")
    return report


def uninstall(manager: Manager) -> ServiceReport:
    launch, state = Launch.read(manager.command()), manager.state()
    files = [path for path in (manager.file, *([launch.settings_file] if launch else [])) if path.exists()]
    if state.loaded:
        manager.stop()
    manager.remove()
    for path in files:
        path.unlink(missing_ok=True)
    report = status(manager)
    report.changed = list(map(str, files))
    report.notes = ["The data folder is as it was." if files else "There was nothing to remove."]
    if launch and launch.answers():
        report.answering, report.url = True, launch.url
        report.notes.append(f"A dashboard still answers at {launch.url}. Stop it where it was started.")
    return report


def _write(path: Path, text: str) -> bool:
    """For the owner alone. Says whether the content is new."""
    differs = not path.exists() or path.read_bytes() != text.encode()
    ServerFolder(path.parent).write(path.name, text)
    return differs


def _await_answer(manager: Manager, launch: Launch) -> None:
    deadline = time.monotonic() + START_SECONDS
    while not launch.answers() and not manager.state().failed and time.monotonic() < deadline:
        time.sleep(0.3)


def _advice(manager: Manager, report: ServiceReport, launch: Launch | None, *, failed: bool) -> list[str]:
    again = f"{terminal.invocation()} service install"
    if not report.installed:
        return [f"Install it with: {again}"]
    if launch is None:
        return [f"{manager.file} is not as it was written. Write it anew with: {again}"]
    notes = [] if report.enabled else [f"It will not start at login. Switch that on with: {again}"]
    if gone := [path for path in report.command[1:3] if not Path(path).exists()]:
        notes.append(f"It cannot start, because {gone[0]} is gone. Mend that with: {again}")
    elif report.answering and not report.running:
        unsure = "" if report.manager_answers else f", as far as can be told while no {manager.name} answers"
        notes.append(f"The dashboard at {report.url} was started by hand{unsure}. The service needs its port.")
    elif not report.manager_answers:
        notes += [
            f"No {manager.name} answers for this user, as in a container, under sudo or in WSL without systemd. "
            "So nothing has started the service, and only a login that has one will.",
            f"In such a login, start it with: {manager.start_hint()}",
            f"To run it here and now: {shlex.join(report.command)}",
        ]
    elif failed or (report.running and not report.answering):
        what = "It keeps failing" if failed else "It does not answer yet"
        notes.append(f"{what}. Its log says why: {manager.log_hint()}")
    elif not report.running:
        notes.append(f"Start it with: {manager.start_hint()}")
    return notes
