"""Kinds of change that recur, such as adding a route, with the places that such commits touch."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.history.files import Change

MIN_COMMITS = 3
#: Only the latest commits of a kind count, since the way to do a thing changes.
LATEST = 20
MAX_PLACES = 8
MAX_OWN_KINDS = 8
OFTEN = 0.35

ROUTE, SETTING, COLUMN = "a route", "a setting", "a column or migration"
COMMAND, JOB = "a command or flag", "a job"
_WORDS = {
    ROUTE: {"route", "endpoint", "api"},
    SETTING: {"setting", "option", "config", "configuration", "env", "variable", "var"},
    COMMAND: {"command", "subcommand", "flag", "option", "cli"},
    JOB: {"job", "task", "worker", "cron", "cronjob"},
}
_ADDS = re.compile(
    r"(?i)(?:^\W*|[:\])] +)(?:add(?:s|ed|ing)?|introduc\w+|implement\w*|creat\w+|new) +(.+?)"
    r"(?= (?:to|for|in|into|on|of|with|from|that|which|when|as|and|by|at|so|via|if)\b| ?[(,;]|\.? *$)"
)
_MIGRATION = re.compile(
    r"(?i)(?:^|/)(?:migrations?|migrate|alembic/versions|drizzle|changelog)/(?:.*/)?(?:v?\d|[0-9a-f]{12}_)"
)
_NO_KIND = re.compile(r"tests?|specs?|docs?|support|type|file|util|index|main|app|src|lib|core|code|common|migration")


class Spot(NamedTuple):
    path: str  # a file, or with a closing slash a folder in which the commits touch different files
    usual: bool  # more than half of the commits touch it


class Recipe(NamedTuple):
    thing: str  # what is added, as "a route"
    spots: list[Spot]
    example: Change


def recipes(changes: list[Change], inventory: Inventory, declaring: Mapping[str, Collection[str]]) -> list[Recipe]:
    """`declaring` has the files that declare each of the things that the survey knows, such as routes.

    A subject alone makes no kind: the commit must also touch such a file, or one that is named after the thing.
    """
    known: dict[str, list[Change]] = {thing: [] for thing in (ROUTE, SETTING, COLUMN, COMMAND, JOB)}
    own: dict[str, list[Change]] = defaultdict(list)
    migrations = set(filter(_MIGRATION.search, {path for change in changes for path in change.paths}))
    oldest = {path: change.commit.short for change in changes for path in change.paths if path in migrations}
    for change in changes:
        brought = [path for path in change.paths if oldest.get(path) == change.commit.short]
        if 0 < len(brought) <= 2 and inventory.roles[brought[0]] is not Role.TEST:
            known[COLUMN].append(change)
        words = _added(change.commit.subject)
        if not words or _NO_KIND.fullmatch(words[-1]):
            continue
        things = [thing for thing, names in _WORDS.items() if not names.isdisjoint(words[-2:])]
        things = [thing for thing in things if any(path in declaring[thing] for path in change.paths)]
        for thing in things:
            if thing == SETTING and brought:  # it is kept in a column
                continue
            known[thing].append(change)
        if not things and any(words[-1] in _words(path) for path in change.paths if path in inventory.sources):
            own[f"{'an' if re.match('[aeio]|u[^s]', words[-1]) else 'a'} {words[-1]}"].append(change)
    frequent = sorted(own.keys() - known.keys(), key=lambda thing: (-len(own[thing]), thing))[:MAX_OWN_KINDS]
    kinds = known | {thing: own[thing] for thing in sorted(frequent)}
    return [recipe for thing, found in kinds.items() if (recipe := _recipe(thing, found[:LATEST], inventory))]


def _added(subject: str) -> list[str]:
    """Of "feat: add a timeout middleware for Deno", the words "a timeout middleware"."""
    found = _ADDS.search(subject)
    return _words(found[1]) if found else []


def _words(text: str) -> list[str]:
    words = re.findall(r"[A-Z]{2,}(?![a-z])|[A-Za-z][a-z]+", text)
    return [re.sub(r"(?<=..[^siu])s$", "", re.sub(r"ies$", "y", word.lower())) for word in words]


def _recipe(thing: str, changes: list[Change], inventory: Inventory) -> Recipe | None:
    # One change may have been made on several branches, or reverted and made again.
    if len({change.commit.subject.rpartition("] ")[2].partition(" (#")[0] for change in changes}) < MIN_COMMITS:
        return None
    spots = _spots(changes, inventory)
    if not any(spot.usual for spot in spots):
        return None

    def fit(change: Change) -> float:
        """It touches the usual places and little else."""
        touched = [spot for spot in spots if any(path.startswith(spot.path) for path in change.paths)]
        return sum(1 + spot.usual for spot in touched) + bool(_added(change.commit.subject)) - change.commit.size / 8

    return Recipe(thing, spots, max(changes, key=fit))


def _spots(changes: list[Change], inventory: Inventory) -> list[Spot]:
    """Files first, then folders from the deepest up. Each accounts for the files in it."""
    least = max(2 + (len(changes) > 4), OFTEN * len(changes))
    times = Counter(path for change in changes for path in change.paths)
    found = {path: count for path, count in times.items() if count >= least}
    # Two that are no code, as translations, stand for their folder: a large commit is known only by a sample.
    data = Counter(
        _folder(path) for path in found if path not in inventory.languages and "/" in inventory.from_top(path)
    )
    found = {path: count for path, count in found.items() if path in inventory.languages or data[_folder(path)] < 2}
    left = [(at, path) for at, change in enumerate(changes) for path in change.paths if path not in found]
    for level in (0, 1):
        commits = defaultdict(set)
        for at, path in left:
            for folder in list(_folders(path, inventory.top))[level : level + 1]:
                commits[folder].add(at)
        found |= {folder: len(seen) for folder, seen in commits.items() if len(seen) >= least}
        left = [(at, path) for at, path in left if _folder(path) not in found]
    wide = {folder for path in found for folder in list(_folders(path, inventory.top))[1:]}  # these say nothing
    kept = sorted(found.keys() - wide, key=lambda path: (-found[path], path))[:MAX_PLACES]
    return [Spot(path, found[path] > len(changes) / 2) for path in sorted(kept)]


def _folder(path: str) -> str:
    return f"{path.rpartition('/')[0]}/"


def _folders(path: str, top: str) -> Iterator[str]:
    while (path := path.rpartition("/")[0]) and path != top:
        yield f"{path}/"
