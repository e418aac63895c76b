import pytest

from dashboard.banks.operations import labels
from dashboard.model_errors import ErrorKind, classify


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        ("AuthenticationError: Error code: 401", ErrorKind.KEY),
        ("RateLimitError: Error code: 429 - insufficient_quota", ErrorKind.CREDIT),
        ("RateLimitError: Error code: 429", ErrorKind.RATE_LIMIT),
        ("The maximum context length is 4013 tokens", ErrorKind.TOO_LONG),
        ("APIConnectionError: Connection error.", ErrorKind.UNREACHABLE),
        ("Request timed out.", ErrorKind.TIMEOUT),
        ("Reflect requires an LLM; set an API key", ErrorKind.NO_MODEL),
        ("KeyError: 'x'\nTraceback (most recent call last):\n  except TimeoutError", ErrorKind.OTHER),
    ],
)
def test_an_exact_sign_decides_wherever_the_error_came_from(error, kind):
    assert classify(error) == classify(error, from_model=True) == kind


@pytest.mark.parametrize(("error", "kind"), [("HTTP 403", ErrorKind.KEY), ("could not connect", ErrorKind.UNREACHABLE)])
def test_a_common_word_counts_only_in_an_error_of_the_model(error, kind):
    assert (classify(error), classify(error, from_model=True)) == (ErrorKind.OTHER, kind)


def test_an_unknown_error_is_shown_by_its_first_line():
    assert labels.cause("Disk on fire\nin rack 4") == "Disk on fire"
    assert len(labels.cause("x" * 5000)) == 200
