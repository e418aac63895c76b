"""A file's section in a guide.

Search relies on its form: the heading cites the file, bold code is what it defines, and the more commits it cites, the
more often the file changes.
"""

from collections.abc import Sequence
from typing import NamedTuple

from explorer.survey.code import vocabulary
from explorer.survey.code.roles import Role
from explorer.survey.docs import prose
from explorer.survey.history.files import Change
from explorer.survey.languages.outline import Outline, Symbol
from explorer.survey.pages.builder import PageBuilder, RepoAnalysis
from explorer.survey.pages.markup import cite, cite_commit, code, listed, quoted

MAX_SUBJECT = 90
#: From this many commits on, a file's history is brought up to date in steps of a quarter to an eighth of them.
EXACT_COMMITS = 8


class Detail(NamedTuple):
    """The most that an entry gives of each."""

    definitions: int
    methods: int
    commits: int
    commit_words: int
    in_full: bool  # with the file's frequent words, its tests and the files that change with it


FULL = Detail(definitions=80, methods=25, commits=6, commit_words=50, in_full=True)
SHORT = Detail(definitions=12, methods=5, commits=1, commit_words=12, in_full=False)


class Entries:
    def __init__(self, analysis: RepoAnalysis, detail: Detail) -> None:
        self._analysis, self._detail = analysis, detail

    def write(self, builder: PageBuilder, path: str) -> None:
        source = self._analysis.inventory.sources.get(path)
        outline = source.outline if source else Outline(0)
        builder.heading(cite(path))
        lines = [_doc_line(outline), self._definitions(outline.symbols), self._history(path)]
        if self._detail.in_full:
            lines[2:2] = self._vocabulary(path, outline)
            lines += self._goes_with(path) if source else []
        for line in filter(None, lines):
            builder.bullet(line)

    def _definitions(self, symbols: Sequence[Symbol]) -> str:
        def described(symbol: Symbol) -> str:
            methods = listed(map(code, symbol.members), self._detail.methods)
            return f"**{code(symbol.name)}**{f' ({methods})' * bool(methods)}"

        weightiest = sorted(symbols, key=lambda symbol: (not symbol.public, not symbol.is_type))
        found = listed(dict.fromkeys(map(described, weightiest)), self._detail.definitions)
        return found and f"Defines {found}."

    def _vocabulary(self, path: str, outline: Outline) -> list[str]:
        def read(source: str) -> tuple[list[str], list[str]]:
            source = source[: vocabulary.MAX_CHARACTERS]
            names = [] if outline.parsed else vocabulary.declared_names(source)
            defined = (name for symbol in outline.symbols for name in (symbol.name, *symbol.members))
            known = " ".join([path, *names, *defined])
            return names, vocabulary.frequent_words(vocabulary.without_values(source), vocabulary.MAX_WORDS, known)

        names, words = self._analysis.matches.cached(path, f"vocabulary {outline.parsed}", read)
        mark = "**" * (self._analysis.inventory.roles[path] is Role.PRODUCT)
        return [
            f"Names in it include {listed(f'{mark}{code(name)}{mark}' for name in names)}." * bool(names),
            f"Frequent words: {', '.join(words)}." * bool(words),
        ]

    def _history(self, path: str) -> str:
        if not (changes := _settled(self._analysis.file_history.of(path))):
            return ""
        shown = changes[: min(len(changes).bit_length(), self._detail.commits)]
        quotes = "; ".join(
            f"{quoted(prose.shorten(commit.subject, MAX_SUBJECT))} {cite_commit(commit.short)}" for commit, _ in shown
        )
        others = " ".join(commit.subject for commit, _ in changes[len(shown) :])
        words = vocabulary.frequent_words(others, self._detail.commit_words) if others else []
        return f"Commits include {quotes}." + f" Earlier ones mention: {', '.join(words)}." * bool(words)

    def _goes_with(self, path: str) -> list[str]:
        companions = self._analysis.companions
        found = {"Tests": companions.tests(path), "Usually changes with": companions.files(path)}
        return [f"{label}: {listed(map(code, paths))}." for label, paths in found.items() if paths]


def _doc_line(outline: Outline) -> str:
    """The file's own, or else that of its first public type."""
    if outline.doc:
        return quoted(prose.lead(outline.doc.text, limit=160))
    documented = (symbol for symbol in outline.symbols if symbol.doc and symbol.public and symbol.is_type)
    symbol = next(documented, None)
    return f"{code(symbol.name)}: {quoted(prose.lead(symbol.doc, limit=160))}" if symbol else ""


def _settled(changes: list[Change]) -> list[Change]:
    """Without the newest few of a busy file, whose guide would else be embedded again at each commit."""
    step = 1 << (len(changes) // EXACT_COMMITS).bit_length()
    return changes[len(changes) % step :]
