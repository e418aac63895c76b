"""Survey a repo and publish its first pages."""

import argparse
import shlex
from collections.abc import Iterable
from typing import Any

from django.urls import reverse

from dashboard import terminal
from dashboard.jobs.queue import AlreadyRunning
from dashboard.management import listening
from dashboard.management.base import DashboardCommand
from dashboard.problems import Problem
from dashboard.server import connection
from dashboard.text import printable
from explorer.agents import cap_warnings
from explorer.forms import RUNNERS, OptionsForm
from explorer.git import sources
from explorer.models import Exploration
from explorer.runs import choices, progress, remarks, remembered, report_json, starting, superseded
from explorer.runs.options import STATIC, Options

_CAPS = {
    "max_usd": "the most dollars that an agent may spend, on all the repos together",
    "max_tokens": "the most tokens, likewise",
    "max_seconds": "the longest that reading one repo may take",
    "max_files": "the most files to read in one repo",
    "max_bytes": "the most bytes to read in one repo",
    "max_facts": "the most facts to send for one repo",
}
_NOT_WITH_WRITE = ("publish", "dry_run", "model", "focus", "language", "fresh", "follow", "follow_facts")
_SWITCHES = ("follow", "people")
_SHAPE_A_WIKI = ("exclude", "ref", "path", "people", "max_seconds", "max_files", "max_bytes")


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.epilog = "A repo remembers its bank, ref, path, exclusions, caps and following until you change them."
        add = parser.add_argument
        add("repos", nargs="*", metavar="REPO", help="a folder under git, or a git URL on an allowed host")
        add("--bank", metavar="ID", help="default: the bank that the repo's agents read")
        add("--ref", metavar="REF", help="the branch, tag or commit to read; default: HEAD")
        add("--path", metavar="DIR", help="one folder of the repo, such as a package of a monorepo; default: .")
        add("--runner", choices=RUNNERS, help="the agent that adds to the pages; default: static, which needs no model")
        add("--model", metavar="NAME", help="the agent's model")
        for name, meaning in _CAPS.items():
            add(f"--{name.replace('_', '-')}", metavar="N", help=f"{meaning}; default: {getattr(Options, name):,.0f}")
        add("--exclude", action="append", default=[], metavar="PATTERN", help="paths to leave out, as in .gitignore")
        add("--clear-excludes", action="store_true", help="drop the exclusions that the repo remembers")
        add("--people", action=argparse.BooleanOptionalAction, help="name who knows an area; default: yes")
        add("--follow", action=argparse.BooleanOptionalAction, help="keep the pages up with new commits; default: yes")
        add(
            "--follow-facts",
            metavar="N",
            help="facts a day that following may send to a server with a model; default: 0",
        )
        add("--focus", metavar="TEXT", help="what the agent should concentrate on")
        add("--language", metavar="NAME", help="the language of the agent's findings")
        add("--fresh", action="store_true", help="discard what agents found before, instead of continuing from it")
        add("--dry-run", action="store_true", help="print the pages and publish nothing; needs no server")
        add("--publish", type=int, metavar="RUN", help="publish an earlier dry run without exploring again")
        add("--write", metavar="DIR", help="write the pages there as Markdown and publish nothing; needs no server")
        add("--check", action="store_true", help="with --write: write nothing, and exit with 1 if they are out of date")
        add("--json", action="store_true", help="print the result as JSON")

    def run(self, options: argparse.Namespace) -> int:
        if options.write is not None:
            return _write(options)
        if options.check:
            raise Problem("--check compares the pages in a folder with the repo, so it needs --write DIR.")
        jobs = _explorations(options) if options.publish is None else _publication(options)
        server = connection.current() if options.dry_run else terminal.connect()
        results = []
        for job_args in jobs:
            if len(jobs) > 1:
                terminal.note(f"== {job_args['name']}")
            run = None
            try:
                run = _run(server, job_args)
                results.append(report_json.summary(run))
            except AlreadyRunning as problem:
                results.append(
                    {"status": "failed", "error": str(problem), "repo": job_args["source"], "bank": job_args["bank"]}
                )
            _print_result(results[-1], pages=not options.json)
            if run and run.outcome.published:
                for line in (*remarks.exclusions_unmet(run), remarks.following(run)):
                    terminal.note(line)
        whole = report_json.of_batch(results) if len(options.repos) > 1 else results[0]
        if options.json:
            terminal.print_json(whole)
        _note_next_steps([result["bank"] for result in results if result.get("published")], options.api_url)
        return int(whole["status"] not in ("done", "capped"))


def _run(server: connection.Connection, job_args: starting.JobArgs) -> Exploration:
    def show(text: str, done: int, total: int, **_: Any) -> None:
        shown.step(text, done, total)

    progress.stepped.connect(show)
    try:
        with terminal.Progress() as shown:
            return starting.run_now(server, job_args)
    finally:
        progress.stepped.disconnect(show)


def _note_next_steps(banks: list[str], api_url: str) -> None:
    if not banks:
        return
    path = reverse("pages:bank", args=banks[:1]) if len(set(banks)) == 1 else reverse("home:home")
    program, flag = terminal.invocation(), f" --api-url {shlex.quote(api_url)}" if api_url else ""
    running = listening.address()
    terminal.note(f"\nRead the wiki: {running or listening.DEFAULT}{path}")
    if not running:
        terminal.note(f"Start the dashboard first: {program}{flag}")
    terminal.note(f"Then connect an agent: {program} connect claude-code{flag}")


def _explorations(options: argparse.Namespace) -> list[starting.JobArgs]:
    given, found = _given(options), _sources(options)
    chosen = choices.choose_all(connection.current().key, found, given)
    for choice in chosen:
        _note_recalled(choice, choice.recalled)
    jobs = choices.jobs(chosen)
    if warning := cap_warnings.before(Options.load(jobs[0]["options"]), len(jobs)):
        terminal.note(warning)
    return jobs


def _write(options: argparse.Namespace) -> int:
    from explorer.wiki import command

    if not options.write.strip():
        raise Problem("--write needs a folder, such as docs/wiki.")
    if len(options.repos) > 1:
        raise Problem("--write fills one folder from one repo. Run it once for each.")
    if options.runner not in (None, STATIC):
        raise Problem(
            f"--write uses no model, so that anyone can check its pages. Leave out --runner {options.runner}."
        )
    if unfit := _flags_among(options, _NOT_WITH_WRITE):
        raise Problem(f"--write only writes files, with no server and no model, so it does not go with {unfit}.")
    given, (source,) = _given(options), _sources(options)
    # No server is named, since even finding out which one is current would call it.
    choice = choices.choose("", source, given)
    _note_recalled(choice, {name: value for name, value in choice.recalled.items() if name in _SHAPE_A_WIKI})
    return command.run(
        source, choice.options, options.write, people=options.people, check=options.check, as_json=options.json
    )


def _publication(options: argparse.Namespace) -> list[starting.JobArgs]:
    if options.repos or options.dry_run or options.bank:
        raise Problem("--publish takes the repo and the bank from the dry run, so give neither, nor --dry-run.")
    unpublished = Exploration.objects.filter(report__published=False, draft__isnull=False)
    dry_run = unpublished.filter(pk=options.publish).first() if abs(options.publish) < 2**63 else None
    if dry_run is None:
        raise Problem(f"There is no unpublished run {options.publish} whose pages are still kept.")
    given = _given(options)
    unheeded = [
        "ref",
        "path",
        "people",
        "clear_excludes",
        *["exclude"] * (not set(given.exclude) <= set(dry_run.chosen.exclude)),
    ]
    if unfit := _flags_among(options, unheeded):
        raise Problem(f"--publish writes the draft as it is, so {unfit} would change nothing. Explore the repo again.")
    superseded.check(server := connection.current(), dry_run)
    job_args = starting.args_to_publish(dry_run, server.key)
    job_args["options"] |= {name: given.values[name] for name in remembered.FOLLOWING if name in given.values}
    return [job_args]


def _given(options: argparse.Namespace) -> choices.Given:
    form = OptionsForm({**vars(options), "exclude": "\n".join(options.exclude)})
    if not form.is_valid():
        raise Problem(" ".join(f"{remarks.flag(name)}: {said[0]}" for name, said in form.errors.items()))
    return form.given()


def _sources(options: argparse.Namespace) -> list[sources.RepoSource]:
    if not options.repos:
        raise Problem("Name a repo to explore: its folder, such as “.”, or its git URL.")
    if len(options.repos) > starting.MAX_REPOS:
        raise Problem(f"At most {starting.MAX_REPOS} repos can be explored in one go.")
    return [sources.resolve(repo, any_folder=True) for repo in options.repos]


def _flags_among(options: argparse.Namespace, names: Iterable[str]) -> str:
    """Those of the flags that were given, as they were typed."""
    values = {name: getattr(options, name) for name in names}
    given = [name for name, value in values.items() if value is not None and (value is not False or name in _SWITCHES)]
    return " or ".join(remarks.flag(f"no_{name}" if values[name] is False else name) for name in given)


def _note_recalled(choice: choices.Choice, recalled: dict[str, Any]) -> None:
    if recalled:
        terminal.note(f"Remembered for {choice.source.name}: {remarks.as_flags(recalled)}")


def _print_result(result: dict[str, Any], *, pages: bool) -> None:
    for page in result.get("pages", ()) if pages else ():
        if result["dry_run"]:
            _print(f"# {page['name']}\n\n{page['markdown'].strip()}\n")
        elif page["outcome"]:
            _print(f"{page['outcome']:<10} {'/'.join(filter(None, [page['folder'], page['name']]))}")
    for line in remarks.closing(result) if "id" in result else ():
        terminal.note(line)
    if result["error"]:
        terminal.note(f"Failed: {result['error']}")


def _print(text: str) -> None:
    """A repo's control characters would steer the terminal."""
    print(printable(text, "\ufffd", multiline=True))
