"""The phrases in which a page describes a symbol."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from dashboard.text import count
from explorer.survey.code.graph import Definition
from explorer.survey.code.prominence import BACKGROUND
from explorer.survey.code.ranking import is_error
from explorer.survey.docs import prose
from explorer.survey.pages.builder import RepoAnalysis, cited_quote
from explorer.survey.pages.markup import cite, code, listed, quoted


def place(definition: Definition) -> str:
    return cite(definition.path, definition.symbol.line)


def meaning(analysis: RepoAnalysis, definition: Definition, *, short: bool = False) -> str:
    """What the repo says of it, in its doc comment or on its page of the manual."""
    symbol = definition.symbol
    page = analysis.purposes.manual.get(symbol.name)
    if page and len(symbol.doc) < 60:
        return cited_quote(page._replace(text=prose.lead(page.text)) if short else page)
    return quoted(prose.lead(symbol.doc) if short else symbol.doc) if symbol.doc else ""


def brief(analysis: RepoAnalysis, definition: Definition, *, signature: bool = False) -> str:
    """One line: the name, where it is, and what the repo says of it."""
    symbol = definition.symbol
    if words := meaning(analysis, definition, short=True):
        return f"{code(symbol.signature if signature else symbol.name)} ({place(definition)}): {words}"
    # Without a doc, the signature and the parts say most.
    shown = (
        symbol.signature
        if signature or (len(symbol.signature) < 100 and symbol.name in symbol.signature)
        else symbol.name
    )
    held = fields(definition)
    parts = held if len(held) > 2 else symbol.members or held
    return f"{code(shown)} ({place(definition)}){f', with {listed(map(code, parts), 4)}' * bool(parts)}."


def best(analysis: RepoAnalysis, paths: list[str], limit: int) -> list[Definition]:
    """The symbols of these files that are most worth naming."""
    ranked = analysis.ranking.best(paths)
    worthy = (one for one in ranked if (one.symbol.public or one.users) and not is_error(one))
    return list(islice(worthy, limit)) or ranked[:1]


def leading(analysis: RepoAnalysis, paths: list[str], limit: int) -> list[Definition]:
    """Like `best`, without those that merely support the product."""
    return [
        one for one in best(analysis, paths, limit)[:limit] if analysis.components.prominence[one.path] > BACKGROUND
    ]


def fields(definition: Definition) -> Sequence[str]:
    """Without its constants, unless it has nothing else."""
    symbol = definition.symbol
    return [name for name in symbol.fields if symbol.kind == "enum" or not name.isupper()] or symbol.fields


def article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"


def reach(analysis: RepoAnalysis, definition: Definition) -> str:
    if not definition.users:
        return ""
    owners = Counter(owner.name for path in sorted(definition.users) if (owner := analysis.components.of(path)))
    top = listed(code(name) for name, _ in owners.most_common(3))
    return f"Used by {count(len(definition.users), 'other file')}, {'most in' if len(owners) > 3 else 'in'} {top}."
