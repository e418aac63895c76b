"""Survey a repo and publish its first pages."""

import argparse
from typing import Any

from dashboard import terminal
from dashboard.jobs.queue import AlreadyRunning
from dashboard.management.base import DashboardCommand
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.text import dollars, printable
from explorer.forms import RUNNERS, OptionsForm
from explorer.git import sources
from explorer.models import Exploration
from explorer.runs import report_json, starting, superseded
from explorer.runs.options import Options
from explorer.runs.reports import CAP_NAMES

_CAPS = {
    "max_usd": "the most dollars that an agent may spend, on all the repos together",
    "max_tokens": "the most tokens, likewise",
    "max_seconds": "the longest that reading one repo may take",
    "max_files": "the most files to read in one repo",
    "max_bytes": "the most bytes to read in one repo",
    "max_facts": "the most facts to send for one repo",
}


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        add = parser.add_argument
        add("repos", nargs="*", metavar="REPO", help="a folder under git, or a git URL on an allowed host")
        add("--bank", metavar="ID", help="default: the bank that the repo's agents read")
        add("--runner", choices=RUNNERS, help="the agent that adds to the pages; default: static, which needs no model")
        add("--model", metavar="NAME", help="the agent's model")
        for name, meaning in _CAPS.items():
            add(f"--{name.replace('_', '-')}", metavar="N", help=f"{meaning}; default: {getattr(Options, name):,.0f}")
        add("--exclude", action="append", default=[], metavar="PATTERN", help="paths to leave out, as in .gitignore")
        add("--focus", metavar="TEXT", help="what the agent should concentrate on")
        add("--language", metavar="NAME", help="the language of the agent's findings")
        add("--fresh", action="store_true", help="discard what agents found before, instead of continuing from it")
        add("--dry-run", action="store_true", help="print the pages and publish nothing; needs no server")
        add("--publish", type=int, metavar="RUN", help="publish an earlier dry run without exploring again")
        add("--json", action="store_true", help="print the result as JSON")

    def run(self, options: argparse.Namespace) -> int:
        jobs = _publication(options) if options.publish else _explorations(options)
        server = connection.current() if options.dry_run else terminal.connect()
        results = []
        for job_args in jobs:
            if len(jobs) > 1:
                terminal.note(f"== {job_args['name']}")
            try:
                results.append(report_json.summary(starting.run_now(server, job_args, terminal.note)))
            except AlreadyRunning as problem:
                results.append(
                    {"status": "failed", "error": str(problem), "repo": job_args["source"], "bank": job_args["bank"]}
                )
            _print_result(results[-1], pages=not options.json)
        whole = report_json.of_batch(results) if len(options.repos) > 1 else results[0]
        if options.json:
            terminal.print_json(whole)
        return int(whole["status"] not in ("done", "capped"))


def _explorations(options: argparse.Namespace) -> list[starting.JobArgs]:
    if not options.repos:
        raise Problem("Name a repo to explore: its folder, such as “.”, or its git URL.")
    if len(options.repos) > starting.MAX_REPOS:
        raise Problem(f"At most {starting.MAX_REPOS} repos can be explored in one go.")
    form = OptionsForm({**vars(options), "exclude": "\n".join(options.exclude)})
    if not form.is_valid():
        raise Problem(" ".join(f"--{name.replace('_', '-')}: {said[0]}" for name, said in form.errors.items()))
    found = [sources.resolve(repo, any_folder=True) for repo in options.repos]
    return starting.args_for(found, form.cleaned_data["bank"], form.options())


def _publication(options: argparse.Namespace) -> list[starting.JobArgs]:
    if options.repos or options.dry_run or options.bank:
        raise Problem("--publish takes the repo and the bank from the dry run, so give neither, nor --dry-run.")
    unpublished = Exploration.objects.filter(report__published=False, draft__isnull=False)
    dry_run = unpublished.filter(pk=options.publish).first() if abs(options.publish) < 2**63 else None
    if dry_run is None:
        raise Problem(f"There is no unpublished run {options.publish} whose pages are still kept.")
    superseded.check(server := connection.current(), dry_run)
    return [starting.args_to_publish(dry_run, server.key)]


def _print_result(result: dict[str, Any], *, pages: bool) -> None:
    for page in result.get("pages", ()) if pages else ():
        if result["dry_run"]:
            _print(f"# {page['name']}\n\n{page['markdown'].strip()}\n")
        elif page["outcome"]:
            _print(f"{page['outcome']:<10} {'/'.join(filter(None, [page['folder'], page['name']]))}")
    for line in _remarks(result) if "id" in result else ():
        terminal.note(line)
    if result["error"]:
        terminal.note(f"Failed: {result['error']}")


def _print(text: str) -> None:
    """A repo's control characters would steer the terminal."""
    print(printable(text, "\ufffd", multiline=True))


def _remarks(result: dict[str, Any]) -> list[str]:
    facts, spend, claims = result["facts"], result["spend"], result["claims"]
    remarks = list(result["coverage"].get("notes", ()))
    if spend["responses"]:
        price = dollars(spend["usd"]) if spend["priced"] else "no known price"
        remarks.append(f"Spent {spend['tokens']:,} tokens ({price}).")
        remarks.append(f"Claims kept: {claims['kept']}. Dropped: {claims['dropped']}.")
    if result["cap"]:
        remarks.append(f"Stopped at the cap on {CAP_NAMES[result['cap']]}.")
    if left := result["coverage"]["pages_left"]:
        remarks.append(f"The agent has yet to finish: {', '.join(left)}. Run the same command again to continue.")
    if any(page["outcome"] == "conflict" for page in result["pages"]):
        remarks.append("Pages marked conflict hold someone else's text and were left alone. The dashboard has a diff.")
    if result["pages"] and not any(page["outcome"] for page in result["pages"]):
        remarks.append(
            f"Nothing was published. “explore --publish {result['id']}” writes these pages and up to "
            f"{facts['chosen']:,} facts to {result['bank']}."
        )
    elif result["status"] in ("done", "capped"):
        remarks.append(f"Sent {facts['sent']:,} new or changed facts to {result['bank']}.")
    return remarks
