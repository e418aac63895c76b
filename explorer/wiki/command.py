"""`explore REPO --write DIR [--check]`."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from dashboard import terminal
from dashboard.git import refs
from dashboard.git.repository import as_text, locate
from dashboard.git.snapshot import Snapshot, wiki_files
from dashboard.problems import Problem
from dashboard.text import count, printable
from explorer.citations import forges
from explorer.git import reading, sources
from explorer.git.sources import RepoSource
from explorer.runs.options import STATIC, Options
from explorer.survey import Survey, survey
from explorer.wiki import rendering, settings
from explorer.wiki.folder import Outcome, WikiFolder
from explorer.wiki.links import Linker
from explorer.wiki.settings import WikiSettings

_FINDINGS = {"created": "missing", "updated": "outdated", "removed": "obsolete", "unchanged": "unchanged"}


def run(
    source: RepoSource, options: Options, directory: str, *, check: bool, as_json: bool, people: bool | None = None
) -> int:
    """Writes the wiki, or with `check` only compares it. Returns the exit status. `people` is as it was given."""
    tip = reading.latest(source.location, options)
    repo = locate(sources.folder_of(source.location))
    if repo.shallow:
        raise Problem(
            f"{source.name} is a shallow clone, and the pages are made from the whole history. "
            "Run git fetch --unshallow; in GitHub Actions, give actions/checkout fetch-depth: 0."
        )
    folder = WikiFolder(directory, repo)
    recorded = folder.own.get(wiki_files.SETTINGS)
    chosen = (WikiSettings() if recorded is None else settings.parse(recorded, folder.path)).updated(options, people)
    # A CI clone has a remote even where the author's repo had none.
    if not chosen.forge and (recorded is None or not check):
        chosen = replace(chosen, forge=forges.known_home(repo.remote) or "")
    with terminal.Progress("Opening the repo", quiet=terminal.QUIET_SECONDS) as progress:
        surveyed = _survey(source, tip.commit, chosen.applied_to(options), chosen.name, progress)
    names = {page.name: rendering.file_name(page) for page in surveyed.pages}
    linker = Linker(names, folder.place, chosen.forge, refs.short_name(options.ref) or "HEAD")
    files = {wiki_files.SETTINGS: replace(chosen, name=surveyed.repo).text} | rendering.render(surveyed, linker)
    outcomes = folder.plan(files)
    if not check:
        folder.write(files, outcomes)
    result = _result(source, surveyed, folder, outcomes, check=check)
    if as_json:
        terminal.print_json(result)
    else:
        _print(result, directory)
    _remark(result, [pattern for pattern in chosen.exclude if pattern not in options.exclude], check=check)
    if not (check or as_json):
        terminal.note("Add this line to AGENTS.md:")
        print(result["agents_line"])
    return int(result["status"] == "outdated")


def _survey(source: RepoSource, commit: str, options: Options, name: str, progress: terminal.Progress) -> Survey:
    # Without merges, since the one that lands a wiki is made after it and would put it out of date.
    with Snapshot(
        sources.folder_of(source.location),
        commit=commit,
        folder=options.path,
        merges=False,
        exclude=options.exclude,
        limits=options.limits,
        cache_dir=reading.cache_dir(),
    ) as snapshot:
        surveyed = survey(
            snapshot,
            name=name,
            progress=progress.step,
            people=options.people,
            max_seconds=options.max_seconds,
            cache_dir=reading.cache_dir(),
        )
    if surveyed.out_of_time:
        raise Problem(
            f"The survey did not finish in {options.max_seconds:g} seconds, so nothing was written or compared. "
            "Raise --max-seconds."
        )
    return surveyed


def _result(
    source: RepoSource, surveyed: Survey, folder: WikiFolder, outcomes: Mapping[str, Outcome], *, check: bool
) -> dict[str, Any]:
    outdated = check and any(outcome != "unchanged" for outcome in outcomes.values())
    said = {name: _FINDINGS[outcome] if check else outcome for name, outcome in outcomes.items()}
    index = printable(as_text(((folder.place or folder.path) / wiki_files.INDEX).as_posix()))
    return {
        "status": "outdated" if outdated else "capped" if surveyed.coverage.capped else "done",
        "error": "",
        "repo": source.location,
        "commit": surveyed.commit,
        "runner": STATIC,
        "published": False,
        "pages": [
            {"name": page.name, "folder": page.folder, "file": rendering.file_name(page), "markdown": page.markdown}
            for page in surveyed.pages
        ],
        "coverage": asdict(surveyed.coverage),
        "directory": as_text(folder.path),
        "files": [{"name": name, "outcome": outcome} for name, outcome in said.items()],
        "agents_line": f"Before changing code, read `{index}`: it maps the components, conventions and decisions.",
    }


def _print(result: dict[str, Any], directory: str) -> None:
    for file in result["files"]:
        if file["outcome"] != "unchanged":
            print(f"{file['outcome']:<10} {printable(as_text(directory)).rstrip('/')}/{file['name']}", flush=True)


def _remark(result: dict[str, Any], recorded_exclusions: list[str], *, check: bool) -> None:
    for note in result["coverage"]["notes"]:
        terminal.note(note)
    if recorded_exclusions:
        terminal.note(f"Left out, as {wiki_files.SETTINGS} says: {', '.join(recorded_exclusions)}")
    changed = sum(file["outcome"] != "unchanged" for file in result["files"])
    if not changed:
        terminal.note("The wiki is up to date.")
    elif check:
        terminal.note(f"The wiki is out of date in {count(changed, 'file')}. Run this without --check and commit them.")
