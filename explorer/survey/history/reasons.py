"""Finding the reasoning in a commit message, and judging how much of a decision it records.

The cues are the ordinary English of giving a cause, weighing a choice and laying down a rule. Prose with none of them,
as in another language, still counts, but for less.
"""

import re
import textwrap

from explorer.survey.docs import prose

MAX_QUOTE = 1400
WHOLE = 1100  # a message up to this long is quoted in full
EXCERPT = 800
OMISSION = "[…]"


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
    "because, otherwise, since, therefore, hence, thus, reason, reasons, rationale, motivation, why, caused, causes, "
    "causing, broke, breaks, avoid, avoids, prevent, prevents, ensures, measured, so, due to, in order to, "
    "leads to, led to, results in, resulted in, turns out, turned out, this allows, this means, this makes, this lets, "
    "which means, to ensure, to keep, to allow, to reduce, to make"
)
_CHOICE = _Cues(
    "instead, decided, decision, decide, chose, chosen, choice, deliberate, deliberately, intentional, intentionally, "
    "tradeoff, alternative, alternatives, prefer, preferred, policy, agreed, downside, considered, convention, "
    "rather than, in favor of, in favour of, on purpose, by design, trade off, no longer, we now, from now on, "
    "by default, going forward, not worth"
)
_RULE = _Cues(
    "must, never, always, invariant, contract, guarantee, guarantees, exactly, rule, required, requires, regardless, "
    "cannot, do not, should not, has to, have to, only when, only if, at most, at least"
)
_TURN = re.compile(
    r"\b(?:switch|replac|migrat|adopt|drop|remov|deprecat|default|rewrit|redesign|introduc|requir|disabl|stop|limit)"
)
_CHORE = re.compile(
    r"^\W*(?:docs?|tests?|ci|chore|style|lint|changelog|readme|release|deps)\b"
    r"|\b(?:typos?|spelling|whitespace|flaky|unit tests?|test coverage|review (?:feedback|comments))\b"
)
_TRAILER = re.compile(
    r"(?i)(?:[\w-]+-(?:by|id|url|revid)|cc|r|tbr|(?:submitted|reviewed|contributed) by)[:=]|\w+_revid="
    r"|(?:this )?(?:fix(?:e[sd])?|(?:re)?(?:close|open|solve)[sd]?|see|refs?|link|bug|issue|pr)"
    r":? (?:(?:(?=\S*[#/\d])\S++|closes|fixes|and) ?)+$"
    r"|\(cherry picked from|this reverts commit \w+\.?$|[-*] \[[ x]\]|#+ [^\W\d]|[-=_*]{3,}$|https?://\S+$"
    r"|.{0,4}generated with|created by moe|conflicts:$"
)
_STATED_CAUSE = re.compile(r" (?:because|so that|otherwise|to (?:avoid|prevent)) \S+ \S")
_ASSIGNMENT = re.compile(r"\w ?= ?[\w\"]")
_FIX = re.compile(r"\b(?:fix\w*|bug)\b")
_ITEM = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)]) ")
_WORD = re.compile(r"[a-z]+")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")  # scripts with about two letters to a word
_LITERAL = re.compile(r"\b\d|[a-zA-Z]_[a-zA-Z]|[`\"]")


def paragraphs(body: str) -> list[str]:
    """The prose of a message, without trailers, checklists, logs and the subjects of squashed commits."""
    found: list[str] = []
    for block in re.split(r"\n\s*\n", re.sub(r"(?s)<!--.*?-->", "", body) if "<!--" in body else body):
        lines = [line for line in block.split("\n") if line.strip() and not _TRAILER.match(line.strip())]
        if not lines:
            continue
        if _is_output(lines):
            if len(lines) <= 8 and len(block) < 400:  # as it stands, marked by its line breaks
                found.append(textwrap.dedent("\n".join(line for line in lines if "```" not in line)) + "\n")
            elif found and found[-1] != OMISSION:
                found.append(OMISSION)
            continue
        for at, line in enumerate(lines):
            if at == 0 or _ITEM.match(line):
                found.append(line.strip())
            else:
                found[-1] += f" {line.strip()}"
    if sum(text.startswith("* ") for text in found) > 1:
        found = [
            text
            for text in found
            if not text.startswith("* ") or _STATED_CAUSE.search(text) or (len(text) > 60 and _cues(text))
        ]
    return found[:-1] if found and found[-1] == OMISSION else found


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
    body = " ".join(text for text in found if "\n" not in text)
    length = max(body.count(" "), 0 if body.isascii() else len(_UNSPACED.findall(body)) // 2)
    if length < 6:
        return (
            1.0 if _STATED_CAUSE.search(f"{subject} {body}") or (subject.count(" ") > 8 and _cues(subject) > 1.2) else 0
        )
    score = _cues(f"{subject} {body[: MAX_QUOTE * 2]}")
    if not score and length < 18 and not _ASSIGNMENT.search(body) and len(_LITERAL.findall(body)) < 3:
        return 0
    score += min(length / 40, 1.5) + 0.25 * min(len(_LITERAL.findall(body[:MAX_QUOTE])), 4)
    score += 1.5 * bool(_TURN.search(subject.lower())) + 2 * ("BREAKING" in body or "!:" in subject)
    # Any long text holds cues by chance.
    score *= min(1, (110 / length) ** 0.35)
    score *= 0.85 if _FIX.search(subject.lower()) else 1
    return round(score * (0.45 if _CHORE.search(subject.lower()) else 1), 2)


def _cues(text: str) -> float:
    tokens = _WORD.findall(text.lower())
    words, spaced = set(tokens), f" {' '.join(tokens)} "
    return sum(
        weight * min(cues.count(words, spaced), 3) for cues, weight in ((_CAUSE, 1.0), (_CHOICE, 1.4), (_RULE, 0.7))
    )


def _is_output(lines: list[str]) -> bool:
    """Whether these lines are code, a table or a log rather than sentences."""
    odd = sum(
        line.lstrip().startswith(("|", "$ ", ">>>", "at "))
        or "   " in line.strip()
        or line.endswith((";", "{", "}"))
        or (line.startswith(("    ", "\t")) and len(line.split()) < 7)
        for line in lines
    )
    return odd * 2 > len(lines) or lines[0].lstrip().startswith("```")
