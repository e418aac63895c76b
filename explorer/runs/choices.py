"""From what the user gave and what a repo remembers to the options of a run."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from dashboard.problems import Problem
from explorer.git.sources import RepoSource
from explorer.runs import remembered, starting
from explorer.runs.options import Options


@dataclass(frozen=True)
class Given:
    values: dict[str, Any] = field(default_factory=dict)  # by the names of `Options`, but for the exclusions
    bank: str = ""
    exclude: tuple[str, ...] = ()
    drop_exclude: tuple[str, ...] = ()
    clear_excludes: bool = False


@dataclass(frozen=True)
class Choice:
    source: RepoSource
    bank: str  # empty for the one that the repo's agents read
    options: Options
    before: Options
    #: What came from memory and is not the default, by the name of the option.
    recalled: dict[str, Any]


def choose(server: str, source: RepoSource, given: Given) -> Choice:
    values = dict(given.values)
    if "path" in values:
        values["path"] = source.subfolder(values["path"])
    memory = remembered.recall(server, source, given.bank, values.get("path"))
    kept = tuple(each for each in memory.options.exclude if not (given.clear_excludes or each in given.drop_exclude))
    options = replace(memory.options, exclude=remembered.added(kept, given.exclude), **values)
    unusual = remembered.unusual(replace(memory.options, exclude=kept))
    recalled = {name: value for name, value in unusual.items() if name not in values}
    _check(source, options, recalled)
    if memory.bank and not given.bank:
        recalled = {"bank": memory.bank, **recalled}
    return Choice(source, given.bank or memory.bank, options, memory.options, recalled)


def choose_all(server: str, sources: Sequence[RepoSource], given: Given) -> list[Choice]:
    return [choose(server, source, given) for source in {source.identity: source for source in sources}.values()]


def jobs(choices: Sequence[Choice]) -> list[starting.JobArgs]:
    """Each repo has its own options, but for the caps on dollars and tokens, where the smallest hold for all."""
    usd = min(choice.options.max_usd for choice in choices)
    tokens = min(choice.options.max_tokens for choice in choices)
    made = [
        starting.with_caps(job_args, usd, tokens) | {remembered.BEFORE: choice.before.dump()}
        for choice in choices
        for job_args in starting.args_for([choice.source], choice.bank, choice.options)
    ]
    return starting.as_batch(made)


def _check(source: RepoSource, options: Options, recalled: dict[str, Any]) -> None:
    """Before a run is recorded, so that a typing mistake is never remembered."""
    steps = (("ref", "", "branch", "HEAD"), ("path", options.path, "folder", "."))
    for name, path, noun, default in steps:
        try:
            source.check_has(options.ref, path)
        except Problem as problem:
            if name not in recalled:
                raise
            raise Problem(
                f"{problem} That {noun} is remembered from an earlier run: name another, or “{default}” for the "
                f"default (--{name} {default})."
            ) from None
