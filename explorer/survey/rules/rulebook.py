"""Loading the rules, and running them on one file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tree_sitter import Language, Node, Query, QueryCursor

from explorer.survey.rules.expressions import ExpressionReader
from explorer.survey.rules.matches import CUT, Expression, Kind, Match, Span

MAX_MATCHES = 10_000
MAX_NESTING = 300

_HEADER = re.compile(r"^; (languages|contains|path): (.+)$", re.MULTILINE)
_DEFINITION = re.compile(
    r"(?:abstract_)?(?:class|interface|struct|enum|record|object|trait|mod|function|method|constructor|protocol)"
    r"_(?:definition|declaration|item)|class|module|method|singleton_method"
)
_FUNCTIONS = ("arrow_function", "function_expression")


@dataclass(frozen=True)
class Rule:
    name: str
    query: str
    languages: tuple[str, ...]
    #: A query costs a third of a parse, so it runs only on a file that holds one of these and whose path fits.
    contains: tuple[bytes, ...]
    path: re.Pattern[str] | None

    def wants(self, path: str, source: bytes) -> bool:
        """A rule that states neither runs only when it is asked for."""
        if self.path and not self.path.search(path):
            return False
        return any(word in source for word in self.contains) if self.contains else bool(self.path)


@cache
def rules_for(language: str) -> list[Rule]:
    return [rule for rule in all_rules() if language in rule.languages]


@cache
def all_rules() -> list[Rule]:
    return [_load(file) for file in sorted(Path(__file__).parent.glob("*/*.scm"))]


def run(
    rules: Iterable[Rule], grammar: Language, path: str, source: bytes, root: Node, span: Span | None = None
) -> list[Match]:
    """The matches in the order of the text, the outer of two first. With a span, those that overlap it."""
    found = []
    for rule in rules:
        query, reader = compiled(rule, grammar), ExpressionReader(source)
        cursor = QueryCursor(query)
        cursor.set_max_start_depth(MAX_NESTING)
        if span:
            cursor.set_byte_range(*span)
        hits = cursor.matches(root)
        found += [_match(rule, path, query.pattern_settings(at), nodes, reader) for at, nodes in hits[:MAX_MATCHES]]
        if len(hits) > MAX_MATCHES or reader.exhausted:
            found.append(Match(rule.name, CUT, path, 1, 1, 0, 0, (), {}))
    return sorted(found, key=lambda match: (match.start, -match.end))


@cache
def compiled(rule: Rule, grammar: Language) -> Query:
    return Query(grammar, rule.query)


def _load(file: Path) -> Rule:
    query = file.read_text(encoding="utf-8")
    header = dict(_HEADER.findall(query))
    return Rule(
        f"{file.parent.name}/{file.stem}",
        query,
        tuple(header["languages"].split(", ")),
        tuple(word.encode() for word in header.get("contains", "").split(" | ") if word),
        re.compile(header["path"]) if "path" in header else None,
    )


def _match(
    rule: Rule, path: str, settings: dict[str, str | None], nodes: dict[str, list[Node]], reader: ExpressionReader
) -> Match:
    whole = nodes["match"][0]
    captures: dict[str, tuple[Expression, ...]] = {
        name: (Expression(Kind.TEXT, value or ""),) for name, value in settings.items() if name != "kind"
    }
    captures |= {
        name.removesuffix(".source"): tuple(map(reader.source if name.endswith(".source") else reader.read, captured))
        for name, captured in sorted(nodes.items())
        if name != "match" and not name.startswith("_")
    }
    lines = whole.start_point[0] + 1, whole.end_point[0] + 1
    span = whole.start_byte, whole.end_byte
    return Match(rule.name, settings["kind"] or "", path, *lines, *span, _scope(whole), captures)


def _scope(node: Node) -> tuple[str, ...]:
    names = []
    inner, outer = node, node.parent
    while outer is not None:
        if _DEFINITION.fullmatch(outer.type) or (outer.type == "variable_declarator" and inner.type in _FUNCTIONS):
            names += _words(outer.child_by_field_name("name"))[-1:]
        elif outer.type == "impl_item":
            names += _words(outer.child_by_field_name("type"))[:1]
        if outer.type == "method_declaration":  # Go names a method's type beside it
            names += _words(outer.child_by_field_name("receiver"))[-1:]
        inner, outer = outer, outer.parent
    return tuple(names[::-1])


def _words(node: Node | None) -> list[str]:
    text = (node.text or b"").decode(errors="replace") if node else ""
    return re.findall(r"[\w$]+", text.partition("[")[0])
