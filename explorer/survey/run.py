"""The steps of a survey, from a snapshot to its pages."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from dashboard.git.snapshot import Coverage, Reason, Snapshot
from dashboard.git.snapshot.coverage import gaps
from dashboard.text import count
from explorer.survey.cache import SurveyCache
from explorer.survey.code.components import Components
from explorer.survey.code.graph import Graph
from explorer.survey.code.inventory import Inventory
from explorer.survey.code.ranking import Ranking
from explorer.survey.docs.manual import manual
from explorer.survey.docs.purposes import Purposes
from explorer.survey.history.commits import History, read_history
from explorer.survey.pages import component_map, concepts, conventions, decisions, initiatives
from explorer.survey.pages.builder import RepoAnalysis
from explorer.survey.pages.markup import listed
from explorer.survey.progress import ProgressTracker
from explorer.survey.results import Survey

_WRITERS = (component_map, concepts, conventions, decisions, initiatives)


def survey(
    snapshot: Snapshot,
    *,
    name: str = "",
    progress: Callable[[str, int, int], object] = lambda step, done, total: None,
    check: Callable[[], object] = lambda: None,
    max_seconds: float | None = None,
    cache_dir: Path | None = None,
) -> Survey:
    """Write the pages of a snapshot.

    They call it `name`, by default the repo's or the package's own.
    `check` raises to stop. As `max_seconds` runs out, reading stops and the pages are written from what was read.
    With a `cache_dir`, which all repos may share, only files and commits that are new since the last survey are read.
    """
    tracker = ProgressTracker(progress, check, max_seconds)
    tracker.step("Listing files")
    cache = SurveyCache(cache_dir, snapshot.cache_name)
    finished = False
    try:
        # git takes about as long to walk the history as the code takes to parse, so both go on at once.
        with tracker.in_background(partial(read_history, snapshot, cache)) as history_when_read:
            inventory = Inventory(snapshot, cache, tracker, name)
            pages_by_name = manual(inventory, cache)
            tracker.step("Reading history")
            history = history_when_read()
        finished = True
    finally:
        cache.save(prune=finished)
    tracker.step("Linking references")
    graph = Graph(inventory)
    components = Components(inventory, graph)
    ranking = Ranking(inventory, graph, components, pages_by_name)
    analysis = RepoAnalysis(inventory, graph, components, ranking, Purposes(inventory, ranking, pages_by_name), history)
    builders = []
    for done, writer in enumerate(_WRITERS):
        tracker.step("Writing pages", done, len(_WRITERS))
        builders += writer.write(analysis)
    builders.sort(key=lambda builder: bool(builder.part))
    documents = tuple(document for builder in builders if (document := builder.document()).facts)
    pages = tuple(builder.page() for builder in builders)
    summary = next((quote.text for quote in analysis.purposes.repo), "")
    out_of_time = bool(inventory.unparsed) or not history.complete
    coverage = _coverage(inventory, history)
    return Survey(inventory.name, snapshot.commit, pages, documents, coverage, summary, out_of_time)


def _coverage(inventory: Inventory, history: History) -> Coverage:
    coverage = inventory.snapshot.coverage()
    notes = [*coverage.notes, *inventory.notes[:20]]
    if broken := [path for path, source in inventory.sources.items() if source.outline.broken]:
        files = count(len(broken), "file")
        notes.append(f"The parser met syntax that it could not read in {files} and kept the rest: {listed(broken, 3)}.")
    if not history.complete:
        notes.append(f"Time ran out after the newest {count(len(history.hashes), 'commit')}; older ones were not read.")
    return replace(
        coverage,
        not_read=coverage.not_read + gaps(dict.fromkeys(inventory.unparsed, Reason.TIME_CAP)),
        files_parsed=sum(source.outline.parsed for source in inventory.sources.values()),
        commits_read=len(history.hashes),
        notes=tuple(notes),
    )
