"""The ways in which a page describes components: in a diagram, in a few bullets, or on one line."""

import re

from dashboard.text import count
from explorer.survey.code.components import Component, Dependency
from explorer.survey.code.public import front_file
from explorer.survey.pages import caveats, symbols
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cited_quote, names
from explorer.survey.pages.diagram import flowchart
from explorer.survey.pages.markup import cite, code, listed
from explorer.survey.pages.starting_points import programs


def structure(builder: PageBuilder, analysis: RepoAnalysis, components: list[Component]) -> None:
    arrows = {(one.name, other.name): need.files + 0.5 for one in components for other, need in one.needs.items()}
    unseen = caveats.unseen(analysis.inventory, (source for one in components for source in one.sources))
    if diagram := flowchart([component.name for component in components], arrows):
        builder.paragraph(diagram)
        legend = "An arrow points at what a piece uses. Only the largest pieces and their main ties are drawn."
        builder.paragraph(f"{legend} {unseen}".strip())
    elif unseen:
        builder.paragraph(f"How they depend on one another is not known. {unseen}")
    elif not arrows:
        builder.paragraph("The survey traced no import from one to another.")


def describe(builder: PageBuilder, analysis: RepoAnalysis, component: Component, weight: float, defines: int) -> None:
    """`defines` is how many of its definitions to show."""
    about = f"the {code(component.name)} component"
    if purpose := " ".join(map(cited_quote, analysis.purposes.of(component))):
        builder.paragraph(purpose)
        builder.fact(f"{about} ({where(component)}) is described as {purpose}", weight)
    largest = sorted(component.sources, key=lambda source: -source.outline.lines)[:3]
    files = listed(code(_tail(source.path, component)) for source in largest)
    holds = f"; the largest are {files}" if component.sources[3:] else f": {files}"
    builder.bullet(f"**Where:** {where(component)}, {_size(component)}{'' if component.is_module else holds}")
    if started := programs([component]):
        builder.bullet(f"**Starts at:** {cite(*started[0])}")
    elif entry_file := front_file(component):
        builder.bullet(f"**Imported through:** {cite(entry_file)}")
    if best := symbols.leading(analysis, component.paths, defines):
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


def one_line(analysis: RepoAnalysis, component: Component) -> str:
    head = f"**{code(component.name)}** ({_size(component)})"
    needs = sorted(component.needs, key=lambda other: -component.needs[other].files)
    uses = f" Uses {listed(names(needs), 3)}." if needs and not component.is_module else ""
    purpose = " ".join(map(cited_quote, analysis.purposes.of(component)[:1]))
    best = symbols.best(analysis, component.paths, 3)
    if purpose:
        return f"{head}: {purpose}{f' Defines {listed(code(one.symbol.name) for one in best)}.' * bool(best)}{uses}"
    if best:
        first = f"{code(best[0].symbol.name)} ({symbols.place(best[0])})"
        return f"{head} defines {listed([first, *(code(one.symbol.name) for one in best[1:])])}.{uses}"
    if component.package:
        return f"{head} {cite(component.package.manifest, component.package.line)}{uses}"
    filled = [source.path for source in component.sources if source.outline.lines]
    return f"{head} {cite(filled[0]) if filled else ''}{uses}".strip()


def _tail(path: str, component: Component) -> str:
    """A file's name, with its folder where the name alone could mean several."""
    name = path.rpartition("/")[2]
    shared = sum(other.endswith(f"/{name}") for other in component.paths) > 1
    return "/".join(path.split("/")[-2:]) if shared else name


def where(component: Component) -> str:
    if component.is_module:
        return listed(map(code, component.paths))
    return code(f"{component.folder}/") if component.folder else "the top folder"


def _size(component: Component) -> str:
    files = f" in {count(len(component.sources), 'file')}" if len(component.sources) > 1 else ""
    return rounded_lines(component.lines) + files if component.lines else count(len(component.sources), "file")


def rounded_lines(number: int) -> str:
    return count(number, "line") if number < 1000 else f"about {round(number, 2 - len(str(number))):,} lines"


def _evidence(analysis: RepoAnalysis, need: Dependency) -> str:
    if isinstance(need.where, int):
        return cite(need.path, need.where)
    source = analysis.inventory.text(need.path)
    found = re.search(rf"(?m)^(?![ \t]*(?:#|//|/?\*)).*\b{re.escape(need.where)}\b", source)
    return cite(need.path, source.count("\n", 0, found.start()) + 1 if found else 1)
