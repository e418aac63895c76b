"""Core concepts: the types and functions that the rest of the code leans on."""

import re
from collections import Counter

from explorer.survey.code.graph import Definition
from explorer.survey.code.ranking import is_error
from explorer.survey.pages import symbols
from explorer.survey.pages.diagram import flowchart
from explorer.survey.pages.draft import Draft, Findings
from explorer.survey.pages.markup import cite, code, fence, listed, text
from pages.standard_pages import CONCEPTS

TYPES = 12
FUNCTIONS = 12
FURTHER = 14
_BOILERPLATE = frozenset(
    ["tostring", "equals", "hashcode", "gethashcode", "clone", "dispose", "string", "fmt", "to_s", "inspect"]
)


def write(findings: Findings) -> list[Draft]:
    draft = Draft(findings.inventory.name, CONCEPTS)
    ranked = [one for one in findings.ranking.best()[:600] if one.symbol.public or one.users]
    if not ranked:
        sources = findings.inventory.sources.values()
        languages = {source.language.name for source in sources if not source.language.reader}
        why = f" The survey does not parse {listed(sorted(languages))}." if languages else ""
        why += " Time ran out before the code was parsed." if findings.inventory.late else ""
        draft.paragraph(f"No type or function was found outside tests, vendored and generated code.{why}")
        return [draft]
    types = [one for one in ranked if one.symbol.is_type and not is_error(one)]
    first = _varied(findings, types, TYPES)
    functions = _varied(findings, [one for one in ranked if not one.symbol.is_type], FUNCTIONS)
    opening = listed(code(one.symbol.name) for one in (first or functions or ranked)[:3])
    draft.paragraph(
        f"Start with {opening}. The order follows how widely the rest of the code uses each name, with a lift for "
        "those that the README shows. Tests, vendored and generated code do not count."
    )
    draft.heading("Types")
    _relations(draft, findings, first)
    for rank, definition in enumerate(first):
        _in_full(draft, findings, definition, 0.9 - rank / 50)
    if not first:
        draft.paragraph("No public type was found.")
    if functions or not any(
        source.language.family in ("java", "csharp", "ruby") for source in findings.inventory.sources.values()
    ):
        draft.heading("Functions")
        draft.paragraph("" if functions else "No public function was found.")
    for rank, one in enumerate(functions):
        draft.claim(
            f"{symbols.brief(findings, one, signature=True)} {symbols.reach(findings, one)}".strip(), 0.7 - rank / 50
        )
    further = _varied(findings, [one for one in types if one not in first and one.symbol.doc], FURTHER)
    if further:
        draft.heading("Further types")
    for one in further:
        draft.claim(symbols.brief(findings, one), 0.4)
    return [draft]


def _varied(findings: Findings, ranked: list[Definition], limit: int) -> list[Definition]:
    """The best, marking down each further one from the same file or component, so that the list spans the repo."""
    left = ranked[: limit * 8]
    chosen: list[Definition] = []
    files: Counter[str] = Counter()
    components: Counter[object] = Counter()
    while left and len(chosen) < limit:
        best = max(
            left,
            key=lambda one: (
                findings.ranking.score(one)
                * 0.85 ** files[one.path]
                * 0.93 ** components[findings.components.of(one.path)]
            ),
        )
        left.remove(best)
        chosen.append(best)
        files[best.path] += 1
        components[findings.components.of(best.path)] += 1
    return chosen


def _relations(draft: Draft, findings: Findings, types: list[Definition]) -> None:
    arrows: dict[tuple[str, str], float] = {}
    for one in types:
        lines = findings.inventory.text(one.path).split("\n")[one.symbol.line - 1 : one.symbol.end]
        body = "\n".join(line for line in lines if not line.lstrip().startswith(("//", "#", "*", "/*")))
        for other in types:
            if other is not one and findings.graph.meaning(one.path, other.symbol.name) is other:
                times = len(re.findall(rf"{re.escape(other.symbol.name)}\b(?<!\w.{{{len(other.symbol.name)}}})", body))
                if times:
                    arrows[one.symbol.name, other.symbol.name] = times + 100 * (one in other.heirs)
    if len(arrows) > 3 and (diagram := flowchart([one.symbol.name for one in types], arrows)):
        draft.paragraph(diagram)
        draft.paragraph("An arrow points from a type to one that its definition extends or names.")


def _in_full(draft: Draft, findings: Findings, definition: Definition, weight: float) -> None:
    symbol = definition.symbol
    component = findings.components.of(definition.path)
    draft.heading(text(symbol.name), 3)
    doc = symbols.meaning(findings, definition)
    draft.paragraph(doc)
    draft.paragraph(fence(symbol.signature, findings.inventory.sources[definition.path].language.fence))
    where = f"{symbols.article(symbol.kind)} of {code(component.name) if component else 'the repo'}"
    reach = symbols.reach(findings, definition)
    draft.bullet(f"{where[0].upper()}{where[1:]}, at {symbols.place(definition)}. {reach}".strip())
    draft.fact(f"{code(symbol.name)} is a core concept, {where}. {doc} {reach} {symbols.place(definition)}", weight)
    if members := [name for name in symbol.members if name.lower() not in _BOILERPLATE]:
        draft.bullet(f"**Methods:** {listed(map(code, members), 8)}")
    if symbol.fields:
        draft.bullet(f"**{'Cases' if symbol.kind == 'enum' else 'Holds'}:** {listed(map(code, symbol.fields), 8)}")
    if heirs := sorted(definition.heirs, key=findings.ranking.score, reverse=True):
        verb = (
            "Implemented"
            if symbol.kind in ("interface", "trait")
            else "Included"
            if symbol.kind == "module"
            else "Extended"
        )
        first, *rest = (code(heir.symbol.name) for heir in heirs)
        line = f"**{verb} by:** {listed([f'{first} ({cite(heirs[0].path, heirs[0].symbol.line)})', *rest], 4)}"
        draft.claim(line, weight - 0.35, code(symbol.name))
