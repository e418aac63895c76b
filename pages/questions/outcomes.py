"""One entry of the audit log as people see it: masked, cut short, and judged by what came back."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from dashboard.banks.transcripts import as_plain_text
from dashboard.git.snapshot.masking import mask
from dashboard.hindsight.types import AuditRow, Exchange
from dashboard.text import printable
from pages.search.index import analysis
from pages.search.query.parsing import COMMON_WORDS

MAX_CHARACTERS = 4000
MAX_MEMORIES, MAX_MEMORY_CHARACTERS = 5, 400
#: Recall returns whatever shares a word with the question. Below this similarity, that is about all that it shares.
CLOSE = 0.4
#: The tone and the words of each outcome's badge.
BADGES = {
    "found": ("ok", "Found"),
    "answered": ("ok", "Answered"),
    "nothing": ("warn", "Found nothing"),
    "weak": ("warn", "Only weak matches"),
    "declined": ("warn", "Seems to know nothing"),
    "failed": ("bad", "Call failed"),
    "unreadable": ("off", "Cannot be read"),
}
UNANSWERED = ("nothing", "weak", "declined")

# The coding-agents plugin puts the user's prompt between these tags, amid instructions that are always the same.
_GOAL = re.compile(r"[^\n]{0,200}\n\n<goal>\n(.*)\n</goal>\n", re.DOTALL)
# Cursor's plugin recalls before anybody has typed: by the folder's name and the bank's mission, or else in set words.
_SESSION_START = re.compile(r"Project: [^?]+|What are the key context and preferences for this project\?")
_MAX_REFUSAL = 400
_REFUSAL = re.compile(
    r"\bnothing (?:is known|relevant|that bears|bearing|about|on|in (?:the|this) (?:bank|memory))\b"
    r"|\b(?:bank|memory|history) (?:holds|has|contains) no(?:thing)?\b"
    r"|(?:\bno|n[o'\u2019]t (?:have|find|contain|hold))"
    r"(?: (?:any|enough|relevant|specific|stored))* (?:information|memories|records?|evidence)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Question:
    id: str
    at: datetime
    action: str
    transport: str
    outcome: str
    question: str = ""
    answer: str = ""
    memories: tuple[str, ...] = ()
    memory_count: int | None = None
    cut: bool = False
    error: str = ""

    @property
    def badge(self) -> tuple[str, str]:
        return BADGES[self.outcome]


def unreadable(row: AuditRow, cause: str = "") -> Question:
    return Question(row.id, row.at, row.action, row.transport, "unreadable", error=_shown(cause))


def is_session_start(row: AuditRow, exchange: Exchange) -> bool:
    return (row.action, row.transport) == ("recall", "http") and bool(_SESSION_START.fullmatch(exchange.query))


def judged(row: AuditRow, exchange: Exchange) -> Question:
    goal = _GOAL.match(exchange.query)
    memories = exchange.memories or ()
    first = [as_plain_text(text) for text in memories[:MAX_MEMORIES] if text]
    return replace(
        unreadable(row, exchange.error or ""),
        outcome=_outcome(row.action, exchange, first),
        question=_shown(goal[1] if goal else exchange.query),
        answer=_shown(exchange.answer),
        memories=tuple(_shown(text, MAX_MEMORY_CHARACTERS) for text in first),
        memory_count=None if exchange.memories is None else len(memories),
        cut=exchange.cut,
    )


def _outcome(action: str, exchange: Exchange, first: list[str]) -> str:
    if exchange.error is not None:
        return "failed"
    if exchange.memories == ():
        return "nothing"
    if action == "recall":
        is_close = exchange.similarity is None or exchange.similarity >= CLOSE
        return "found" if is_close or _one_has_most_words(first, exchange.query) else "weak"
    if not (answer := exchange.answer.strip()):
        return "nothing"
    # Reflect answers in words even when it knows nothing, and names its sources only if the caller asked for them.
    first_sentence = re.split(r"[.!?]\s|\n", answer, maxsplit=1)[0]
    return "declined" if len(answer) <= _MAX_REFUSAL and _REFUSAL.search(first_sentence) else "answered"


def _one_has_most_words(memories: list[str], question: str) -> bool:
    """A conversation's chunk speaks of many things, so it is far in meaning even from a question that it answers."""
    asked = _stems(question)
    return any(2 * len(asked & _stems(text)) > len(asked) for text in memories)


def _stems(text: str) -> set[str]:
    return {analysis.stem(word) for word in set(analysis.words(text[:MAX_CHARACTERS])) - COMMON_WORDS}


def shortened(text: str, limit: int) -> str:
    """To at most `limit` characters, between words where there are any."""
    if len(text) <= limit:
        return text
    kept = text[: limit - 1]
    return (kept[:space] if (space := text.rfind(" ", limit // 2, limit)) > 0 else kept).rstrip() + "…"


def _shown(text: str, limit: int = MAX_CHARACTERS) -> str:
    # Masked well past the cut, because half a secret is not recognised.
    return shortened(mask(printable(text[: limit + 10_000], "", multiline=True)).strip(), limit)
