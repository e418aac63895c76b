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


PROVIDERS = {
    "openai key": (401, "Incorrect API key provided: sk-…. (invalid_api_key)", ErrorKind.KEY),
    "openai quota": (429, "You exceeded your current quota. (insufficient_quota)", ErrorKind.CREDIT),
    "openai rate": (429, "Rate limit reached for gpt-4o-mini on requests per min (RPM)", ErrorKind.RATE_LIMIT),
    "openai length": (400, "This model's maximum context length is 128000 tokens.", ErrorKind.TOO_LONG),
    "openai model": (404, "The model `gpt-9` does not exist or you do not have access to it.", ErrorKind.UNKNOWN_MODEL),
    "anthropic key": (401, "invalid x-api-key", ErrorKind.KEY),
    "anthropic credit": (400, "Your credit balance is too low to access the Anthropic API.", ErrorKind.CREDIT),
    "anthropic length": (400, "prompt is too long: 210000 tokens > 200000 maximum", ErrorKind.TOO_LONG),
    "anthropic overloaded": (529, "Overloaded", ErrorKind.UNAVAILABLE),
    "gemini key": (400, "API key not valid. Please pass a valid API key.", ErrorKind.KEY),
    "gemini length": (
        400,
        "The input token count (3475108) exceeds the maximum number of tokens allowed (1048576).",
        ErrorKind.TOO_LONG,
    ),
    "gemini overloaded": (503, "The model is overloaded. Please try again later.", ErrorKind.UNAVAILABLE),
    "groq size": (413, "Request too large for model `llama-3.1-8b-instant` on tokens per minute", ErrorKind.TOO_LONG),
    "groq model": (400, "The model `mixtral-8x7b-32768` has been decommissioned.", ErrorKind.UNKNOWN_MODEL),
    "openrouter credit": (402, "Insufficient credits.", ErrorKind.CREDIT),
    "ollama model": (404, 'model "llama9" not found, try pulling it first', ErrorKind.UNKNOWN_MODEL),
}


def test_each_providers_refusal_is_recognised_in_what_the_server_reports(hindsight_llm, model, bank):
    """All go through the server's client for OpenAI's protocol, which these providers offer too."""
    started = {}
    for at, (name, (status, message, _)) in enumerate(PROVIDERS.items()):
        model.on(marker := f"{model.marker}n{at:02}", status=status, raw=message)
        body = {"items": [{"content": f"The port is 8. {marker}"}], "async": True}
        started[name] = hindsight_llm.api("POST", bank, "/memories", json=body)["operation_id"]
    hindsight_llm.settle(bank)
    for name, operation in started.items():
        error = hindsight_llm.api("GET", bank, f"/operations/{operation}")["error_message"]
        assert classify(error) == PROVIDERS[name][2], name
