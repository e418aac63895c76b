"""Classifies the error text of a failed operation. The server gives text alone, with no code beside it. No Django."""

import re
from enum import StrEnum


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
_EXACT = [
    (ErrorKind.NO_MODEL, NO_MODEL),
    (ErrorKind.KEY, r"AuthenticationError|code: 401|invalid.{0,10}api.key|api key not valid"),
    (ErrorKind.CREDIT, r"insufficient_quota|credit balance|code: 402"),
    (ErrorKind.RATE_LIMIT, r"RateLimitError|code: 429|RESOURCE_EXHAUSTED"),
    (ErrorKind.TOO_LONG, r"context.length|context window|prompt is too long|input token count|code: 413"),
    (ErrorKind.UNKNOWN_MODEL, r"model_not_found|code: 404|has been decommissioned"),
    (ErrorKind.UNAVAILABLE, r"code: 5\d\d|overloaded"),
    (ErrorKind.NO_ANSWER, r"NoAnswerError"),
    (ErrorKind.UNREACHABLE, r"APIConnectionError"),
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


def summary(error: str) -> str:
    """The part before the traceback, whose file names and code would match anything."""
    return error.partition("\nTraceback")[0].strip()[:2000]


def classify(error: str, *, from_model: bool = False) -> ErrorKind:
    """`from_model` says that the language model is what failed, as in extracting facts.

    Words such as "connect" and "401" then count too. In any other error they may be about a database or a webhook.
    """
    text, patterns = summary(error), _EXACT + _LOOSE if from_model else _EXACT
    return next((kind for kind, pattern in patterns if re.search(pattern, text, re.IGNORECASE)), ErrorKind.OTHER)
