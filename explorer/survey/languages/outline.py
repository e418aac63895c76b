"""What a survey keeps of one source file. It depends on the file's text alone, so it can be cached by blob."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from explorer.survey.rules.matches import Match

EVERYTHING = "*"
EXTENSION = "extension"  # the kind of a symbol that adds to a type which is declared elsewhere
FOR_TYPES_ONLY = 0  # in place of the line of an import that never runs: its names are used, but it is no dependency


class Symbol(NamedTuple):
    name: str
    kind: str  # as its language calls it: class, struct, trait, function, ...
    line: int
    end: int
    signature: str
    doc: str
    doc_line: int  # 0 without a doc
    public: bool
    namespace: str = ""
    bases: Sequence[str] = ()
    members: Sequence[str] = ()  # public methods
    fields: Sequence[str] = ()  # properties, or the cases of an enum
    local_uses: int = 0

    @property
    def is_type(self) -> bool:
        return self.kind not in ("function", "macro")


class Import(NamedTuple):
    target: str
    line: int
    names: Sequence[str] = ()  # in Java, Kotlin and PHP: the one name, then what the file calls it


class Tally(NamedTuple):
    name: str
    times: int
    line: int  # the first


class Remark(NamedTuple):
    text: str
    start: int
    end: int


class Outline(NamedTuple):
    lines: int
    parsed: bool = False
    generated: bool = False
    broken: bool = False  # has syntax errors; what could be parsed is still here
    replaced: bool = False  # holds U+FFFD, and so may not have decoded
    main: int = 0  # the line at which a program starts
    tests: int = 0  # the line at which its own unit tests start
    namespace: str = ""
    mentions: str = ""  # names that may be defined elsewhere, joined by spaces
    doc: Remark | None = None
    symbols: Sequence[Symbol] = ()
    imports: Sequence[Import] = ()
    raises: Sequence[Tally] = ()
    idioms: Sequence[Tally] = ()
    reasons: Sequence[Remark] = ()  # comments that defend a choice
    matches: Sequence[Match] = ()

    @classmethod
    def from_json(cls, row: list[Any]) -> "Outline":
        *plain, doc, symbols, imports, raises, idioms, reasons, matches = row
        return cls._make(
            [
                *plain,
                doc and Remark._make(doc),
                list(map(Symbol._make, symbols)),
                list(map(Import._make, imports)),
                list(map(Tally._make, raises)),
                list(map(Tally._make, idioms)),
                list(map(Remark._make, reasons)),
                list(map(Match.from_json, matches)),
            ]
        )
