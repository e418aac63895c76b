"""Core concepts: the types and functions that the rest of the code leans on."""

import re
from collections import Counter

from explorer.survey.code.graph import Definition
from explorer.survey.code.ranking import is_error
from explorer.survey.pages import symbols
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis
from explorer.survey.pages.diagram import flowchart
from explorer.survey.pages.markup import cite, code, fence, listed, text
from pages.standard_pages import CONCEPTS

TYPES = 12
FUNCTIONS = 12
FURTHER = 14
_BOILERPLATE = frozenset(
    ["tostring", "equals", "hashcode", "gethashcode", "clone", "dispose", "string", "fmt", "to_s", "inspect"]
)


def write(analysis: RepoAnalysis) -> list[PageBuilder]:
    builder = PageBuilder(analysis.inventory.name, CONCEPTS)
    ranked = [one for one in analysis.ranking.best()[:600] if one.symbol.public or one.users]
    if not ranked:
        sources = analysis.inventory.sources.values()
        languages = {source.language.name for source in sources if not source.language.reader}
        why = f" The survey does not parse {listed(sorted(languages))}." if languages else ""
        why += " Time ran out before the code was parsed." if analysis.inventory.unparsed else ""
        builder.paragraph(f"No type or function was found outside tests, vendored and generated code.{why}")
        return [builder]
    types = [one for one in ranked if one.symbol.is_type and not is_error(one)]
    first = _varied(analysis, types, TYPES)
    functions = _varied(analysis, [one for one in ranked if not one.symbol.is_type], FUNCTIONS)
    opening = listed(code(one.symbol.name) for one in (first or functions or ranked)[:3])
    builder.paragraph(
        f"Start with {opening}. The order follows how widely the rest of the code uses each name, with a lift for "
        "those that the README shows. Tests, vendored and generated code do not count."
    )
    builder.heading("Types")
    _relations(builder, analysis, first)
    for rank, definition in enumerate(first):
        _in_full(builder, analysis, definition, 0.9 - rank / 50)
    if not first:
        builder.paragraph("No public type was found.")
    if functions or not any(
        source.language.family in ("java", "csharp", "ruby") for source in analysis.inventory.sources.values()
    ):
        builder.heading("Functions")
        builder.paragraph("" if functions else "No public function was found.")
    for rank, one in enumerate(functions):
        builder.claim(
            f"{symbols.brief(analysis, one, signature=True)} {symbols.reach(analysis, one)}".strip(), 0.7 - rank / 50
        )
    further = _varied(analysis, [one for one in types if one not in first and one.symbol.doc], FURTHER)
    if further:
        builder.heading("Further types")
    for one in further:
        builder.claim(symbols.brief(analysis, one), 0.4)
    return [builder]


def _varied(analysis: RepoAnalysis, ranked: list[Definition], limit: int) -> list[Definition]:
    """The best, marking down each further one from the same file or component, so that the list spans the repo."""
    left = ranked[: limit * 8]
    chosen: list[Definition] = []
    files: Counter[str] = Counter()
    components: Counter[object] = Counter()
    while left and len(chosen) < limit:
        best = max(
            left,
            key=lambda one: (
                analysis.ranking.score(one)
                * 0.85 ** files[one.path]
                * 0.93 ** components[analysis.components.of(one.path)]
            ),
        )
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
        builder.bullet(f"**{'Cases' if symbol.kind == 'enum' else 'Holds'}:** {listed(map(code, symbol.fields), 8)}")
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
