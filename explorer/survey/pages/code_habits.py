"""How the parsed code names things and handles errors, where that is more than its language does anyway."""

import re
from collections import Counter, defaultdict

from dashboard.text import count
from explorer.survey.code.graph import Definition
from explorer.survey.code.ranking import is_error
from explorer.survey.pages import symbols
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis
from explorer.survey.pages.markup import cite, code, listed

_CASES = {
    "snake_case": re.compile(r"[a-z][a-z0-9]*(?:_+[a-z0-9]+)+"),
    "camelCase": re.compile(r"[a-z][a-z0-9]*(?:[A-Z][a-z0-9]*)+"),
    "PascalCase": re.compile(r"[A-Z]+[a-z0-9]+(?:[A-Z][a-z0-9]*)*"),
}
#: The case of functions that goes without saying. Types are PascalCase in all of these. C and C++ have no norm.
_USUAL_CASE = {
    **dict.fromkeys(("Python", "Jupyter Notebook", "Ruby", "Rust"), ("snake_case",)),
    **dict.fromkeys(("Java", "PHP", "Swift"), ("camelCase",)),
    **dict.fromkeys(("JavaScript", "TypeScript", "Kotlin", "Go"), ("camelCase", "PascalCase")),
    "C#": ("PascalCase",),
}
_PLAIN_IDIOMS = ("catches with", "recovers with", "checks `if err", "passes errors up", "handles rejected")
_PLAIN_SUFFIXES = ("Type", "Types", "Props", "Options", "Impl", "Data", "Info")


def naming(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    by_language: dict[str, list[Definition]] = defaultdict(list)
    for path, source in analysis.inventory.sources.items():
        by_language[source.language.name] += analysis.graph.defined[path].values()
    for language, found in sorted(by_language.items(), key=lambda item: -len(item[1]))[:3]:
        types = [(one.symbol.name, one) for one in found if one.symbol.is_type]
        functions = [(one.symbol.name, one) for one in found if not one.symbol.is_type]
        functions += [(member, one) for one in found for member in one.symbol.members[:5]]
        usual = _USUAL_CASE.get(language, ())
        habits = [_case("types", types, ("PascalCase",) if usual else ()), _case("functions", functions, usual)]
        if any(habits) and language != "Go":  # there, case is the language's mark of what is exported
            builder.claim(f"**{language}:** {'; '.join(filter(None, habits))}", 0.55, "naming")
    definitions = analysis.graph.definitions()
    public = [one for one in definitions if one.symbol.public]
    documented = [one for one in public if one.symbol.doc]
    if len(documented) >= max(len(public) * 0.6, 10):
        example = max(documented, key=analysis.ranking.score)
        where = cite(example.path, example.symbol.doc_line)
        builder.claim(f"Most public types and functions have a doc comment, such as {where}", 0.4)
    families = defaultdict(list)
    for one in (one for one in definitions if one.symbol.is_type and not is_error(one)):
        suffix = re.search(r"(?<=[a-z])[A-Z][a-z]{2,}$", one.symbol.name)
        if suffix and suffix[0] not in _PLAIN_SUFFIXES:
            families[f"*{suffix[0]}"].append(one)
    for shape, members in sorted(families.items(), key=lambda item: -len(item[1]))[:3]:
        if len(members) >= 5:
            best = max(members, key=analysis.ranking.score)
            line = f"{len(members):,} types are named {code(shape)}"
            builder.claim(f"{line}, such as {code(best.symbol.name)} {symbols.place(best)}", 0.4)
    for base in sorted(
        (one for one in definitions if len(one.subtypes) >= 5 and not is_error(one)), key=lambda one: -len(one.subtypes)
    )[:4]:
        model = sorted(
            base.subtypes, key=lambda subtype: (not subtype.symbol.doc, subtype.symbol.end - subtype.symbol.line)
        )
        example = model[min(len(model) // 4, 20)]
        line = f"{len(base.subtypes):,} types build on {code(base.symbol.name)} {symbols.place(base)}"
        builder.claim(f"{line}. A short one to copy from is {code(example.symbol.name)} {symbols.place(example)}", 0.6)


def _case(noun: str, named: list[tuple[str, Definition]], usual: tuple[str, ...]) -> str:
    """The commonest case of these names, unless it is usual. One lower-case word fits several, and so has no vote."""
    votes = {case: [pair for pair in named if pattern.fullmatch(pair[0])] for case, pattern in _CASES.items()}
    total = sum(map(len, votes.values()))
    case, found = max(votes.items(), key=lambda item: len(item[1]))
    if len(found) < 3 or case in usual:
        return ""
    name, owner = next((pair for pair in found if pair[0] == pair[1].symbol.name), found[0])
    where = symbols.place(owner) if name == owner.symbol.name else cite(owner.path, owner.symbol.line, owner.symbol.end)
    mostly = "" if len(found) > total * 0.9 else "most often "
    return f"{noun} are {mostly}{case} ({len(found):,} of {total:,}, such as {code(name)} {where})"


def errors(builder: PageBuilder, analysis: RepoAnalysis) -> None:
    own = [one for one in analysis.graph.definitions() if is_error(one)]
    own.sort(key=lambda one: (-len(one.subtypes) * 3 - len(one.users), not one.symbol.doc))
    if own:
        builder.bullet(
            f"The parsed code defines {count(len(own), 'error type')}{'. The most used' if len(own) > 4 else ''}:"
        )
    for one in own[:4]:
        builder.bullet(symbols.brief(analysis, one), 1)
        builder.fact(f"an error type of its own is {symbols.brief(analysis, one)}", 0.5)
    for field in ("raises", "idioms"):
        times: Counter[str] = Counter()
        shown: dict[str, tuple[int, str, int]] = {}
        for source in analysis.inventory.sources.values():
            for name, number, line in getattr(source.outline, field):
                times[name] += number
                shown[name] = max(shown.get(name, (0, "", 0)), (number, source.path, line))
        common = [(name, number, cite(*shown[name][1:])) for name, number in times.most_common(5)]
        if field == "raises" and common:
            raised = listed(
                f"{code(name)} ({count(number, 'time')}, as at {where})" for name, number, where in common[:3]
            )
            builder.claim(f"The code most often raises {raised}", 0.55, "error handling")
        for name, number, where in common if field == "idioms" else ():
            if number >= 3 and not name.startswith(_PLAIN_IDIOMS):
                builder.claim(f"The code {name} in {number:,} places, as at {where}", 0.5, "error handling")
