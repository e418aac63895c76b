"""The Component map, and in a large repo a page for each major component."""

import re
from collections import Counter, defaultdict
from itertools import islice

from dashboard.git.snapshot.coverage import CAPS, Reason
from dashboard.git.snapshot.filters import is_manifest
from dashboard.text import count
from explorer.survey.code.components import Component, Dependency, connect, parts_of, stem
from explorer.survey.code.graph import Definition
from explorer.survey.code.roles import Role
from explorer.survey.docs import prose
from explorer.survey.docs.purposes import described_by
from explorer.survey.history import themes
from explorer.survey.pages import symbols
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cited_quote, names
from explorer.survey.pages.diagram import flowchart
from explorer.survey.pages.markup import cite, cite_commit, code, day, listed, mention, text
from pages.standard_pages import COMPONENTS, CONCEPTS, CONVENTIONS

IN_FULL = 12
LARGE_REPO_FILES = 150
MAJOR_FILES = 10
MAX_FOLDERS = 40
MAX_DEPENDENCIES = 30
_LAUNCHERS = tuple(f"/{name}" for name in ("__main__.py", "main.py", "wsgi.py", "main.ts", "main.tsx", "main.js"))
_PROGRAM_WORDS = frozenset({"main", "cli", "cmd", "bin", "exe", "program", "app", "application", "manage", "server"})


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    inventory, components = analysis.inventory, analysis.components.all
    builder = PageBuilder(inventory.name, COMPONENTS)
    large = len(inventory.sources) >= LARGE_REPO_FILES
    subpages = {
        component: _subpage(analysis, component)
        for component in components[:IN_FULL]
        if large and len(component.sources) >= MAJOR_FILES and len(components) > 1
    }
    _overview(builder, analysis)
    _entry_points(builder, analysis)
    _structure(builder, components)
    builder.heading("Components")
    if not all(map(analysis.purposes.of, components[:IN_FULL])):
        builder.paragraph("Where no description is quoted, none was found in a manifest, README or package doc.")
    if not components:
        builder.paragraph("No source code was found outside tests, vendored and generated files.")
    total = sum(component.lines for component in components)
    major = [one for one in components[:IN_FULL] if one in subpages or one.lines >= total / 100]
    for rank, component in enumerate(major):
        builder.heading(text(component.name), 3)
        _describe(builder, analysis, component, 0.9 - rank / 50)
        if component in subpages:
            builder.bullet(f"**More:** {mention(subpages[component].name)}")
    _smaller(builder, analysis, [component for component in components if component not in major])
    _outside(builder, analysis)
    _surroundings(builder, analysis)
    return [builder, *subpages.values()]


def _overview(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    inventory = analysis.inventory
    for quote in analysis.purposes.repo:
        builder.paragraph(f"> {cited_quote(quote)}")
        builder.fact(f"the project describes itself as {cited_quote(quote)}", 1)
    if not analysis.purposes.repo:
        builder.paragraph(f"No README or manifest says what this {inventory.noun} is for.")
    if inventory.top:
        builder.paragraph(f"These pages cover only {code(inventory.top + '/')}, and the commits that touch it.")
    lines: Counter[str] = Counter()
    for source in inventory.sources.values():
        lines[source.language.name] += source.outline.lines
    if not lines.total():
        return
    languages = listed(name for name, size in lines.most_common(4) if size >= lines.total() / 20)
    size = f"{_lines(lines.total())} of {languages} in {count(len(inventory.sources), 'file')}"
    root = next((package for package in inventory.packages if package.workspace_line), None)
    built = f" It is one {root.tool} workspace {cite(root.manifest, root.workspace_line)}." if root else ""
    builder.paragraph(
        f"Leaving out tests, {text(inventory.name)} is {size}.{built} {mention(CONCEPTS.name)} explains its main "
        f"types, and {mention(CONVENTIONS.name)} says how to build and test it."
    )


def _entry_points(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    inventory, components = analysis.inventory, analysis.components.all
    builder.heading("Where to start reading")
    declared = [(package, program) for package in inventory.packages for program in package.programs[:3]][:4]
    found = [
        f"The command {code(name)}{f' runs {code(target)}' * bool(target)} ({cite(package.manifest, line)})"
        for package, (name, target, line) in declared
    ]
    started = [program for program in _programs(components) if program[0] not in {one.value for _, one in declared}]
    found += [f"A program starts at {cite(*program)}" for program in started[:3]]
    fronts = [one for one in components if one.package and (one.name == inventory.name or one.package.at_top)]
    found += [
        f"{code(one.name)} is imported through {cite(entry_file)}"
        for one in fronts[:1]
        if (entry_file := _entry_file(one))
    ]
    hubs: dict[str, Definition] = {}
    for one in analysis.ranking.best()[:8]:
        if len(one.users) > 1:
            hubs.setdefault(one.path, one)
    for one in list(hubs.values())[:4]:
        found.append(f"{symbols.brief(analysis, one)} {count(len(one.users), 'other file')} use it.")
    for path in inventory.guides(r"architecture|\w*design\w*|internals|impl|hacking|overview"):
        if document := inventory.document(path):
            found.append(f"The authors' own account of the design is in {cite(path, document[0].start)}")
    for line_text in found:
        builder.claim(line_text, 0.8, "where to start reading")
    if not found:
        builder.paragraph("No program, public entry file or widely used file was found.")


def _programs(components: list[Component]) -> list[tuple[str, int]]:
    """A `main` in a file that is not named like a program is usually a demo or a self-test."""
    found = []
    for component in components:
        for path, _, outline in component.sources:
            # Every module of a Python package called "app" would pass by its folder.
            name = stem(path) if path.endswith(".py") else path.replace("src/main/", "")
            if outline.main and _PROGRAM_WORDS.intersection(prose.words(name)):
                found.append((path, outline.main))
            elif outline.lines > 3 and path.endswith(_LAUNCHERS) and path.rpartition("/")[0] == component.folder:
                found.append((path, 1))
    return found


def _entry_file(component: Component) -> str | None:
    """The file through which other code imports a package."""
    names = ("__init__.py", "lib.rs", "index.ts", "index.tsx", "index.js", "index.mjs", f"{component.name}.rb")
    entry_files = [
        source for source in component.sources if source.path.rpartition("/")[2] in names and source.outline.lines > 1
    ]
    entry_files = [
        entry_file for entry_file in entry_files if component.folder.startswith(entry_file.path.rpartition("/")[0])
    ]
    return max((entry_file.path for entry_file in entry_files), key=len, default=None) if component.package else None


def _structure(builder: PageBuilder, components: list[Component], title: str = "How the pieces fit") -> None:
    if len(components) < 2:
        return
    builder.heading(title)
    arrows = {(one.name, other.name): need.files + 0.5 for one in components for other, need in one.needs.items()}
    diagram = flowchart([component.name for component in components], arrows)
    if not diagram:
        builder.paragraph("No import between them was found: each stands alone.")
        return
    base = max(components, key=lambda one: len(one.needed_by))
    top = max(components, key=lambda one: len(one.needs))
    sentences = []
    if len(alone := [one for one in components if not one.needs and not one.needed_by]) > len(components) / 3:
        sentences.append(
            f"The pieces are loosely tied: {len(alone)} of {len(components)} neither use another nor are used."
        )
    if len(base.needed_by) > 1:
        sentences.append(f"{code(base.name)} is the most relied on: {len(base.needed_by)} of the others use it.")
    if len(top.needs) > 2:
        sentences.append(f"{code(top.name)} ties the most together, drawing on {len(top.needs)}.")
    builder.paragraph(" ".join(sentences))
    builder.paragraph(diagram)
    builder.paragraph("An arrow points at what a piece uses. Only the largest pieces and their main ties are drawn.")


def _describe(builder: PageBuilder, analysis: RepoAnalysis, component: Component, weight: float) -> None:
    about = f"the {code(component.name)} component"
    if purpose := " ".join(map(cited_quote, analysis.purposes.of(component))):
        builder.paragraph(purpose)
        builder.fact(f"{about} ({_where(component)}) is described as {purpose}", weight)
    largest = sorted(component.sources, key=lambda source: -source.outline.lines)[:4]
    holds = f"; the largest are {listed(code(_tail(source.path, component)) for source in largest)}"
    builder.bullet(f"**Where:** {_where(component)}, {_size(component)}{holds if len(component.sources) > 5 else ''}")
    if programs := _programs([component]):
        builder.bullet(f"**Starts at:** {cite(*programs[0])}")
    elif entry_file := _entry_file(component):
        builder.bullet(f"**Imported through:** {cite(entry_file)}")
    if best := [] if builder.part else symbols.best(analysis, component.paths, 3):
        builder.bullet("**Built around:**")
    for one in best:
        builder.bullet(symbols.brief(analysis, one), 1)
        builder.fact(f"{about} defines {symbols.brief(analysis, one)}", weight - 0.3)
    if component.needs:
        needs = sorted(component.needs, key=lambda other: -component.needs[other].files)
        shown = _evidence(analysis, component.needs[needs[0]])
        first, *rest = names(needs)
        builder.claim(f"**Uses:** {listed([f'{first} (as in {shown})', *rest], 6)}", weight - 0.1, about)
    if component.needed_by:
        users = sorted(component.needed_by, key=lambda other: -other.needs[component].files)
        first, *rest = names(users)
        shown = _evidence(analysis, users[0].needs[component])
        builder.bullet(f"**Used by:** {listed([f'{first} (as in {shown})', *rest], 6)}")


def _smaller(builder: PageBuilder, analysis: RepoAnalysis, components: list[Component]) -> None:
    """Every package is named, however many there are. Only plain folders and modules are cut short."""
    inventory = analysis.inventory
    folders = [component for component in components if not component.package]
    dropped = folders[MAX_FOLDERS:]
    shown = [component for component in components if component not in dropped and not _is_stub(component)]
    if shown:
        builder.heading("Smaller components")
    for component in sorted(shown, key=lambda one: one.name):
        builder.claim(_one_line(analysis, component), 0.45, "component")
    if dropped:
        builder.bullet(f"Also {listed(names(dropped), 200)}")
    known = {component.package.folder for component in analysis.components.all if component.package}
    others = {one.folder: one for one in inventory.packages if one.name and not one.at_top and one.folder not in known}
    if others:
        builder.heading("Other packages")
    for package in others.values():
        purpose = described_by(package)
        detail = f": {cited_quote(purpose)}" if purpose else f" {cite(package.manifest, package.line)}"
        builder.claim(f"**{code(package.name)}**{detail}", 0.3, "package")


def _is_stub(component: Component) -> bool:
    """What is left of the root package once its modules are taken out is often one empty file."""
    return component.is_module and component.lines <= 3


def _one_line(analysis: RepoAnalysis, component: Component) -> str:
    head = f"**{code(component.name)}** ({_size(component)})"
    needs = sorted(component.needs, key=lambda other: -component.needs[other].files)
    uses = f" Uses {listed(names(needs), 3)}." if needs and not component.is_module else ""
    purpose = " ".join(map(cited_quote, analysis.purposes.of(component)[:1]))
    best = symbols.best(analysis, component.paths, 3)
    if purpose:
        return f"{head}: {purpose}{f' Defines {listed(code(one.symbol.name) for one in best)}.' * bool(best)}{uses}"
    if best:
        return f"{head} is built around {symbols.brief(analysis, best[0])}{uses}"
    if component.package:
        return f"{head} {cite(component.package.manifest, component.package.line)}{uses}"
    filled = [source.path for source in component.sources if source.outline.lines]
    return f"{head} {cite(filled[0]) if filled else ''}{uses}"


def _outside(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    packages = analysis.inventory.packages
    own = {(package.tool, package.name) for package in packages}
    users = defaultdict(list)
    for package in packages:
        for stated in package.requires:
            if (package.tool, stated.name) not in own and "$" not in stated.name:
                users[stated.name].append((package, stated))
    builder.heading("Outside dependencies")
    if not users:
        builder.paragraph("No manifest declares one that is needed at run time.")
        return
    by_manifest = defaultdict(list)
    ranked = sorted(users, key=lambda name: -len(users[name]))
    for name in ranked[:MAX_DEPENDENCIES]:
        package, stated = users[name][0]
        by_manifest[package.manifest].append(stated)
    if len(ranked) > MAX_DEPENDENCIES:
        builder.paragraph(f"{MAX_DEPENDENCIES} of {len(ranked)}, favouring those that most packages share:")
    for manifest, found in by_manifest.items():
        lines = [stated.line for stated in found]
        line = f"{listed(code(stated.name) for stated in found)} {cite(manifest, min(lines), max(lines))}"
        builder.claim(line, 0.5, "outside dependencies")


def _surroundings(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    inventory = analysis.inventory
    folders: dict[Role, Counter[str]] = defaultdict(Counter)
    packages: dict[Role, list[str]] = defaultdict(list)
    for folder, paths in inventory.folders.items():
        role = inventory.classifier.of_folder(folder)
        if role is not Role.PRODUCT and not inventory.from_top(folder).startswith("."):
            top = folder
            while inventory.classifier.of_folder(parent := top.rpartition("/")[0]) is role:
                top = parent
            folders[role][top] += len(paths)
            if folder.count("/") <= top.count("/") + 1 and any(map(is_manifest, paths)):
                packages[role].append(folder)
    unread = [gap for gap in inventory.snapshot.coverage().not_read if gap.reason in (*CAPS, Reason.EXCLUDED)]
    if folders or unread or inventory.unparsed or inventory.notes:
        builder.heading(f"The rest of the {inventory.noun}")
    for role in (role for role in Role if role in folders):
        where = listed((code(f"{folder}/") for folder, _ in folders[role].most_common()), 4)
        named = f"; packages there: {listed(map(code, packages[role]), 30)}" if packages[role] else ""
        builder.bullet(f"**{role.capitalize()}:** {count(folders[role].total(), 'file')} in {where}{named}")
    for gap in unread:
        where = "" if gap.reason is Reason.EXCLUDED else f": {listed(map(code, gap.paths), 12)}"
        builder.bullet(f"**Not read** ({gap.reason}), {count(gap.files, 'file')}{where}")
    for note in inventory.notes[:5]:
        builder.bullet(text(note))
    if inventory.unparsed:
        builder.bullet(
            f"**Not parsed** for lack of time: {count(len(inventory.unparsed), 'file')}, so sizes here are too low"
        )


def _subpage(analysis: RepoAnalysis, component: Component) -> PageBuilder:
    builder = PageBuilder(analysis.inventory.name, COMPONENTS, component.name)
    _describe(builder, analysis, component, 0.6)
    builder.bullet(f"**The whole {analysis.inventory.noun}:** {mention(COMPONENTS.name)}")
    builder.heading("What to learn first")
    best = symbols.best(analysis, component.paths, 10)
    for rank, one in enumerate(best):
        builder.claim(
            f"{symbols.brief(analysis, one)} {symbols.reach(analysis, one)}".strip(),
            0.6 - rank / 40,
            code(component.name),
        )
    if not best:
        builder.paragraph("No type or function was found in a language that the survey parses.")
    parts = connect(parts_of(component), analysis.graph)
    if len(parts) > 1:
        _structure(builder, parts, "Inside")
        for part in parts[:20]:
            builder.claim(_one_line(analysis, part), 0.35, f"part of {code(component.name)}")
        if parts[20:]:
            builder.bullet(f"Also {listed(names(parts[20:]), 40)}")
    builder.heading("Recent changes")
    paths = set(component.paths)
    touching = (change for change in analysis.history.recent if not paths.isdisjoint(change.paths))
    changes = list(islice((change for change in touching if themes.kind_of(change) != "upkeep"), 6))
    for change in changes:
        builder.bullet(f"{day(change.time)}: {text(change.subject)} {cite_commit(change.short)}")
    if not changes:
        builder.paragraph(f"None among the last {count(len(analysis.history.recent), 'commit')}.")
    return builder


def _tail(path: str, component: Component) -> str:
    """A file's name, with its folder where the name alone could mean several."""
    name = path.rpartition("/")[2]
    shared = sum(other.endswith(f"/{name}") for other in component.paths) > 1
    return "/".join(path.split("/")[-2:]) if shared else name


def _where(component: Component) -> str:
    if component.is_module:
        return listed(map(code, component.paths))
    return code(f"{component.folder}/") if component.folder else "the top folder"


def _size(component: Component) -> str:
    files = f" in {count(len(component.sources), 'file')}" if len(component.sources) > 1 else ""
    return _lines(component.lines) + files if component.lines else count(len(component.sources), "file")


def _lines(number: int) -> str:
    return count(number, "line") if number < 1000 else f"about {round(number, 2 - len(str(number))):,} lines"


def _evidence(analysis: RepoAnalysis, need: Dependency) -> str:
    if isinstance(need.where, int):
        return cite(need.path, need.where)
    source = analysis.inventory.text(need.path)
    found = re.search(rf"(?m)^(?![ \t]*(?:#|//|/?\*)).*\b{re.escape(need.where)}\b", source)
    return cite(need.path, source.count("\n", 0, found.start()) + 1 if found else 1)
