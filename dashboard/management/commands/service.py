"""Keep the dashboard and its server running from login, or keep this machine reporting to the team's."""

import argparse
from dataclasses import asdict
from typing import NamedTuple

from dashboard import terminal
from dashboard.management.base import DashboardCommand
from dashboard.problems import Problem
from dashboard.server import discovery
from dashboard.server.addresses import clean_url
from dashboard.service import lifecycle, reporter
from dashboard.service.lifecycle import ServiceReport
from dashboard.service.manager import DASHBOARD, REPORTER
from dashboard.service.reporter import ReporterReport
from dashboard.templatetags.ui import since
from dashboard.text import printable


class Outcome(NamedTuple):
    succeeded: bool
    dashboard: ServiceReport | None = None
    """None with --report."""
    reporter: ReporterReport | None = None


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        actions = parser.add_subparsers(metavar="ACTION", required=True)
        for function in (_install, _status, _uninstall):
            action = actions.add_parser(function.__name__.lstrip("_"), help=function.__doc__)
            action.set_defaults(act=function)
            action.add_argument("--json", action="store_true", help="print JSON")
            about = "the service's Hindsight server" if function is _install else argparse.SUPPRESS
            action.add_argument("--api-url", default=argparse.SUPPRESS, metavar="URL", help=about)
            if function is not _install:
                action.add_argument("--report", nargs="?", const="", metavar="URL", help="only the reporter")
        install = actions.choices["install"]
        about = "instead, keep reporting to the team's dashboard, with DASHBOARD_REPORT_TOKEN"
        install.add_argument("--report", metavar="URL", help=about)
        install.add_argument("--machine", default="", metavar="NAME", help="with --report: instead of the host's name")
        install.add_argument("--host", help="the address to listen on (default: 127.0.0.1)")
        install.add_argument("--port", type=int, help="the port (default: 8000)")
        install.add_argument("--keep", action="append", default=[], metavar="NAME", help="take over this variable too")

    def run(self, options: argparse.Namespace) -> int:
        try:
            succeeded, dashboard, reporting = options.act(options)
        except OSError as error:
            raise Problem(f"Cannot change {error.filename or 'the service'}: {error.strerror}.") from None
        if options.json:
            own = asdict(reporting) if reporting else None
            terminal.print_json(asdict(dashboard) | {"reporter": own} if dashboard else own)
        else:
            # A machine that has only the reporter is not told to install a dashboard.
            has_news = dashboard and (dashboard.installed or dashboard.changed or dashboard.answering)
            reports = [dashboard if has_news or not reporting else None, reporting]
            print(printable("\n\n".join("\n".join(_lines(each)) for each in reports if each), "\ufffd", multiline=True))
        return 0 if succeeded else 1


def _install(options: argparse.Namespace) -> Outcome:
    """run the dashboard now and from every login, with the settings of this shell"""
    if options.report is not None:
        if options.host is not None or options.port is not None or options.api_url:
            raise Problem("--report goes with none of --host, --port and --api-url: the reporter uses no server here.")
        reporting = reporter.install(lifecycle.local_manager(REPORTER), options.report, options.keep, options.machine)
        return Outcome(reporting.running or not reporting.manager_answers, reporter=reporting)
    if options.machine:
        raise Problem("--machine goes with --report URL.")
    # A malformed URL is refused here, and so is one with a password, which would stand on the command line.
    discovery.named(options.api_url)
    serve_flags = ["--api-url", clean_url(options.api_url, "--api-url")] if options.api_url else []
    host, port = "127.0.0.1" if options.host is None else options.host, 8000 if options.port is None else options.port
    report = lifecycle.install(lifecycle.local_manager(DASHBOARD), host, port, serve_flags, options.keep)
    return Outcome(report.works or not report.manager_answers, report, _installed_reporter())


def _status(options: argparse.Namespace) -> Outcome:
    """say whether it is installed, enabled, running and answering; exit 1 unless all that is installed works"""
    if options.report is not None:
        own = reporter.status(lifecycle.local_manager(REPORTER))
        return Outcome(own.works, reporter=own)
    report, reporting = lifecycle.status(lifecycle.local_manager(DASHBOARD)), _installed_reporter()
    works = reporting.works and (report.works or not report.installed) if reporting else report.works
    return Outcome(works, report, reporting)


def _uninstall(options: argparse.Namespace) -> Outcome:
    """stop and remove it and the reporter, leaving the data"""
    manager = lifecycle.local_manager(REPORTER)
    if options.report is not None:
        return Outcome(True, reporter=reporter.uninstall(manager))
    report = lifecycle.uninstall(lifecycle.local_manager(DASHBOARD))
    return Outcome(True, report, reporter.uninstall(manager) if manager.file.exists() else None)


def _installed_reporter() -> ReporterReport | None:
    manager = lifecycle.local_manager(REPORTER)
    return reporter.status(manager) if manager.file.exists() else None


def _lines(report: ServiceReport | ReporterReport) -> list[str]:
    what = "service" if isinstance(report, ServiceReport) else "reporter"
    if not report.installed:
        return [f"The {what} is not installed.", *(f"Removed {path}" for path in report.changed), *report.notes]
    rows = {"Installed": (True, report.file), "Enabled": (report.enabled, ""), "Running": (report.running, "")}
    if isinstance(report, ServiceReport):
        rows["Answering"] = (report.answering, report.url or "")
    elif report.last_error:
        rows["Reported"] = (False, f"last tried {since(report.last_report_at)}. {report.last_error}")
    elif report.last_report_at:
        rows["Reported"] = (True, f"{since(report.last_report_at)}, to {report.url}")
    else:
        rows["Reported"] = (False, report.url or "")
    return [
        f"The {what} is {'running' if report.running else 'installed, but not running'}.",
        *(f"  {name:<10} {'yes' if holds else 'no':<4}{detail}".rstrip() for name, (holds, detail) in rows.items()),
        *report.notes,
    ]
