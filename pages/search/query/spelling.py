"""The words in the index that a mistyped one may have meant."""

from collections.abc import Iterator
from string import ascii_lowercase

import tantivy

MIN_LENGTH = 4
#: From this length on, a word may hold two slips.
LONG = 9
MAX_GUESSES = 12


def guesses(searcher: tantivy.Searcher, word: str, *, unfinished: bool) -> Iterator[list[str]]:
    """Groups of words, the likeliest first: a swap away, one slip, two, and those whose beginning is one away."""
    if len(word) < MIN_LENGTH or not any(map(str.isalpha, word)):
        return
    if swapped := swaps(searcher, word):
        yield swapped
    # The index cannot list the terms near a word, only those that begin alike. A slip in the first two letters is
    # therefore tried letter by letter.
    alike = [term for term, _ in searcher.terms_with_prefix("words", word[:2])]
    early = [guess for guess in _early_slips(word) if guess[:2] != word[:2] and searcher.doc_freq("words", guess)]
    near = [term for term in alike if abs(len(term) - len(word)) <= 2 and term != word]
    # One slip leaves either the first half or the second as it was.
    head, tail = word[: len(word) // 2], word[len(word) // 2 + 1 :]
    close = [term for term in near if (term.startswith(head) or term.endswith(tail)) and within(word, term, 1)] + early
    yield close[:MAX_GUESSES]
    if len(word) >= LONG:
        letters = {*word}
        yield [term for term in near if len(letters ^ {*term}) <= 4 and within(word, term, 2)][:MAX_GUESSES]
    if unfinished and len(word) > MIN_LENGTH + 1:
        likely = (term for term in alike if term.startswith(head) or term.startswith(tail, len(head) + 1))
        yield [term for term in likely if within(word, term[: len(word)], 1)][:MAX_GUESSES]


def swaps(searcher: tantivy.Searcher, word: str) -> list[str]:
    tried = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    return [guess for guess in tried if len(word) >= MIN_LENGTH and guess != word and searcher.doc_freq("words", guess)]


def is_swap(word: str, other: str) -> bool:
    """Whether the right keys were hit in the wrong order, which is the likeliest slip."""
    return sorted(word) == sorted(other)


def within(a: str, b: str, slips: int) -> bool:
    """Whether so many insertions, deletions, replacements or swaps of neighbours turn one word into the other."""
    if a == b:
        return True
    if not slips or abs(len(a) - len(b)) > slips:
        return False
    same, shorter = 0, min(len(a), len(b))
    while same < shorter and a[same] == b[same]:
        same += 1
    a, b = a[same:], b[same:]
    swapped = a[:2] == b[1::-1]
    if slips == 1:
        return a[1:] == b[1:] or a[1:] == b or a == b[1:] or (swapped and a[2:] == b[2:])
    rests = [(a[1:], b[1:]), (a[1:], b), (a, b[1:])] + [(a[2:], b[2:])] * swapped
    return any(within(x, y, slips - 1) for x, y in rests)


def _early_slips(word: str) -> list[str]:
    found = []
    for head, tail in ((word[:0], word), (word[:1], word[1:])):
        found += [head + tail[1] + tail[0] + tail[2:], head + tail[1:]]
        found += [head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])]
    return [*dict.fromkeys(found)]
