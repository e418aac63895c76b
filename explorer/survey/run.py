"""The steps of a survey, from a snapshot to its pages."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
from explorer.survey.code.matching import Matches
from explorer.survey.code.names import Names
from explorer.survey.code.ranking import Ranking
from explorer.survey.docs import encodings
from explorer.survey.docs.manual import manual
from explorer.survey.docs.purposes import Purposes
from explorer.survey.extras import Extras
from explorer.survey.history.commits import History, read_history
from explorer.survey.history.files import FileHistory
from explorer.survey.pages import (
    api,
    changes,
    commands,
    component_map,
    concepts,
    configuration,
    conventions,
    data,
    decisions,
    documents,
    files,
    flows,
    initiatives,
    topics,
)
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis
from explorer.survey.pages.markup import listed
from explorer.survey.progress import ProgressTracker
from explorer.survey.reference.api.reading import read as read_api
from explorer.survey.reference.api.routes import Api
from explorer.survey.reference.code import Code
from explorer.survey.reference.commands.commands import Commands
from explorer.survey.reference.commands.reading import read as read_commands
from explorer.survey.reference.data.reading import read as read_schema
from explorer.survey.reference.data.tables import Schema
from explorer.survey.reference.settings.reading import read as read_settings
from explorer.survey.reference.settings.settings import Configuration
from explorer.survey.results import Survey

# A page can point to those that are written before it.
_EXTRA_WRITERS = {
    topics.API: api,
    topics.DATA: data,
    topics.CONFIGURATION: configuration,
    topics.COMMANDS: commands,
    topics.FLOWS: flows,
    topics.DOCS: documents,
    topics.FILES: files,
    topics.CHANGES: changes,
}
_MAIN_WRITERS = (concepts, conventions, decisions, initiatives, component_map)


@contextmanager
def _without_collecting() -> Iterator[None]:
    """Nearly all that a survey allocates lives until its end, so looking for cycles only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collecting()
def survey(
    snapshot: Snapshot,
    *,
    name: str = "",
    people: bool = True,
    progress: Callable[[str, int, int], object] = lambda step, done, total: None,
    check: Callable[[], object] = lambda: None,
    max_seconds: float | None = None,
    cache_dir: Path | None = None,
) -> Survey:
    """Write the pages of a snapshot.

    They call it `name`, by default the repo's or the package's own. Without `people` they name no author or owner.
    `check` raises to stop. As `max_seconds` runs out, reading stops and the pages are written from what was read.
    With a `cache_dir`, which all repos may share, only files and commits that are new since the last survey are read.
    """
    tracker = ProgressTracker(progress, check, max_seconds)
    tracker.step("Listing files")
    cache = SurveyCache(cache_dir, snapshot.cache_name)
    finished = False
    try:
        analysis, extras = _analyse(snapshot, cache, tracker, name, people)
        builders = _write(analysis, extras, tracker)
        finished = True
    finally:
        cache.save(prune=finished)
    inventory, history = analysis.inventory, analysis.history
    facts = tuple(document for builder in builders if (document := builder.document()).facts)
    pages = tuple(sorted((page for one in builders for page in one.pages()), key=lambda page: bool(page.folder)))
    summary = next((quote.text for quote in analysis.purposes.repo), "")
    out_of_time = bool(inventory.unparsed or extras.late) or not history.complete
    coverage = _coverage(inventory, history, analysis.matches)
    return Survey(inventory.name, snapshot.commit, pages, facts, coverage, summary, out_of_time)


def _analyse(
    snapshot: Snapshot, cache: SurveyCache, tracker: ProgressTracker, name: str, people: bool
) -> tuple[RepoAnalysis, Extras]:
    # git takes about as long to walk the history as the code takes to parse, so both go on at once.
    with tracker.in_background(partial(read_history, snapshot, cache)) as history_when_read:
        inventory = Inventory(snapshot, cache, tracker, name)
        inventory.notes[:0] = encodings.notes(inventory)
        pages_by_name = manual(inventory, cache)
        tracker.step("Linking references")
        graph = Graph(inventory)
        matches = Matches(inventory, cache, tracker)
        code = Code(inventory, graph, matches, Names(inventory, graph, matches))
        extras = Extras(matches)
        tracker.step("Reading routes, tables and settings")
        routes = extras.attempt(topics.API, partial(read_api, code), Api())
        schema = extras.attempt(topics.DATA, partial(read_schema, code), Schema())
        settings = extras.attempt(topics.CONFIGURATION, partial(read_settings, code), Configuration())
        jobs = extras.attempt(topics.COMMANDS, partial(read_commands, code), Commands())
        tracker.step("Reading history")
        history = history_when_read()
    components = Components(inventory, graph)
    ranking = Ranking(code, components, pages_by_name, schema, routes)
    purposes = Purposes(inventory, ranking, pages_by_name)
    by_file = FileHistory(history, inventory.roles)
    analysis = RepoAnalysis(
        inventory,
        graph,
        components,
        ranking,
        purposes,
        history,
        by_file,
        matches,
        code.names,
        routes,
        schema,
        settings,
        jobs,
        people,
    )
    return analysis, extras


def _write(analysis: RepoAnalysis, extras: Extras, tracker: ProgressTracker) -> list[PageBuilder]:
    for topic, writer in _EXTRA_WRITERS.items():
        tracker.step("Writing pages")
        analysis.written += extras.attempt(topic, partial(writer.write, analysis), [])
    analysis.inventory.notes[:0] = extras.notes()
    for writer in _MAIN_WRITERS:
        tracker.step("Writing pages")
        analysis.written += writer.write(analysis)
    order = list(topics.GIVES)
    return sorted(analysis.written, key=lambda builder: (not builder.is_main, order.index(builder.topic)))


def _coverage(inventory: Inventory, history: History, matches: Matches) -> Coverage:
    coverage = inventory.snapshot.coverage()
    notes = [*coverage.notes, *inventory.notes[:20]]
    if broken := [path for path, source in inventory.sources.items() if source.outline.broken]:
        files = count(len(broken), "file")
        notes.append(f"The parser met syntax that it could not read in {files} and kept the rest: {listed(broken, 3)}.")
    if matches.cut:
        notes.append(f"Too much is declared to read all of it in {listed(sorted(matches.cut), 3)}.")
    if not history.complete:
        notes.append(f"Time ran out after the newest {count(len(history.hashes), 'commit')}; older ones were not read.")
    return replace(
        coverage,
        not_read=coverage.not_read + gaps(dict.fromkeys(inventory.unparsed, Reason.TIME_CAP)),
        files_parsed=sum(source.outline.parsed for source in inventory.sources.values()),
        commits_read=len(history.hashes),
        notes=tuple(notes),
    )
