"""How text becomes words. Pages and queries pass through the same functions."""

import re
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tantivy import TextAnalyzer

MAX_WORD = 100
#: Takes up a position in the index without being a word, so that no phrase matches across it.
GAP = "|"

# Scripts written without spaces. Each character is a word, and a run of them is searched as a phrase.
_UNSPACED = (
    "\u0e01-\u0e4e\u0e81-\u0ecd\u1000-\u103f\u1780-\u17d3\u3005-\u3007\u3041-\u3096\u309d-\u309f\u30a1-\u30fa"
    "\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003134f"
)
# Accents and vowel points, which people leave out when they type.
_OPTIONAL_MARKS = "\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u065f"
_INDIC = "\u0900-\u0963\u0966-\u0dff"
_LETTERS = rf"(?:[^\W{_UNSPACED}]++|[{_OPTIONAL_MARKS}{_INDIC}]++)++"

#: An identifier with its underscores, or a version with its dots.
TOKEN = re.compile(rf"[CcFf](?:\+\+|#)(?!\w)|{_LETTERS}(?:(?<=\d)\.\d[0-9A-Za-z]*)*|[{_UNSPACED}][\uff9e\uff9f]?")
#: One hump of CamelCase, or a number.
PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+(?:\.\d+)*")

_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_DROPPED = re.compile(rf"[{_OPTIONAL_MARKS}\s]")
_HASH = re.compile(r"(?=.*\d)[0-9a-f]{7,}")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})


def fold(text: str) -> str:
    """Without case, accents or width."""
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _DROPPED.sub("", letters)).translate(_PLAIN_LETTERS)


def is_unspaced(word: str) -> bool:
    return bool(_IS_UNSPACED.match(word))


def words(text: str) -> list[str]:
    """The words in their order, as a phrase has to match them."""
    return " ".join(_forms(token)[0] for token in TOKEN.findall(text)).split()


def parts(text: str) -> list[str]:
    """The smallest pieces of an identifier: parse, http and reply for `parseHTTP_reply`."""
    return [folded for part in PART.findall(text) if len(folded := fold(part)) > 1]


def indexed(text: str) -> str:
    """The words in order, then the other forms that find them: the humps of CamelCase, and snake_case joined up."""
    forms = [*map(_forms, TOKEN.findall(text))]
    return " ".join([form[0] for form in forms] + [form[1] for form in forms if form[1]])


@lru_cache(maxsize=4096)
def _forms(token: str) -> tuple[str, str]:
    pieces = [folded[:MAX_WORD] for piece in token.split("_") if (folded := fold(piece))]
    others = ["".join(pieces)[:MAX_WORD]] if len(pieces) > 1 else []
    if pieces and token.startswith("_"):
        others.append(fold(token)[:MAX_WORD])
    if len(token) <= MAX_WORD and not _HASH.fullmatch(token) and token[0] < "\u0590":
        others += [part for part in parts(token) if part not in pieces]
    return " ".join(pieces), " ".join(f"{GAP} {other}" for other in others)


def stem(word: str) -> str:
    return "".join(analyzer(stemming=True).analyze(word)) or word


@cache
def analyzer(*, stemming: bool) -> "TextAnalyzer":
    """What the index applies to the output of `indexed`."""
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

    builder = TextAnalyzerBuilder(Tokenizer.whitespace()).filter(Filter.custom_stopword([GAP]))
    return (builder.filter(Filter.stemmer("english")) if stemming else builder).build()


def label(name: str) -> str:
    """A tag or a folder's name as one word, for the filters."""
    return "_".join(map(fold, name.split()))[:500].replace(GAP, "_")
