"""The second service, which keeps this machine reporting to the team's dashboard."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from dashboard import terminal
from dashboard.repos.team import sending
from dashboard.service import inherited_settings, lifecycle
from dashboard.service.launch import ReporterLaunch
from dashboard.service.manager import REPORTER, Manager

OVERDUE = timedelta(seconds=3 * sending.REPEAT_SECONDS)


@dataclass(kw_only=True)
class ReporterReport(lifecycle.Installation):
    #: When a report to `url` was last tried, and why it did not arrive.
    last_report_at: datetime | None
    last_error: str | None

    @property
    def is_overdue(self) -> bool:
        return self.last_report_at is None or timezone.now() - self.last_report_at > OVERDUE

    @property
    def works(self) -> bool:
        return self.running and not self.last_error and not self.is_overdue


def status(manager: Manager) -> ReporterReport:
    state, launch = manager.state(), ReporterLaunch.read(manager.command())
    attempt = _last_attempt(launch) if launch else None
    report = ReporterReport(
        **vars(lifecycle.installation(manager, state, launch)),
        last_report_at=attempt.at if attempt else None,
        last_error=attempt.error or None if attempt else None,
    )
    again = f"{terminal.invocation()} service install --report {report.url or 'URL'}"
    if launch and launch.machine:
        again += f" --machine={shlex.quote(launch.machine)}"
    report.notes = lifecycle.advice(manager, report, again, failed=state.failed)
    if launch and not _shares_data(launch):
        folder = launch.settings_file.parent
        report.notes.append(f"To see its last report, set DASHBOARD_DATA_DIR to its data folder, {folder}.")
    elif report.running and report.is_overdue:
        report.notes.append(f"It has sent nothing lately. Its log may say why: {manager.log_hint()}")
    return report


def install(manager: Manager, url: str, keep: Sequence[str], machine: str = "") -> ReporterReport:
    """A first report proves the address and the token before anything is written."""
    destination, variables = sending.Destination.of(url), inherited_settings.for_reporter(keep)
    launch = ReporterLaunch(settings.DATA_DIR / REPORTER.settings_name, destination.url, machine)
    lifecycle.check_command(launch.command())
    try:
        receipt = sending.report_once(destination, machine)
        notes = [f"Reported as {receipt.person} on {receipt.machine}.", *receipt.notes]
    except sending.Unreachable:
        notes = ["The first report did not arrive, so the address and token are unproven. The reporter keeps trying."]

    before = ReporterLaunch.read(manager.command())
    changed = lifecycle.write_files(manager, launch.command(), launch.settings_file, variables, before)
    if manager.state().reachable:
        lifecycle.restart(manager)
        # Taken only now, because the reporter that was replaced may have sent one more.
        ours = _last_attempt(launch)
        lifecycle.wait_until(manager, lambda: _last_attempt(launch) not in (ours, None))
    report = status(manager)
    report.changed, report.notes = changed, [*notes, *report.notes]
    return report


def uninstall(manager: Manager) -> ReporterReport:
    removed = lifecycle.remove_files(manager, ReporterLaunch.read(manager.command()))
    report = status(manager)
    report.changed = removed
    report.notes = ["The team's dashboard keeps its last report." if removed else "There was nothing to remove."]
    return report


def _shares_data(launch: ReporterLaunch) -> bool:
    return launch.settings_file.parent.resolve() == Path(settings.DATA_DIR).resolve()


def _last_attempt(launch: ReporterLaunch) -> sending.Attempt | None:
    attempt = sending.last_attempt()
    return attempt if attempt and attempt.url == launch.url and _shares_data(launch) else None
