"""The options that a repo keeps from one exploration to the next.

None of them says who reads the code, so nothing spends unasked. Two of a job's arguments serve this module: BEFORE
holds what was remembered when the run was asked for, and OWN_CAPS the repo's caps when the run got only a part of them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from django.db.models import Max, Q

from dashboard.git import urls
from explorer.git.kinship import Sighting
from explorer.git.sources import RepoSource
from explorer.models import Exploration, Placement
from explorer.publishing import placements
from explorer.runs.options import Options

CAPS = ("max_usd", "max_tokens", "max_seconds", "max_files", "max_bytes", "max_facts")
FOLLOWING = ("follow", "follow_facts")
NAMES = ("exclude", "ref", "path", "people", *FOLLOWING, *CAPS)

BEFORE, OWN_CAPS = "remembered", "own_caps"

_PLACE = ("server", "identity", "bank", "path")


@dataclass(frozen=True)
class Memory:
    """What is remembered for one repo and path in one bank."""

    options: Options
    bank: str = ""
    server: str = ""
    run: Exploration | None = None  # the latest that set it
    placed: bool = False  # that run's pages are in the bank
    inherited: bool = False  # it was made for another bank or another package


def recall(server: str, source: RepoSource, bank: str = "", path: str | None = None) -> Memory:
    """What the repo starts from, in the named bank and with the named path. An empty `server` stands for any."""
    return _recall(server, Sighting(source.location, source.identity, source.name, source.remote), bank, path)


def recall_for(server: str, run: Exploration, bank: str = "") -> Memory:
    """What is remembered now for an earlier run's repo and path, in its bank or the one given."""
    return _recall(server, placements.sighting(run), bank or run.bank, run.path)


def carried(run: Exploration, memory: Memory) -> Options:
    """An earlier run's options, with everything that the user has changed since."""
    own, now = own_options(run), memory.options
    if memory.inherited or not (memory.placed or memory.run):
        return replace(own, exclude=_exclusions(run, memory))
    if _was_taken_in(run) or _is_newer(memory, run):
        return replace(own, **values(replace(now, exclude=_exclusions(run, memory))))
    before = _before(run)
    # These can be changed without a run.
    untouched = {name: getattr(now, name) for name in FOLLOWING if getattr(own, name) == getattr(before, name)}
    return replace(own, exclude=_exclusions(run, memory), **untouched)


def gained(run: Exploration, memory: Memory) -> list[str]:
    """What the repo now leaves out and the run did not, unless it was the run that dropped the exclusion."""
    own, now = run.chosen.exclude, _exclusions(run, memory)
    exceptions_gone = [pattern[1:] for pattern in own if pattern.startswith("!") and pattern not in now]
    new = [pattern for pattern in now if pattern not in own and not pattern.startswith("!")]
    return new + (exceptions_gone if now else [])


def added(exclude: Iterable[str], more: Iterable[str]) -> tuple[str, ...]:
    """Patterns keep their place, except that one which is given again must beat a later “!”."""
    patterns = list(exclude)
    for pattern in more:
        if pattern in patterns and any(each.startswith("!") for each in [pattern, *patterns]):
            patterns.remove(pattern)
        if pattern not in patterns:
            patterns.append(pattern)
    return tuple(patterns)


def own_options(run: Exploration) -> Options:
    """With the repo's own caps, where the run had a share of them or those of its batch."""
    return replace(run.chosen, **run.job.args.get(OWN_CAPS, {}))


def values(options: Options, names: Iterable[str] = NAMES) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names}


def unusual(options: Options) -> dict[str, Any]:
    """The remembered options that are not the defaults."""
    return {name: value for name, value in values(options).items() if value != getattr(Options, name)}


def _recall(server: str, repo: Sighting, bank: str, path: str | None) -> Memory:
    known = _memories(repo)
    if not known:
        return Memory(Options(path=path or ""), bank)
    banks = _names_of(server, bank) if bank else set()

    def fits(memory: Memory) -> bool:
        return (not bank or memory.bank in banks) and path in (None, memory.options.path)

    placed = [memory for memory in known if memory.placed and server in ("", memory.server)]
    # A package that goes to a new bank takes its own exclusions along, not those of the package explored last.
    same_path = (memory for memory in known if memory.options.path == path)
    memory = next(chain(filter(fits, placed), same_path, known))
    options = memory.options
    if not fits(memory):
        options = replace(options, ref="", path=options.path if path is None else path, follow_facts=0)
        return replace(memory, options=options, bank=bank or memory.bank, inherited=True)
    # Leave to send facts was given for one server's model.
    return memory if server in ("", memory.server) else replace(memory, options=replace(options, follow_facts=0))


def _memories(repo: Sighting) -> list[Memory]:
    """One for each server, bank and path that the repo was explored for, the most recent first."""
    real = Exploration.objects.filter(options__dry_run=False)
    latest = real.values(*_PLACE).annotate(last=Max("pk")).values("last")
    opened = real.exclude(commit="").values(*_PLACE).annotate(last=Max("pk")).values("last")
    rows = real.filter(Q(pk__in=latest) | Q(pk__in=opened)).select_related("job").defer(*Exploration.BULKY, "report")
    seen = [(run, placements.sighting(run)) for run in rows.order_by("-pk")]
    # An earlier run's own folder may be the one that has moved, so the question is put both ways.
    identities = {run.identity for run, other in seen if repo.is_same_repo(other) or other.is_same_repo(repo)}
    runs = [run for run, _ in seen if run.identity in identities]
    found = {}
    for placement in Placement.objects.order_by("-pk"):
        if placement.identity in identities or repo.is_same_repo(placements.sighting(placement)):
            found[_place(placement)] = _of_placement(placement, runs)
    for run in runs:
        if _place(run) not in found:
            found[_place(run)] = _of_run(run, runs)
    return sorted(found.values(), key=lambda memory: -memory.run.pk if memory.run else 0)


def _of_placement(placement: Placement, runs: list[Exploration]) -> Memory:
    run = next((run for run in runs if run.commit and _place(run) == _place(placement)), None)
    options = replace(placement.chosen, path=placement.path, **(run.job.args.get(OWN_CAPS, {}) if run else {}))
    return Memory(Options(**values(options)), placement.bank, placement.server, run, placed=True)


def _of_run(run: Exploration, runs: list[Exploration]) -> Memory:
    options = own_options(run)
    if not run.commit and urls.looks_remote(run.source):
        # Nothing has shown that the remote has this ref and this path.
        sound = next((other.chosen for other in runs if other.commit and other.bank == run.bank), Options())
        options = replace(options, ref=sound.ref, path=sound.path)
    return Memory(Options(**values(options)), run.bank, run.server, run)


def _place(row: Exploration | Placement) -> tuple[str, str, str]:
    return row.server, row.bank, row.path


def _names_of(server: str, bank: str) -> set[str]:
    """Also the bank that the name turned out to be an alias of. A dry run cannot ask the server."""
    resolved = Exploration.objects.filter(job__args__bank=bank, options__dry_run=False).exclude(commit="")
    resolved = resolved.filter(server=server) if server else resolved
    return {bank, *resolved.order_by("-pk").values_list("bank", flat=True)[:1]}


def _exclusions(run: Exploration, memory: Memory) -> tuple[str, ...]:
    """Those that are remembered now, with what the run itself added or dropped."""
    own, before, now = run.chosen.exclude, _before(run).exclude, memory.options.exclude
    if _was_taken_in(run) and not memory.inherited:
        return now
    if memory.run and _is_newer(memory, run):
        before += _before(memory.run).exclude  # What that run knew of and dropped stays dropped.
    else:
        if now == before:
            return own
        now = tuple(pattern for pattern in now if pattern in own or pattern not in before)
    return added(now, (pattern for pattern in own if pattern not in before and pattern not in now))


def _before(run: Exploration) -> Options:
    return Options.load(run.job.args.get(BEFORE, {}))


def _was_taken_in(run: Exploration) -> bool:
    """Whether the run's options became the repo's."""
    return bool(run.commit) and not run.chosen.dry_run


def _is_newer(memory: Memory, run: Exploration) -> bool:
    return memory.run is not None and memory.run.pk > run.pk and memory.run.publishes_id != run.pk
