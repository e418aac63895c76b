"""Where to start reading: the programs, the routes, the models and the public face."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from explorer.survey.code.components import Component, stem
from explorer.survey.code.prominence import BACKGROUND
from explorer.survey.code.public import front_file
from explorer.survey.docs import prose
from explorer.survey.pages import symbols
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cite_place
from explorer.survey.pages.markup import cite, code, listed
from explorer.survey.reference.code import Place

_LAUNCHERS = tuple(f"/{name}" for name in ("__main__.py", "main.py", "wsgi.py", "main.ts", "main.tsx", "main.js"))
_PROGRAM_WORDS = frozenset({"main", "cli", "cmd", "bin", "exe", "program", "app", "application", "manage", "server"})


def write(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    with builder.section("Where to start reading"):
        for line in (*_entries(analysis), *_declarations(analysis), *_types(analysis), *_designs(analysis)):
            builder.claim(line, 0.8, "where to start reading")


def programs(components: Iterable[Component]) -> list[tuple[str, int]]:
    """A `main` in a file that is not named like a program is usually a demo or a self-test."""
    found = []
    for component in components:
        for path, _, outline in component.sources:
            # Every module of a Python package called "app" would pass by its folder.
            name = stem(path) if path.endswith(".py") else path.replace("src/main/", "")
            launches = path.endswith(_LAUNCHERS) and path.rpartition("/")[0] == component.folder
            launches &= not (path.endswith("wsgi.py") and any(one.is_type for one in outline.symbols))  # an adapter
            if outline.main and _PROGRAM_WORDS.intersection(prose.words(name)):
                found.append((path, outline.main))
            elif outline.lines > 3 and (launches or f"/{path}".endswith("/public/index.php")):
                found.append((path, 1))
    return found


def _entries(analysis: RepoAnalysis) -> Iterator[str]:
    inventory, components = analysis.inventory, analysis.components.all
    declared = [(package, program) for package in inventory.packages for program in package.programs[:3]][:4]
    for package, (name, target, line) in declared:
        yield f"The command {code(name)}{f' runs {code(target)}' * bool(target)} ({cite(package.manifest, line)})"
    started = [program for program in programs(components) if program[0] not in {one.value for _, one in declared}]
    for program in started[:3]:
        yield f"A program starts at {cite(*program)}"
    fronts = [one for one in components if one.package and (one.key == inventory.name or one.package.at_top)]
    if fronts and not analysis.api.routes and (path := front_file(fronts[0])):
        yield f"{code(fronts[0].name)} is imported through {cite(path)}"


def _declarations(analysis: RepoAnalysis) -> Iterator[str]:
    tables = analysis.schema.tables
    for subject, places in {
        "Routes are declared": [route.at for route in analysis.api.routes],
        "Tables are declared": [] if not analysis.ranking.domain.bare_tables() else [table.at for table in tables],
        "Commands are declared": [command.at for command in analysis.commands.commands],
        "Jobs are declared": [job.at for job in analysis.commands.jobs],
        "Settings are read": [read.at for setting in analysis.configuration.settings for read in setting.reads],
    }.items():
        by_file: dict[str, list[Place]] = defaultdict(list)
        for place in places:
            by_file[place.path].append(place)
        fullest = sorted(by_file, key=lambda path: (path not in analysis.inventory.sources, -len(by_file[path]), path))
        if fullest:
            first = listed(cite_place(min(by_file[path])) for path in fullest[:3])
            yield f"{subject} in {first}{', among other files' * bool(fullest[3:])}"


def _types(analysis: RepoAnalysis) -> Iterator[str]:
    """An application's domain, or else what a library is built around."""
    shares, domain = analysis.components.prominence, analysis.ranking.domain
    if domain.bare_tables():
        return
    best = [one for one in analysis.ranking.best()[:12] if shares[one.path] > BACKGROUND]
    if models := [one for one in best if one in domain.stored] or list(filter(analysis.ranking.is_domain, best)):
        yield f"The main models are {listed(f'{code(one.symbol.name)} {symbols.place(one)}' for one in models[:5])}"
    elif not analysis.api.routes:
        yield from (symbols.brief(analysis, one) for one in best[:3] if one.symbol.public and shares[one.path] == 1)


def _designs(analysis: RepoAnalysis) -> Iterator[str]:
    for path in analysis.inventory.guides(r"architecture|\w*design\w*|internals|impl|hacking|overview"):
        if document := analysis.inventory.document(path):
            yield f"The authors' own account of the design is in {cite(path, document[0].start)}"
