"""What the user typed, as words, quoted phrases and filters. Any text parses."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import groupby, pairwise

from dashboard.text import printable
from pages.search.index import analysis

MAX_CHARACTERS = 2000
MAX_TERMS = 64
#: Up to this many terms are keywords, which a page must all hold. More are a sentence, which no page holds whole.
MAX_KEYWORDS = 4
MAX_TITLE_TERMS = 12

_QUESTION = re.compile(r"(?i)(?!where|wh\w+ files?\b)(?:(?:why|how|what|which|who)\b|.*\?$)")
_PIECE = re.compile(r'(?i:(bank|tag|in)):(?:"([^"]*)"?|(\S+))|"([^"]*)"|([^\s"]+)')
_CLITIC = re.compile(r"(?<=\w)['’](?:s|t|d|m|re|ve|ll)\b", re.IGNORECASE)
#: Other punctuation joins words into one term, as in a path.
_SEPARATORS = re.compile(r"[<>(){}\[\],;=&|!?]")
_QUOTES = str.maketrans(dict.fromkeys("“”„«»＂", '"'))
_COMMON = """
    a about after again all also am an and any are aren as at be because been before being both but by can could did
    didn do does doesn don each for from had has have he her here his how i if in into is isn it its just me more my no
    not of off on once only or other our out over own same she should since so some such than that the their them then
    there these they this those through to too under until up us very was wasn we were what when where which while who
    why will with won would you your
"""
COMMON_WORDS = frozenset(_COMMON.split())


@dataclass(frozen=True)
class Term:
    """One word, or several that were typed without a space between them, such as a path."""

    words: tuple[str, ...]
    parts: tuple[str, ...] = ()
    #: The last thing typed, so it may be half a word.
    unfinished: bool = False
    #: With its underscores, if it begins with one: `__init__` is more than `init`.
    private: str = ""


@dataclass(frozen=True)
class Query:
    typed: str
    #: Without the filters: what Hindsight is asked.
    text: str
    terms: tuple[Term, ...]
    phrases: tuple[tuple[str, ...], ...]
    banks: tuple[str, ...]
    tags: tuple[str, ...]
    folders: tuple[str, ...]
    shortened: bool

    @property
    def has_words(self) -> bool:
        return bool(self.terms or self.phrases)

    @property
    def is_empty(self) -> bool:
        return not (self.has_words or self.banks or self.tags or self.folders)

    @property
    def seeks_explanation(self) -> bool:
        """A question other than where something is, or a text too long for a title, such as a bug report."""
        return len(self.terms) > MAX_TITLE_TERMS or bool(_QUESTION.match(self.text))

    @property
    def is_sentence(self) -> bool:
        return len(self.terms) > MAX_KEYWORDS


def parse(typed: str) -> Query:
    typed = typed.strip()
    shortened = len(typed) > MAX_CHARACTERS
    typed = printable(typed[:MAX_CHARACTERS]).strip()
    filters: dict[str, list[str]] = {"bank": [], "tag": [], "in": []}
    terms: list[Term] = []
    phrases: list[tuple[str, ...]] = []
    text: list[str] = []
    pieces = _PIECE.findall(typed.translate(_QUOTES))
    last = max((at for at, piece in enumerate(pieces) if not piece[0]), default=0)
    for at, (name, quoted_value, value, phrase, chunk) in enumerate(pieces):
        if name:
            filters[name.lower()] += filter(str.strip, [quoted_value or value])
            continue
        text.append(free := unicodedata.normalize("NFC", phrase or chunk))
        if chunk:
            *finished, rest = _SEPARATORS.split(free)
            terms += [term for each in finished for term in _terms(each, unfinished=False)]
            terms += _terms(rest, unfinished=at == last)
        elif words := analysis.words(free):
            phrases.append(tuple(words[:MAX_TERMS]))
    telling = [term for term in terms if len(term.words) > 1 or term.words[0] not in COMMON_WORDS]
    terms = [*{term.words: term for term in telling or terms}.values()]
    return Query(
        typed=typed,
        text=" ".join(text).strip(),
        terms=tuple(terms[:MAX_TERMS]),
        phrases=tuple(dict.fromkeys(phrases))[:MAX_TERMS],
        banks=tuple(dict.fromkeys(filters["bank"])),
        tags=tuple(dict.fromkeys(filters["tag"])),
        folders=tuple(dict.fromkeys(filters["in"])),
        shortened=shortened or len(terms) > MAX_TERMS,
    )


def _terms(chunk: str, *, unfinished: bool) -> list[Term]:
    terms = []
    runs = [(key, [*run]) for key, run in groupby(analysis.TOKEN.findall(_CLITIC.sub("", chunk)), analysis.is_unspaced)]
    for at, (unspaced, tokens) in enumerate(runs, 1):
        text = " ".join(tokens)
        words = analysis.words(text)
        if unspaced:
            # Where one word ends is unknown, but nearly every word is two characters or made of such pairs.
            terms += [Term(pair) for pair in pairwise(words)] or [Term((word,)) for word in words]
        elif words:
            parts = tuple(dict.fromkeys(analysis.parts(text)))
            private = analysis.fold(text) if text.startswith("_") and len(tokens) == 1 else ""
            terms.append(Term(tuple(words[:MAX_TERMS]), parts[:8], unfinished and at == len(runs), private))
    return terms
