"""A file's section in a guide.

Search relies on its form: the heading cites the file, bold code is what it defines, and the more commits it cites, the
more often the file changes.
"""

import hashlib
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

    def write(self, builder: PageBuilder, paths: list[str]) -> None:
        """Most guides are as they were at the last commit, so what files and their commits give is cached."""
        inventory = self._analysis.inventory
        changes = {path: _settled(self._analysis.file_history.of(path)) for path in paths}
        stamps = [
            (path, inventory.snapshot.files[path].blob, inventory.roles[path], self._outline(path).parsed)
            for path in paths
        ]
        commits = [[change.commit.short for change in own] for own in changes.values()]
        key = hashlib.sha256(repr((self._detail, stamps, commits)).encode()).hexdigest()
        entries = inventory.remembered(f"guide {key}", lambda: [self._lines(*pair) for pair in changes.items()])
        for path, lines in zip(paths, entries, strict=True):
            builder.heading(cite(path))
            for line in lines + (self._goes_with(path) if self._detail.in_full and path in inventory.sources else []):
                builder.bullet(line)

    def _outline(self, path: str) -> Outline:
        source = self._analysis.inventory.sources.get(path)
        return source.outline if source else Outline(0)

    def _lines(self, path: str, changes: list[Change]) -> list[str]:
        outline = self._outline(path)
        words = self._vocabulary(path, outline) if self._detail.in_full else []
        return list(
            filter(None, [_doc_line(outline), self._definitions(outline.symbols), *words, self._history(changes)])
        )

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

    def _history(self, changes: list[Change]) -> str:
        if not changes:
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
