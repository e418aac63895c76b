"""What `seed` and `import` share: their common flags, the run over each bank, and its report."""

import argparse
import json
from collections.abc import Sequence
from typing import Any

from dashboard import terminal
from dashboard.problems import Problem, explain
from dashboard.text import count, printable
from pages.seeding.changes import SeedPlan
from pages.seeding.formats.source import InvalidTemplate, shorten, suggest
from pages.seeding.seeder import Seeder, SeedOptions

_LISTS = ("created", "unchanged", "conflicts", "overwritten")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="show what would happen, and write nothing")
    parser.add_argument(
        "--overwrite",
        action="append",
        default=[],
        metavar="NAME",
        help="replace what conflicts under this name, or KIND:NAME for one part of a page; may be repeated",
    )
    parser.add_argument("--overwrite-all", action="store_true", help="replace everything that conflicts")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(seeder: Seeder, banks: Sequence[str], choices: SeedOptions, options: argparse.Namespace) -> int:
    def tokens_for(plan: SeedPlan) -> set[str]:
        spellings = [(change, {change.name, f"{change.kind}:{change.name}"}) for change in plan.changes]
        known = {name for change in plan.changes for name in (change.name, f"text:{change.name}")}
        for name in set(options.overwrite) - known - {name for _, names in spellings for name in names}:
            raise Problem(f"--overwrite: nothing is called “{shorten(name)}”. {suggest(name, known)}")
        wanted = [change for change, names in spellings if options.overwrite_all or names & {*options.overwrite}]
        return {change.overwrite_token(plan.bank) for change in wanted if change.state == "conflict"}

    seeder.check(banks, choices)
    total: dict[str, Any] = {**{name: [] for name in _LISTS}, "builds": 0, "refreshing": 0, "notes": [], "failed": []}
    for bank in banks:
        try:
            quiet = terminal.QUIET_SECONDS if options.dry_run else 0
            with terminal.Progress(f"Comparing with {bank}", quiet=quiet) as progress:
                if options.dry_run:
                    plan = seeder.preview(bank, choices)
                    report = plan.report(tokens_for(plan))
                else:
                    report = seeder.apply(bank, choices, tokens_for, progress=progress.step)
        except Exception as error:
            if len(banks) == 1 or isinstance(error, InvalidTemplate) or (message := explain(error)) is None:
                raise
            total["failed"].append({"bank": bank, "error": message})
            terminal.note(f"{bank}: {message}")
            continue
        for name, value in report.items():
            total[name] += value
        if not options.json:
            print(printable(_described(bank, report, options.dry_run), "\ufffd", multiline=True))
    if options.json:
        total["notes"] = list(dict.fromkeys(total["notes"]))
        terminal.print_json({"status": "failed" if total["failed"] else "done", "dry_run": options.dry_run, **total})
    return 1 if total["failed"] else 0


def _described(bank: str, report: dict[str, Any], dry_run: bool) -> str:
    words = {"created": "would create" if dry_run else "created", "conflicts": "conflict"}
    words["overwritten"] = "would overwrite" if dry_run else "overwritten"
    lines = []
    for name, word in words.items():
        for entry in report[name]:
            lines.append(f"{word:<16}{entry['kind']:<10}{entry['name']}")
            for each in entry.get("differences", []):
                old, new = _excerpts(each["old"], each["new"])
                lines += [f"    {each['field']}", f"      now: {old}", f"      new: {new}"]
    created, unchanged, conflicts, overwritten = (len(report[name]) for name in _LISTS)
    counts = [f"{created} {'to create' if dry_run else 'created'}", f"{unchanged} already there"]
    counts += [f"{overwritten} {'to overwrite' if dry_run else 'overwritten'}"] if overwritten else []
    counts += [f"{conflicts} in conflict and left alone (see --overwrite)"] if conflicts else []
    builds = count(report["builds"], "paid build")
    ending = f" Afterwards {report['refreshing']:,} will go on refreshing, which costs too." * bool(
        report["refreshing"]
    )
    ending += " Nothing was written." if dry_run else ""
    return "\n".join([*lines, f"{bank}: {', '.join(counts)}; {builds}.{ending}", *report["notes"]])


def _excerpts(*values: Any) -> list[str]:
    """Two values from just before they first differ."""
    old, new = (value if isinstance(value, str) else json.dumps(value, ensure_ascii=False) for value in values)
    same = next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    start = same - 30 if same > 60 else 0
    return ["…" * bool(start) + shorten(text[start:], 100) or "(empty)" for text in (old, new)]
