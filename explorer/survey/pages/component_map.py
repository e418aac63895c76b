"""The Component map, and in a large repo a page for each major component."""

from explorer.survey.code.components import Component, weight
from explorer.survey.code.prominence import BACKGROUND
from explorer.survey.docs.purposes import described_by
from explorer.survey.pages import caveats, component_entries, component_page, front, starting_points, surroundings
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cited_quote, names
from explorer.survey.pages.markup import cite, code, listed, mention, text
from pages.standard_pages import COMPONENTS

IN_FULL = 12
LARGE_REPO_FILES = 150
MAJOR_FILES = 10
#: Past these lengths of the page, a component gets only a line, and then only its name.
ROOM_IN_FULL = 7_000
ROOM_FOR_LINES = 9_000


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    inventory, components = analysis.inventory, analysis.components.all
    builder = PageBuilder(inventory.name, COMPONENTS)
    large = len(inventory.sources) >= LARGE_REPO_FILES and len(components) > 1
    subpages = {
        component: component_page.write(analysis, component)
        for component in components[:IN_FULL]
        if large and len(component.sources) >= MAJOR_FILES
    }
    front.write(builder, analysis)
    starting_points.write(builder, analysis)
    if len(components) > 1:
        with builder.section("How the pieces fit"):
            component_entries.structure(builder, analysis, components)
    with builder.section("Components"):
        builder.paragraph("" if components else caveats.no_code(inventory))
        described = _major(builder, analysis, subpages)
    with builder.section("Other components"):
        _smaller(builder, analysis, [one for one in components if one not in described], subpages)
    with builder.section("Other packages"):
        _without_code(builder, analysis)
    surroundings.write(builder, inventory)
    return [builder, *subpages.values()]


def _major(builder: PageBuilder, analysis: RepoAnalysis, subpages: dict[Component, PageBuilder]) -> list[Component]:
    components, shares = analysis.components.all, analysis.components.prominence
    total = sum(weight(component, shares) for component in components)
    described: list[Component] = []
    stored = {definition.path for definition in analysis.ranking.domain.stored}
    for component in sorted(components[:IN_FULL], key=lambda one: stored.isdisjoint(one.paths)):  # the domain leads
        supports = all(shares[path] <= BACKGROUND for path in component.paths)
        if (
            builder.size > ROOM_IN_FULL
            or supports
            or (component not in subpages and weight(component, shares) < total / 100)
        ):
            continue
        builder.heading(text(component.name), 3)
        component_entries.describe(builder, analysis, component, 0.9 - len(described) / 50, defines=2)
        if component in subpages:
            builder.bullet(f"**More:** {mention(subpages[component].name)}")
        described.append(component)
    return described


def _smaller(
    builder: PageBuilder, analysis: RepoAnalysis, components: list[Component], subpages: dict[Component, PageBuilder]
) -> None:
    """Every package is named, however many there are. Only plain folders and modules are cut short."""
    rest = []
    for component in components:
        if component in subpages:
            builder.bullet(f"{component_entries.one_line(analysis, component)} {mention(subpages[component].name)}")
        elif builder.size > ROOM_FOR_LINES:
            rest.append(component)
        elif not _is_stub(component):
            builder.claim(component_entries.one_line(analysis, component), 0.45, "component")
    if rest:
        rest.sort(key=lambda one: not one.package)
        builder.bullet(f"Also {listed(names(rest), sum(bool(one.package) for one in rest) + 100)}")


def _without_code(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    known = {component.package.folder for component in analysis.components.all if component.package}
    known |= {component.key.partition("/")[0] for component in analysis.components.all}  # a package that was divided
    packages = analysis.inventory.packages
    others = {one.folder: one for one in packages if one.name and not one.at_top and one.folder not in known}
    for package in others.values():
        purpose = described_by(package) if builder.size < ROOM_FOR_LINES else None
        detail = f": {cited_quote(purpose)}" if purpose else f" {cite(package.manifest, package.line)}"
        builder.claim(f"**{code(package.name)}**{detail}", 0.3, "package")


def _is_stub(component: Component) -> bool:
    """What is left of the root package once its modules are taken out is often one empty file."""
    return component.is_module and component.lines <= 3
