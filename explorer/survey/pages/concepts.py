"""Core concepts: the types and functions that make up the domain and the public API."""

import re
from collections import Counter

from explorer.survey.code.domain import model_name
from explorer.survey.code.graph import Definition
from explorer.survey.code.prominence import BACKGROUND
from explorer.survey.code.ranking import is_error
from explorer.survey.pages import caveats, symbols
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis, cite_place
from explorer.survey.pages.diagram import flowchart
from explorer.survey.pages.markup import cite, code, fence, listed, text
from explorer.survey.reference.data.tables import Table
from pages.standard_pages import CONCEPTS

TYPES = 12
TABLES = 10  # of those, where tables stand in for types
FUNCTIONS = 10
FURTHER = 14
ROOM = 11_500  # characters, past which nothing more is added
_BOILERPLATE = frozenset(
    ["tostring", "equals", "hashcode", "gethashcode", "clone", "dispose", "string", "fmt", "to_s", "inspect"]
)


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    inventory, shares = analysis.inventory, analysis.components.prominence
    builder = PageBuilder(inventory.name, CONCEPTS)
    unseen = caveats.unseen(inventory, inventory.sources.values())
    ranked = [one for one in analysis.ranking.best()[:600] if one.symbol.public or one.users]
    ranked = [one for one in ranked if shares[one.path] > BACKGROUND] or ranked
    types = [one for one in ranked if one.symbol.is_type and (not is_error(one) or analysis.ranking.is_shown(one))]
    tables = analysis.ranking.domain.bare_tables()[:TABLES]
    types = [one for one in types if one.symbol.name not in map(model_name, tables)]
    first = _varied(analysis, types, TYPES - len(tables))
    functions = _varied(
        analysis, [one for one in ranked if not one.symbol.is_type and _tells(analysis, one)], FUNCTIONS
    )
    if not (tables or first or functions):
        why = unseen if inventory.sources else caveats.no_code(inventory)
        builder.paragraph(f"No type or function was found to show in what was parsed. {why}".strip())
        return [builder]
    opening = listed(map(code, [*map(model_name, tables), *(one.symbol.name for one in first or functions)][:8]))
    builder.paragraph(
        f"The {'types' if tables or first else 'functions'} to learn first in {text(inventory.name)}: {opening}."
    )
    leads = (
        "The domain's models lead; otherwise the" if tables or any(map(analysis.ranking.is_domain, first)) else "The"
    )
    order = f"{leads} order follows how widely the code uses a name, and whether it is exported and shown in the docs."
    builder.paragraph(f"{order} {unseen}".strip())
    with builder.section("What is stored"):
        for rank, table in enumerate(tables):
            _table(builder, table, 0.9 - rank / 50)
    with builder.section("Types"):
        _relations(builder, analysis, first)
        for rank, definition in enumerate(first):
            _in_full(builder, analysis, definition, 0.9 - rank / 50)
    with builder.section("Functions"):
        for rank, one in enumerate(functions):
            if rank < 4 or builder.size < ROOM - 1500:
                line = f"{symbols.brief(analysis, one, signature=True)} {symbols.reach(analysis, one)}"
                builder.claim(line.strip(), 0.7 - rank / 50)
    telling = [one for one in types if one not in first and (one.symbol.doc or analysis.ranking.is_domain(one))]
    with builder.section("Further types"):
        for one in _varied(analysis, telling, FURTHER):
            if builder.size < ROOM:
                builder.claim(symbols.brief(analysis, one), 0.4)
    return [builder]


def _tells(analysis: RepoAnalysis, function: Definition) -> bool:
    """Beside a domain, the helpers of an interface are no concepts. Nor is a bare constructor anywhere."""
    is_interface = analysis.components.prominence[function.path] < 1 and bool(analysis.schema.tables)
    return not is_interface and bool(function.symbol.doc or not re.match(r"[Nn]ew(?![a-z])", function.symbol.name))


def _varied(analysis: RepoAnalysis, ranked: list[Definition], limit: int) -> list[Definition]:
    """The best, marking down each further one from the same file or component, so that the list spans the repo."""
    left = ranked[: limit * 8]
    chosen: list[Definition] = []
    files: Counter[str] = Counter()
    components: Counter[object] = Counter()

    def score(one: Definition) -> float:
        repeats = 0.93 ** files[one.path] * 0.98 ** components[analysis.components.of(one.path)]
        return analysis.ranking.score(one) * (1 if analysis.ranking.is_domain(one) else repeats)

    while left and len(chosen) < limit:
        best = max(left, key=score)
        left.remove(best)
        chosen.append(best)
        files[best.path] += 1
        components[analysis.components.of(best.path)] += 1
    return chosen


def _relations(builder: PageBuilder, analysis: RepoAnalysis, types: list[Definition]) -> None:
    arrows: dict[tuple[str, str], float] = {}
    for one in types:
        lines = analysis.inventory.text(one.path).split("\n")[one.symbol.line - 1 : one.symbol.end]
        body = "\n".join(line for line in lines if not line.lstrip().startswith(("//", "#", "*", "/*")))
        for other in types:
            if other is not one and analysis.graph.meaning(one.path, other.symbol.name) is other:
                times = len(re.findall(rf"{re.escape(other.symbol.name)}\b(?<!\w.{{{len(other.symbol.name)}}})", body))
                if times:
                    arrows[one.symbol.name, other.symbol.name] = times + 100 * (one in other.subtypes)
    if len(arrows) > 3 and (diagram := flowchart([one.symbol.name for one in types], arrows)):
        builder.paragraph(diagram)
        builder.paragraph("An arrow points from a type to one that its definition extends or names.")


def _table(builder: PageBuilder, table: Table, weight: float) -> None:
    builder.heading(text(model_name(table)), 3)
    holds = f", with {listed(map(code, table.columns), 8)}" * bool(table.columns)
    builder.claim(f"The table {code(table.name)} {cite_place(table.at)}{holds}", weight, "a core concept")
    if table.targets:
        builder.bullet(f"**Refers to:** {listed(map(code, table.targets), 6)}")


def _in_full(builder: PageBuilder, analysis: RepoAnalysis, definition: Definition, weight: float) -> None:
    symbol = definition.symbol
    component = analysis.components.of(definition.path)
    builder.heading(text(symbol.name), 3)
    doc = symbols.meaning(analysis, definition)
    builder.paragraph(doc)
    builder.paragraph(fence(symbol.signature, analysis.inventory.sources[definition.path].language.fence))
    where = f"{symbols.article(symbol.kind)} of {code(component.name) if component else 'the repo'}"
    reach = symbols.reach(analysis, definition)
    builder.bullet(f"{where[0].upper()}{where[1:]}, at {symbols.place(definition)}. {reach}".strip())
    builder.fact(f"{code(symbol.name)} is a core concept, {where}. {doc} {reach} {symbols.place(definition)}", weight)
    if members := [name for name in symbol.members if name.lower() not in _BOILERPLATE]:
        builder.bullet(f"**Methods:** {listed(map(code, members), 8)}")
    if symbol.fields:
        builder.bullet(
            f"**{'Cases' if symbol.kind == 'enum' else 'Holds'}:** {listed(map(code, symbols.fields(definition)), 8)}"
        )
    if subtypes := sorted(definition.subtypes, key=analysis.ranking.score, reverse=True):
        verb = (
            "Implemented"
            if symbol.kind in ("interface", "trait")
            else "Included"
            if symbol.kind == "module"
            else "Extended"
        )
        first, *rest = (code(subtype.symbol.name) for subtype in subtypes)
        line = f"**{verb} by:** {listed([f'{first} ({cite(subtypes[0].path, subtypes[0].symbol.line)})', *rest], 4)}"
        builder.claim(line, weight - 0.35, code(symbol.name))
