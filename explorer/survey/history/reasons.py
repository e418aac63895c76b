"""Judging whether a commit message gives a reason, and how much of a decision it records.

The cues are the ordinary English of giving a cause, weighing a choice and laying down a rule. Prose with none of them,
as in another language, counts for less, and only if it tells more than what was changed.
"""

import re

from explorer.survey.docs import prose
from explorer.survey.history.messages import OMISSION

MAX_QUOTE = 1400
WHOLE = 1100  # a message up to this long is quoted in full
EXCERPT = 800
BACKGROUND = 18  # so many words that do not report the change are a reason by themselves
ARGUED = 5  # the weight from which even a commit to the tests or the docs is a decision


class _Cues:
    def __init__(self, cues: str) -> None:
        items = cues.split(", ")
        self._words = frozenset(item for item in items if " " not in item)
        self._phrases: dict[str, list[str]] = {}
        for phrase in (item for item in items if " " in item):
            self._phrases.setdefault(max(phrase.split(), key=len), []).append(f" {phrase} ")
        self._keys = frozenset(self._phrases)

    def count(self, words: set[str], spaced: str) -> int:
        phrases = [phrase for key in self._keys & words for phrase in self._phrases[key] if phrase in spaced]
        return len(self._words & words) + len(phrases)


_CAUSE = _Cues(
    "because, otherwise, since, therefore, hence, thus, reason, reasons, rationale, motivation, caused, causes, "
    "causing, broke, breaks, incident, outage, avoids, prevents, ensures, measured, so, due to, in order to, to avoid, "
    "to prevent, leads to, led to, results in, resulted in, turns out, turned out, this allows, this means, "
    "this makes, this lets, which means, to ensure, to keep, to allow, to reduce, to make, as it, as they, as we"
)
_CHOICE = _Cues(
    "instead, decided, decision, decide, chose, chosen, choice, deliberate, deliberately, intentional, intentionally, "
    "tradeoff, alternative, alternatives, prefer, preferred, policy, agreed, downside, considered, convention, "
    "rather than, in favor of, in favour of, on purpose, by design, trade off, no longer, we now, from now on, "
    "by default, going forward, not worth"
)
_RULE = _Cues(
    "must, never, always, invariant, contract, guarantee, guarantees, exactly, rule, require, required, requires, "
    "unless, except, regardless, cannot, do not, should not, has to, have to, only when, only if, at most, at least"
)
_TURN = re.compile(
    r"\b(?:switch|replac|migrat|adopt|drop|remov|deprecat|default|rewrit|redesign|introduc|requir|disabl|stop|limit)"
)
_CHORE = re.compile(
    r"^\W*(?:docs?|tests?|ci|chore|style|lint|changelog|readme|release|deps|version|wip|started|continued|reviewed)\b"
    r"|\b(?:whitespace|flaky|unit tests?|test coverage|review (?:feedback|comments)|various|minor|tweak\w*|clean ?up)\b"
    r"|\b(?:docs|docstrings?|readme|broken links?|logos?|badges?|flake8|eslint|prettier)\b"
)
_TYPO = re.compile(r"(?:^|\b(?:fix|correct)\w*(?::| \w+| \w+ \w+)? )(?:typos?|spelling|grammar)\b")
_REPORTS_CHANGE = re.compile(
    r"(?i)\W*(?:\w+(?:\(\S+\))?: )?(?:(?:also|and|i|we|it|this|the|commit|change|patch|pr|now|just|have|i've) )*"
    r"(?:add|updat|fix|remov|chang|renam|mov|implement|includ|test|cover|refactor|clean|improv|bump|upgrad|creat|extract"
    r"|introduc|replac|convert|simplif|tweak|align|adjust|delet|drop|support|allow|enabl|us|mak|mad|set|check|document"
    r"|correct|handl|start|continu|address|switch|appl|split|merg|prevent|ensur|review|thank)"
    r"(?:e|es|s|[a-z]?ed|[a-z]?ing|y|ies)?\b"
)
_STATED_CAUSE = re.compile(r" (?:because|so that|otherwise|to (?:avoid|prevent)) \S+ \S")
_CONSTANT = re.compile(r"\b[A-Z]{2,}_[A-Z_]+ ?= ?[\w\"]")
_LINK = re.compile(r"https?://\S+")
_WORD = re.compile(r"[a-z]+")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")  # scripts with about two letters to a word
_LITERAL = re.compile(r"\b\d|[a-zA-Z]_[a-zA-Z]|[`\"]|\B'\w| -> ")
_CONTRAST = re.compile(r"(?:[,;(—]| -) ?(?:but )?(?:not|never) |\b(?:NOT|BUT|ONLY|MUST|NEVER|ALWAYS|BEFORE|AFTER)\b")


def excerpt(found: list[str]) -> list[str]:
    """All of a short message. Of a long one, the opening and the paragraphs that argue most."""
    if sum(map(len, found)) <= WHOLE:
        return found
    room, kept = EXCERPT, dict[int, str]()
    for at in sorted(range(len(found)), key=lambda at: (at > 0, -_cues(found[at]))):
        if (len(found[at]) <= room and _cues(found[at])) or len(kept) < 1 + (room > EXCERPT / 2):
            kept[at] = prose.shorten(found[at], MAX_QUOTE)
            room -= len(kept[at])
    marked = [kept.get(at, OMISSION) for at in range(len(found))]
    return [text for at, text in enumerate(marked) if text != OMISSION or (at and marked[at - 1] != OMISSION)]


def weigh(subject: str, found: list[str]) -> float:
    """Zero for a message that gives no reason; about ten for one that argues a choice and states a rule."""
    texts, lower = [_LINK.sub("", text[: MAX_QUOTE * 2]) for text in found if "\n" not in text], subject.lower()
    body = " ".join(texts)
    if not (_STATED_CAUSE.search(f"{lower} {body}") or _explains(texts)) or _TYPO.search(lower):
        return 0
    length = max(_length(body), 1)
    score = _cues(f"{subject} {body[: MAX_QUOTE * 2]}")
    score += min(length / 40, 1.5) + 0.25 * min(len(_LITERAL.findall(body[:MAX_QUOTE])), 6)
    score += 0.9 * min(len(_CONTRAST.findall(body[:MAX_QUOTE])), 2)
    score += 1.5 * bool(_TURN.search(lower)) + 2 * ("BREAKING" in body or "!:" in subject)
    # Any long text holds cues by chance.
    score *= min(1, (110 / length) ** 0.35)
    if _CHORE.search(lower):
        return round(score * 0.6, 2) if score >= ARGUED else 0
    return round(score, 2)


def _explains(texts: list[str]) -> bool:
    """Whether the paragraphs say why, which a list of what was changed does not."""
    background = 0
    for sentence in (sentence for text in texts[:20] for sentence in prose.sentences(text)):
        length, is_item = _length(sentence), sentence.startswith(("- ", "* "))
        if length < 6:
            continue
        words, spaced = _words(sentence)
        if _CAUSE.count(words, spaced) and (length > 11 or not is_item):
            return True
        if not _REPORTS_CHANGE.match(sentence) and (length > 11 or not is_item):
            if _CHOICE.count(words, spaced) or _RULE.count(words, spaced) or _CONSTANT.search(sentence):
                length *= 3
            background += length
    return background >= BACKGROUND


def _length(text: str) -> int:
    """In words."""
    return max(len(text.split()), 0 if text.isascii() else len(_UNSPACED.findall(text)) // 2)


def _words(text: str) -> tuple[set[str], str]:
    tokens = _WORD.findall(text.lower())
    return set(tokens), f" {' '.join(tokens)} "


def _cues(text: str) -> float:
    words, spaced = _words(text)
    return sum(
        weight * min(cues.count(words, spaced), 3) for cues, weight in ((_CAUSE, 1.0), (_CHOICE, 1.4), (_RULE, 0.7))
    )
