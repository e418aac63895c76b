"""How a page speaks of a symbol."""

from collections import Counter

from explorer.survey import prose
from explorer.survey.graph import Definition
from explorer.survey.markup import cite, code, count, listed, quoted
from explorer.survey.pages.draft import Findings


def place(definition: Definition) -> str:
    return cite(definition.path, definition.symbol.line)


def brief(definition: Definition, *, signature: bool = False) -> str:
    """One line: the name, what its doc says, and where it is."""
    symbol = definition.symbol
    name = code(symbol.signature if signature else symbol.name)
    if symbol.doc:
        return f"{name}: {quoted(prose.lead(symbol.doc))} {place(definition)}"
    methods = f" with {listed(map(code, symbol.members), 3)}" if symbol.members else ""
    return f"{name}{'' if signature else f', {article(symbol.kind)}{methods}'} {place(definition)}"


def article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeio' else 'a'} {noun}"


def reach(findings: Findings, definition: Definition) -> str:
    if not definition.users:
        return ""
    owners = Counter(owner.name for path in sorted(definition.users) if (owner := findings.components.of(path)))
    top = listed(code(name) for name, _ in owners.most_common(3))
    return f"Used by {count(len(definition.users), 'other file')}, {'most in' if len(owners) > 3 else 'in'} {top}."
