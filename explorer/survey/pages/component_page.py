"""The page of one major component of a large repo."""

from itertools import islice

from explorer.survey.code.components import Component, connect, parts_of
from explorer.survey.history import themes
from explorer.survey.pages import caveats, component_entries, symbols, topics
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, names
from explorer.survey.pages.markup import cite_commit, code, day, listed, mention, text
from pages.standard_pages import COMPONENTS

MAX_PARTS = 20


def write(analysis: RepoAnalysis, component: Component) -> PageBuilder:
    inventory, shares = analysis.inventory, analysis.components.prominence
    builder = PageBuilder(inventory.name, COMPONENTS, component.key, f"{component.name} component")
    best = symbols.best(analysis, component.paths, 10)
    holds = f", with {listed(code(one.symbol.name) for one in best[:3])}" * bool(best)
    builder.paragraph(
        f"What the {code(component.name)} component of {text(inventory.name)} holds, uses and is used by. "
        f"It is in {component_entries.where(component)}{holds}."
    )
    component_entries.describe(builder, analysis, component, 0.6, defines=0)
    for guide in analysis.written:
        if guide.topic is topics.FILES and guide.part == component.key:
            builder.bullet(f"**Every file:** {mention(guide.name)}")
    builder.bullet(f"**The whole {inventory.noun}:** {mention(COMPONENTS.name)}")
    with builder.section("What to learn first"):
        for rank, one in enumerate(best):
            line = f"{symbols.brief(analysis, one)} {symbols.reach(analysis, one)}".strip()
            builder.claim(line, 0.6 - rank / 40, code(component.name))
        builder.paragraph(caveats.not_parsed(inventory, component.sources))
    parts = connect(parts_of(component, shares), analysis.graph, shares)
    if len(parts) > 1:
        builder.heading("Inside")
        component_entries.structure(builder, analysis, parts)
        for part in parts[:MAX_PARTS]:
            builder.claim(component_entries.one_line(analysis, part), 0.35, f"part of {code(component.name)}")
        if parts[MAX_PARTS:]:
            builder.bullet(f"Also {listed(names(parts[MAX_PARTS:]), 40)}")
    paths = set(component.paths)
    touching = (change for change in analysis.history.recent if not paths.isdisjoint(change.paths))
    with builder.section("Recent changes"):
        for change in islice((change for change in touching if themes.kind_of(change) != "upkeep"), 6):
            builder.bullet(f"{day(change.time)}: {text(change.subject)} {cite_commit(change.short)}")
    return builder
