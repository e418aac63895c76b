"""Point a coding agent at this server."""

import argparse
import sys
import textwrap
from collections.abc import Iterator

from dashboard import terminal
from dashboard.management.base import DashboardCommand
from dashboard.plugins.catalog import AGENT_LABELS
from dashboard.problems import Problem
from dashboard.repos.connect import mcp, people, plans
from dashboard.server import connection as connections
from dashboard.text import printable


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        agents = f"one of {', '.join(AGENT_LABELS)}; or {mcp.AGENT}, for the recipe for any MCP client"
        parser.add_argument("agent", metavar="AGENT", type=str.lower, choices=[*AGENT_LABELS, mcp.AGENT], help=agents)
        naming = parser.add_mutually_exclusive_group()
        naming.add_argument("--person", metavar="NAME", help="store this name, and this machine's, with conversations")
        naming.add_argument("--no-person", action="store_true", help="stop storing them")
        parser.add_argument("--yes", "-y", action="store_true", help="make the change without asking")
        parser.add_argument("--dry-run", action="store_true", help="show the change, and make none")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def run(self, options: argparse.Namespace) -> int:
        person = "" if options.no_person else None if options.person is None else people.clean_name(options.person)
        if options.agent == mcp.AGENT:
            if person is not None:
                raise Problem("An MCP client has no setting that names the person. Only a plugin can do that.")
            plan = plans.for_mcp(terminal.connect())
        else:
            target, file = plans.prepare(connections.current(), options.agent)
            plan = plans.for_agent(terminal.connect(), target, file, person)

        def say(text: str) -> None:
            print(
                printable(text, "\ufffd", multiline=True), file=sys.stderr if options.json else sys.stdout, flush=True
            )

        status, backups = "unchanged", []
        if plan.has_changes:
            say("\n".join(_preview(plan)))
        if plan.notes:
            say("\n".join(f"Note: {note}\n" for note in plan.notes))
        plans.check_writable(plan)
        if plan.has_changes and options.dry_run:
            status = "dry-run"
            say("Dry run: nothing was changed.")
        elif plan.has_changes:
            if not (options.yes or _confirmed()):
                raise Problem("Nothing was changed. Answer y, or pass --yes, to make this change.")
            status, backups = "connected", plans.apply(connections.current(), plan)
            say("\n".join([f"Connected to {plan.server.url}.", *(f"Backup: {backup}" for backup in backups)]))
        elif options.agent != mcp.AGENT:
            say(f"Already connected to {plan.server.url}: nothing to change.")
        for number, step in enumerate(plan.steps, 1):
            say(f"\n{number}. {step.text}\n{textwrap.indent(step.code, '     ')}".rstrip())
        if options.json:
            terminal.print_json(
                {
                    "status": status,
                    "agent": options.agent,
                    "server": plan.server.url,
                    "person": plan.person or None,
                    "changed": [str(edit.file.path) for edit in plan.edits],
                    "changes": [
                        {"path": str(edit.file.path), **change._asdict()}
                        for edit in plan.edits
                        for change in edit.changes
                    ],
                    "backups": [*map(str, backups)],
                    "banks": plan.routes.banks,
                    "bank_changes": plan.bank_changes,
                    "steps": [*map(str, plan.steps), *plan.notes],
                }
            )
        return 0


def _preview(plan: plans.ConnectPlan) -> Iterator[str]:
    for edit in plan.edits:
        yield f"{edit.file.name}{' (new)' * (edit.file.content is None)}"
        for key, old, new in edit.changes:
            yield from (f"  {sign} {key}: {value}" for sign, value in (("-", old), ("+", new)) if value)
        if not edit.changes:
            yield "  Saved as plain UTF-8, which is all that the plugin reads."
        yield ""
    if plan.bank_changes:
        yield from (f"On {plan.server.url}", *(f"  {change}" for change in plan.bank_changes), "")


def _confirmed() -> bool:
    print("Make this change? [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not (sys.stdin and sys.stdin.isatty()):
        print(file=sys.stderr)
    return answer.strip().lower() in ("y", "yes")
