"""Where to change things: what history knows about the files."""

from collections import Counter
from collections.abc import Iterable

from explorer.survey.code.components import Component
from explorer.survey.history import recipes
from explorer.survey.history.commits import RecentCommit
from explorer.survey.history.owners import CodeOwners, authors
from explorer.survey.history.recipes import Recipe
from explorer.survey.pages import topics
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis
from explorer.survey.pages.markup import cite, cite_commit, code, listed, quoted, text

MIN_HISTORY = 8
MAX_PAIRS = 20
MAX_AREAS = 30
#: Of an area, this many of the files that change most are asked for their tests and owners.
SAMPLE = 25
LATEST = 200


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    owners = CodeOwners(analysis.inventory)
    if len(analysis.file_history.changes) < MIN_HISTORY and not (owners.path and analysis.people):
        return []
    found = recipes.recipes(analysis.file_history.with_large, analysis.inventory, _declaring(analysis))
    areas = {area.name: area for area in analysis.components.all[:MAX_AREAS]}
    areas = dict(sorted(areas.items()))
    pairs = _pairs(analysis)
    tests = [row for area in areas.values() if (row := _tests(analysis, area))]
    people = _people(analysis, owners, areas.values()) if analysis.people else []
    sections = {"which files change together": pairs, "the tests of each area": tests, "who knows it": people}
    answers = [f"how to add {listed((recipe.thing for recipe in found), 5)}"] if found else []
    answers += [answer for answer, rows in sections.items() if rows]
    if not answers:
        return []
    page = PageBuilder(analysis.inventory.name, topics.CHANGES)
    page.paragraph(f"Where to change things in {text(page.repo)}, going by its commits: {'; '.join(answers)}.")
    for recipe in found:
        _write_recipe(page, recipe)
    if pairs:
        page.heading("Files that change together")
        page.paragraph("Of the files that change most, those where at least half of the commits touch another too.")
        page.table(["A change to", "Usually also changes", "As in"], pairs)
    if tests:
        page.heading("The tests of each area")
        page.paragraph("Tests that are named after an area's busiest files, or that change with them.")
        page.table(["Area", "Tests", "Changed together in"], tests)
    if people:
        page.heading("Who knows an area")
        page.paragraph(f"Authors are those who made most of an area's latest {LATEST} commits, each with one of them.")
        page.table(["Area", "Code owners", "Authors"], people)
    return [page]


def _declaring(analysis: RepoAnalysis) -> dict[str, set[str]]:
    return {
        recipes.ROUTE: {place.path for route in analysis.api.routes for place in (route.at, route.defined) if place},
        recipes.SETTING: {one.at.path for setting in analysis.configuration.settings for one in setting.mentions},
        recipes.COMMAND: {command.at.path for command in analysis.commands.commands},
        recipes.JOB: {job.at.path for job in analysis.commands.jobs},
    }


def _write_recipe(page: PageBuilder, recipe: Recipe) -> None:
    spots = {spot: f"{'a file under ' * spot.path.endswith('/')}{code(spot.path)}" for spot in recipe.spots}
    usual, often = ([words for spot, words in spots.items() if spot.usual is wanted] for wanted in (True, False))
    commit, paths = recipe.example
    example = f"{quoted(commit.subject)} {cite_commit(commit.short)}"
    others = ", among others" if commit.size > len(paths) else ""
    page.heading(f"Add {recipe.thing}")
    page.bullet(f"Most such commits change {listed(usual)}.")
    if often:
        page.bullet(f"Some also change {listed(often)}.")
    page.bullet(f"One to copy from: {example}. It changed {listed(map(code, paths), 10)}{others}.")
    page.fact(f"Most commits that add {recipe.thing} change {listed(usual)}. One to copy from: {example}", 0.6)


def _pairs(analysis: RepoAnalysis) -> list[list[str]]:
    rows: dict[str, list[str]] = {}
    told: set[tuple[str, str]] = set()
    for path in _busiest(analysis, analysis.inventory.sources)[: MAX_PAIRS * 10]:
        others = [other for other in analysis.companions.files(path) if (other, path) not in told]
        if others and len(rows) < MAX_PAIRS:
            told.update((path, other) for other in others)
            rows[path] = [code(path), listed(map(code, others)), _shared_commit(analysis, [path], others)]
    return [rows[path] for path in sorted(rows)]


def _tests(analysis: RepoAnalysis, area: Component) -> list[str]:
    paths = _busiest(analysis, area.paths)[:SAMPLE]
    tests = sorted(list(dict.fromkeys(test for path in paths for test in analysis.companions.tests(path)))[:4])
    return [code(area.name), listed(map(code, tests)), _shared_commit(analysis, paths, tests)] if tests else []


def _people(analysis: RepoAnalysis, owners: CodeOwners, areas: Iterable[Component]) -> list[list[str]]:
    rows = []
    for area in areas:
        rules = Counter(rule for path in _busiest(analysis, area.paths)[:SAMPLE] for rule in owners.of(path))
        owned = [
            f"{listed(map(code, rule.owners), 6)} for {code(rule.pattern)} {cite(owners.path, rule.line)}"
            for rule in sorted(rule for rule, _ in rules.most_common(3))
        ]
        made = [f"{text(one.author)} {cite_commit(one.short)}" for one in authors(_latest(analysis, area))]
        if owned or made:
            rows.append([code(area.name), "; ".join(owned), listed(made)])
    return rows


def _latest(analysis: RepoAnalysis, area: Component) -> list[RecentCommit]:
    changes = (change for path in area.paths for change in analysis.file_history.of(path)[:LATEST])
    commits = {change.commit.short: change.commit for change in changes}
    return sorted(commits.values(), key=lambda commit: (-commit.time, commit.short))[:LATEST]


def _busiest(analysis: RepoAnalysis, paths: Iterable[str]) -> list[str]:
    """By the magnitude of their number of commits, which one more commit seldom changes."""
    return sorted(paths, key=lambda path: (-len(analysis.file_history.of(path)).bit_length(), path))


def _shared_commit(analysis: RepoAnalysis, paths: list[str], others: list[str]) -> str:
    """One that touches most of the others. The lowest hash stays the lowest as commits are added."""
    changes = (change for path in paths for change in analysis.file_history.of(path))
    shared = [(-sum(other in change.paths for other in others), change.commit.short) for change in changes]
    touched, short = min(shared, default=(0, ""))
    return cite_commit(short) if touched else ""
