"""Say for each repo and agent whether memory works."""

import argparse
import shutil
import textwrap
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dashboard import terminal
from dashboard.management.base import DashboardCommand
from dashboard.plugins.catalog import agent_label
from dashboard.plugins.machine import Machine
from dashboard.problems import Problem
from dashboard.repos.diagnosis.findings import VERDICTS
from dashboard.repos.reports.report import AgentReport, RepoReport, ScanReport
from dashboard.repos.reports.report_json import summary
from dashboard.repos.scan import scanner
from dashboard.repos.team import sending
from dashboard.repos.team.composing import compose
from dashboard.repos.templatetags.repos import git_words
from dashboard.templatetags.ui import since
from dashboard.text import count, printable

WAIT_SECONDS = 120
_INDENT = " " * 15


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--home", type=Path, metavar="DIR", help="read this home folder, such as a copy of another's"
        )
        parser.add_argument(
            "--tmp", type=Path, metavar="DIR", help="read the unified plugin's logs from this temp folder"
        )
        parser.add_argument("--offline", action="store_true", help="read files only, with no server and no history")
        parser.add_argument(
            "--report", metavar="URL", help="send the findings to the team's dashboard, with DASHBOARD_REPORT_TOKEN"
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="with --report: print what would go, and send nothing"
        )
        parser.add_argument("--watch", action="store_true", help="with --report: keep reporting until stopped")
        parser.add_argument("--machine", default="", metavar="NAME", help="with --report: instead of the host's name")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def run(self, options: argparse.Namespace) -> int:
        home, tmp = options.home and options.home.expanduser(), options.tmp and options.tmp.expanduser()
        if home and not home.is_dir():
            raise Problem(f"--home: {home} is not a folder.")
        if options.report is not None:
            return _report(options, Machine.at(home, tmp), is_copy=bool(home or tmp))
        if options.dry_run or options.watch or options.machine:
            raise Problem("--dry-run, --watch and --machine go with --report URL.")
        connection = None if options.offline else terminal.connect()
        report = None
        if connection and not (home or tmp):
            report = scanner.scan(connection, wait=WAIT_SECONDS)
        report = report or scanner.scan_once(Machine.at(home, tmp), connection)
        if tmp and not tmp.is_dir():
            report.notices.append(f"--tmp: `{tmp}` is not a folder, so no log of the unified plugin was read.")
        result = summary(report)
        if options.json:
            terminal.print_json(result)
        else:
            print(printable("\n".join(_lines(report)), "\ufffd", multiline=True))
        if report.server_error:
            terminal.note(f"The banks could not be read. {report.server_error}")
        return int(bool(report.server_error) or any(agent["verdict"] == "failing" for agent in result["agents"]))


def _report(options: argparse.Namespace, machine: Machine, *, is_copy: bool) -> int:
    if options.watch and (options.dry_run or options.json):
        raise Problem("--watch goes with neither --dry-run nor --json.")
    destination = None if options.dry_run else sending.Destination.of(options.report)
    if destination and options.watch:
        with suppress(KeyboardInterrupt):
            sending.watch(destination, machine, options.machine)
        return 0
    report = compose(scanner.read_once(machine) if is_copy else scanner.read_with_history(machine), options.machine)
    if destination is None:
        terminal.print_json(report.model_dump(mode="json"))
        return 0
    receipt = sending.send(destination, report)
    if options.json:
        terminal.print_json({"status": "sent"} | receipt.model_dump())
    else:
        for agent in receipt.agents:
            print(
                _wrapped(
                    f"{agent_label(agent.agent)}{agent.repo and f' in {agent.repo}'}: {agent.cause}", agent.verdict
                )
            )
            if agent.fix:
                print(_wrapped(f"Fix: {agent.fix}"))
        if not report.agents:
            print(f"No Hindsight plugin was found in {machine.home}.")
        print(f"Reported as {receipt.person} on {receipt.machine}: {destination.url}/team/")
    for note in receipt.notes:
        terminal.note(note)
    return int(any(agent.verdict == "failing" for agent in receipt.agents))


def _lines(report: ScanReport) -> Iterator[str]:
    for repo in report.repos:
        yield _heading(repo)
        for agent in repo.agents:
            yield from _agent(agent)
        if not repo.agents:
            yield _wrapped(repo.cause, "  ")
        for risk in repo.warnings:
            yield _wrapped(f"{risk.text} {risk.fix}", "  warning")
        yield ""
    if report.unused:
        yield "Not used in any repo yet"
        for agent in report.unused:
            yield from _agent(agent)
        yield ""
    for notice in report.notices:
        yield _wrapped(notice, "Note")
    agents = [agent for repo in report.repos for agent in repo.agents if not agent.shared] + report.unused
    counts = Counter(agent.verdict for agent in agents)
    yield ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS if counts[verdict]) or (
        f"No Hindsight plugin was found in {report.home}. To set one up, run `connect AGENT`."
    )


def _heading(repo: RepoReport) -> str:
    details = [
        repo.shown_path,
        repo.git.state and f"git {git_words({'state': repo.git.state, 'behind': repo.git.behind}).lower()}",
        "" if repo.pages is None else count(repo.pages, "page"),
        repo.survey and f"survey {repo.survey}",
    ]
    return f"{repo.name or 'Unattributed: these records name no repo'}  {', '.join(filter(None, details))}".rstrip()


def _agent(agent: AgentReport) -> Iterator[str]:
    details = [
        f"{agent.label} ({agent.plugin_label})" if agent.agent else agent.label,
        agent.bank and f"bank {agent.bank}",
        f"recalled {since(agent.recall_at)}" if agent.recall in ("ok", "empty") else "",
        f"retained {since(agent.retain_at)}" if agent.retain_at else "",
    ]
    yield _wrapped(", ".join(filter(None, details)), f"  {agent.verdict}")
    if agent.shared:
        yield _wrapped("Its bank names no repo, so its records are under Unattributed.")
        return
    yield _wrapped(agent.cause)
    if agent.fix:
        yield _wrapped(f"Fix: {agent.fix}")


def _wrapped(text: str, label: str = "") -> str:
    width = min(max(shutil.get_terminal_size((120, 24)).columns, 60), 140)
    first = label.ljust(len(_INDENT))
    return textwrap.fill(
        text, width, initial_indent=first, subsequent_indent=_INDENT, break_long_words=False, break_on_hyphens=False
    )
