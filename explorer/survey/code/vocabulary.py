"""What can be said of a file in any language without parsing it: the words that it uses most, and names in it."""

import re
from collections import Counter

MAX_CHARACTERS = 12_000
MAX_WORDS = 24
MAX_NAMES = 12
MAX_LETTERS = 30

_WORD = re.compile(r"[A-Za-z](?:[a-z]{2,}|(?<=[A-Z])[A-Z]{2,}(?![a-z]))")
_NAME = re.compile(
    r"\n[ \t]*(?:[a-z]+ ){0,3}(?:def|defmodule|fn|fun|func|function|class|object|trait|interface|sub|message) "
    r"([A-Za-z][\w.]{2,80}) ?[(:{<=\n]"
    r"|\n[ \t]*(?:public )?void (\w{3,80})\("
    r"|\n[ \t]*(?:it|test|describe)[( ]['\"`]([^'\"`\n]{3,80})['\"`]"
    r"|\n(?:CREATE|create) (?:TABLE|table|VIEW|view) (?:IF NOT EXISTS |if not exists )?[\"`]?([\w.]{2,80})"
)
#: A value that masking missed must not show as a word: one near a secret's name, or a lone word that a name is given.
_AFTER_SECRET = [
    re.compile(f"{word}.*") for word in ("passw", "Passw", "PASS", "ecret", "SECRET", "oken", "TOKEN", "KEY", "pwd")
]
_VALUE = re.compile(r"""["'][^\s"']++["']|(?<=[A-Zd])[=:] ?[^\s"']++""")
_GIVEN = re.compile(r"""= ?["'][^\s"']++["']""")
_EMPTY = """
    about add added adds after all also and any are assert async await been before bool boolean but can case catch
    class com const def default div does each elif else end endif equal equals expect export extends false final fix
    fixed fixes for from fun func function get has have href import instead int interface into its let make may more
    namespace new nil none not now null only org other override package php private protected public remove removed
    return self set should some span static str string than that the their them then there these they this throw throws
    true try type undefined update updated updates use used uses using val var void was were when which while will
    with you your
"""
_SAY_NOTHING = frozenset(_EMPTY.split())


def frequent_words(text: str, limit: int, known: str = "") -> list[str]:
    """Those that are not in `known` either, in the alphabet's order, which a small change to the text leaves alone."""
    counts = Counter(_words(text))
    for word in counts.keys() & _SAY_NOTHING | counts.keys() & _words(known):
        del counts[word]
    ranked = sorted(counts, key=counts.__getitem__, reverse=True)
    return sorted(word for word in ranked[:limit] if len(word) <= MAX_LETTERS)


def declared_names(text: str) -> list[str]:
    """The first few that follow a keyword such as `def`, and the titles of tests."""
    return [*dict.fromkeys("".join(groups) for groups in _NAME.findall(f"\n{text}"))][:MAX_NAMES]


def without_values(text: str) -> str:
    for pattern in _AFTER_SECRET:
        text = pattern.sub(lambda found: _VALUE.sub(" ", found[0]), text)
    return _GIVEN.sub("", text)


def _words(text: str) -> list[str]:
    return " ".join(_WORD.findall(text)).lower().split()
