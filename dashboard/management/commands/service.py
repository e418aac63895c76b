"""Keep the dashboard and its server running from login."""

import argparse
from dataclasses import asdict

from dashboard import terminal
from dashboard.management.base import DashboardCommand
from dashboard.problems import Problem
from dashboard.server import discovery
from dashboard.server.addresses import clean_url
from dashboard.service import lifecycle
from dashboard.service.lifecycle import ServiceReport
from dashboard.service.manager import Manager
from dashboard.text import printable


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        actions = parser.add_subparsers(metavar="ACTION", required=True)
        for function in (_install, _status, _uninstall):
            action = actions.add_parser(function.__name__.lstrip("_"), help=function.__doc__)
            action.set_defaults(act=function)
            action.add_argument("--json", action="store_true", help="print JSON")
            about = "the service's Hindsight server" if function is _install else argparse.SUPPRESS
            action.add_argument("--api-url", default=argparse.SUPPRESS, metavar="URL", help=about)
        install = actions.choices["install"]
        install.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
        install.add_argument("--port", type=int, default=8000, help="the port (default: 8000)")
        install.add_argument("--keep", action="append", default=[], metavar="NAME", help="take over this variable too")

    def run(self, options: argparse.Namespace) -> int:
        try:
            report, succeeded = options.act(lifecycle.local_manager(), options)
        except OSError as error:
            raise Problem(f"Cannot change {error.filename or 'the service'}: {error.strerror}.") from None
        if options.json:
            terminal.print_json(asdict(report))
        else:
            print(printable("\n".join(_lines(report)), "\ufffd", multiline=True))
        return 0 if succeeded else 1


def _install(manager: Manager, options: argparse.Namespace) -> tuple[ServiceReport, bool]:
    """run the dashboard now and from every login, with the settings of this shell"""
    # A malformed URL is refused here, and so is one with a password, which would stand on the command line.
    discovery.named(options.api_url)
    serve_flags = ["--api-url", clean_url(options.api_url, "--api-url")] if options.api_url else []
    report = lifecycle.install(manager, options.host, options.port, serve_flags, options.keep)
    return report, report.works or not report.manager_answers


def _status(manager: Manager, options: argparse.Namespace) -> tuple[ServiceReport, bool]:
    """say whether it is installed, enabled, running and answering; exit 1 unless it runs and answers"""
    report = lifecycle.status(manager)
    return report, report.works


def _uninstall(manager: Manager, options: argparse.Namespace) -> tuple[ServiceReport, bool]:
    """stop it and remove it, leaving the data"""
    return lifecycle.uninstall(manager), True


def _lines(report: ServiceReport) -> list[str]:
    if not report.installed:
        return ["The service is not installed.", *(f"Removed {path}" for path in report.changed), *report.notes]
    rows = {
        "Installed": (True, report.file),
        "Enabled": (report.enabled, ""),
        "Running": (report.running, ""),
        "Answering": (report.answering, report.url or ""),
    }
    return [
        f"The service is {'running' if report.running else 'installed, but not running'}.",
        *(f"  {name:<10} {'yes' if holds else 'no':<4}{detail}".rstrip() for name, (holds, detail) in rows.items()),
        *report.notes,
    ]
