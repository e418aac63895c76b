"""Classifies the server's error texts, which come with no code beside them, and makes a sentence of each. No Django."""

import re
from enum import StrEnum

from dashboard.text import printable


class ErrorKind(StrEnum):
    NO_MODEL = "no_model"
    KEY = "key"
    CREDIT = "credit"
    RATE_LIMIT = "rate_limit"
    TOO_LONG = "too_long"
    UNKNOWN_MODEL = "unknown_model"
    UNAVAILABLE = "unavailable"
    NO_ANSWER = "no_answer"
    UNREACHABLE = "unreachable"
    TIMEOUT = "timeout"
    UNREADABLE_FILE = "unreadable_file"
    OTHER = "other"


#: A plugin cuts an error short, so a long URL may leave only the start of the server's sentence.
NO_MODEL = r"requires an LLM|provider is set to 'none'|mental model refresh req"
#: What precedes an HTTP status: in the SDKs' "Error code: 401", in Gemini's body, and in httpx's words for Ollama.
_STATUS = r"""(?:code\\*["']?: |error '(?=[^']*' for url '[^']*/api/chat))"""
_EXACT = [
    (ErrorKind.NO_MODEL, NO_MODEL),
    (ErrorKind.KEY, rf"AuthenticationError|{_STATUS}401|invalid.{{0,10}}api.key|api key not valid"),
    (ErrorKind.CREDIT, rf"insufficient_quota|credit balance|{_STATUS}402"),
    (ErrorKind.RATE_LIMIT, rf"RateLimitError|{_STATUS}429|RESOURCE_EXHAUSTED"),
    (ErrorKind.TOO_LONG, rf"context.length|context.?window|prompt is too long|input token count|{_STATUS}413"),
    (ErrorKind.UNKNOWN_MODEL, rf"model_not_found|{_STATUS}404|has been decommissioned|litellm\.NotFoundError"),
    (ErrorKind.UNAVAILABLE, rf"{_STATUS}5\d\d|overloaded"),
    (ErrorKind.NO_ANSWER, r"NoAnswerError|Provider returned (?:no choices|empty)|LLM (?:reply had no|did not return)"),
    (ErrorKind.UNREACHABLE, r"APIConnectionError|^Connection error\.$"),
    (ErrorKind.TIMEOUT, r"TimeoutError|timed out"),
    (ErrorKind.UNREADABLE_FILE, r"Failed to parse file"),
]
_LOOSE = [
    (ErrorKind.KEY, r"\b40[13]\b|api[ _-]?key|authenticat|unauthori"),
    (ErrorKind.RATE_LIMIT, r"\b429\b|rate.?limit"),
    (ErrorKind.CREDIT, r"quota|credit|billing"),
    (ErrorKind.TIMEOUT, r"timeout"),
    (ErrorKind.UNREACHABLE, r"connect"),
]
_CAUSES = {
    ErrorKind.KEY: "The language model's provider rejected the server's key.",
    ErrorKind.CREDIT: "The account with the language model's provider is out of credit.",
    ErrorKind.RATE_LIMIT: "The language model's provider is limiting the rate of calls.",
    ErrorKind.TOO_LONG: "The text is too long for the language model.",
    ErrorKind.UNKNOWN_MODEL: "The provider has no language model of that name at that address.",
    ErrorKind.UNAVAILABLE: "The language model's provider is overloaded or down.",
    ErrorKind.NO_ANSWER: "The language model gave no usable answer.",
    ErrorKind.UNREACHABLE: "The server could not reach its language model.",
    ErrorKind.TIMEOUT: "It took too long and was given up.",
    ErrorKind.UNREADABLE_FILE: "The server could not read the file.",
}
_REFUSED = "The language model's provider refused the call"
MAX_SENTENCE = 200
_PROVIDER = re.compile(
    r"Error code: \d{3}|\b\d{3} [A-Z_]+\. |litellm\.\w|/api/chat|\(status code: \d{3}\)"
    r"|Provider returned|^Connection error\.$"
)
_QUOTED = re.compile(r"\nTraceback|failed_generation| Raw: ")
#: A text in a dict or in JSON. It has no closing quote where the error was cut short.
_FIELD = re.compile(r"""["'](?:message|error|detail|raw)["']\s*:\s*(["'])((?:\\.?|(?!\1)[^\\])*+)(\1)?""")
_BYTES = re.compile(r"""([^{]*)\bb["'](?=\[?\{)""")
_STRUCTURE = re.compile(r"""(?:\bb["'])?\[?\{(?:\s|\\+n)*(?:\\*["'…]|\\*$)""")
_ESCAPE = re.compile(r"((?:\\x[0-9a-f]{2})+)|\\u([0-9a-fA-F]{4})|\\(?:[ux][0-9a-fA-F]{0,3})?(?=…?$)|\\(.)")
#: What each layer put before the error that it passed on. A KeyError's name is all that explains it.
_WRAPPERS = re.compile(
    r"^(?:(?!KeyError)[\w.]*(?:Error|Exception)(?::| -) |Error code: \d+(?: -)? ?|\d{3} [A-Z_]+\. "
    r"|Fact extraction failed: \S+ chunks failed\. First failures: chunk \d+: )+"
)


def summary(error: str) -> str:
    """The part before a traceback or the model's own output, which would match anything."""
    return _QUOTED.split(error, maxsplit=1)[0].strip()[:2000]


def classify(error: str, *, from_model: bool = False) -> ErrorKind:
    """`from_model` says that the language model is what failed, as in extracting facts.

    Words such as "connect" and "401" then count too. In any other error they may be about a database or a webhook.
    """
    text, patterns = summary(error), _EXACT + _LOOSE if from_model else _EXACT
    return next((kind for kind, pattern in patterns if re.search(pattern, text, re.IGNORECASE)), ErrorKind.OTHER)


def is_from_provider(error: str) -> bool:
    return bool(_PROVIDER.search(summary(error)))


def sentence(error: str) -> str:
    """One sentence for an error that may be a provider's JSON inside a dict, or pages of traceback. Empty for none."""
    if not error.strip():
        return ""
    if known := _CAUSES.get(classify(error)):
        return known
    said = own_words(error)
    if is_from_provider(error) and not said.startswith(_REFUSED):
        said = f"{_REFUSED}: {said}" if said else f"{_REFUSED}."
    said = said or "The server gave no readable reason."
    return said if len(said) <= MAX_SENTENCE else said[: MAX_SENTENCE - 1].rstrip() + "…"


def own_words(error: str) -> str:
    """What the error says to people, without the dicts, JSON and exception names around it."""
    text = summary(error)
    said = _innermost_message(text) or _prose(text.partition("\n")[0])
    return said if not said or said[-1] in ".!?…。" else f"{said}."


def _innermost_message(text: str) -> str:
    """A gateway quotes the provider's whole answer inside its own message."""
    if literal := _BYTES.match(text):
        text = literal[1] + _unescaped(text[literal.end() :])
    values = [_unescaped(found[2]).removesuffix("…") + ("" if found[3] else "…") for found in _FIELD.finditer(text)]
    return next(filter(None, [*map(_innermost_message, values), *map(_prose, values)]), "")


def _prose(text: str) -> str:
    before = _STRUCTURE.split(" ".join(printable(text).split()), maxsplit=1)[0]
    said = _WRAPPERS.sub("", before).rstrip(" -:,=")
    return said if any(map(str.isalnum, said)) else ""


def _unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        if found[1]:
            return bytes.fromhex(found[1].replace("\\x", "")).decode(errors="ignore")
        return chr(int(found[2], 16)) if found[2] else " " if found[3] in ("n", "r", "t") else found[3] or ""

    # JSON writes an emoji as two halves.
    return _ESCAPE.sub(character, text).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
