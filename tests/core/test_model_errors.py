import json
import random

import pytest

from dashboard.model_errors import MAX_SENTENCE, ErrorKind, classify, sentence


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
    assert sentence("OSError: Disk on fire\nin rack 4") == "Disk on fire."
    assert sentence("KeyError: 'rack'") == "KeyError: 'rack'."
    assert len(sentence("x" * 5000)) == MAX_SENTENCE
    assert sentence(" \n") == ""


def gemini(status, said):
    return {"error": {"code": status, "message": said, "status": "FAILED_PRECONDITION"}}


def anthropic(said):
    return {"type": "error", "error": {"type": "invalid_request_error", "message": said}}


#: How each provider's SDK writes a refusal, from its status and its message.
SHAPES = {
    "openai": lambda status, said: f"Error code: {status} - { {'error': {'message': said, 'param': None}} }",
    "anthropic": lambda status, said: f"Error code: {status} - {anthropic(said)}",
    "gemini": lambda status, said: f"{status} FAILED_PRECONDITION. {gemini(status, said)}",
    "gemini as openai": lambda status, said: f"Error code: {status} - {[gemini(status, said)]}",
    "ollama": lambda status, said: f"Error code: {status} - {json.dumps({'error': said})}",
    "groq": lambda status, said: (
        f"Error code: {status} - { {'error': {'message': said, 'failed_generation': 'The deploy timed out'}} }"
    ),
    "litellm, bytes": lambda _, said: (
        f"litellm.BadRequestError: AnthropicException - {json.dumps(anthropic(said), ensure_ascii=False).encode()}"
    ),
    "litellm, lines": lambda status, said: (
        f"litellm.BadRequestError: VertexAIException - {json.dumps(gemini(status, said), indent=2)}"
    ),
}
WRAPPERS = [
    "{}",
    "BadRequestError: {}\nTraceback (most recent call last):\n  except TimeoutError",
    "RuntimeError: Fact extraction failed: 1/1 chunks failed. First failures: chunk 0: ClientError: {}",
]
WORDS = ["tool", "isn't", '"top_k"', "'seed'", "naïve", "模型", "🙂", "C:\\new", "[0]", "{name}", "a/b", "1.5,"]
REFUSED = "The language model's provider refused the call"


def refusals(seed):
    """Each is a message that no rule knows, and an error that holds it behind up to two gateways."""
    chance = random.Random(seed)
    for _ in range(300):
        error = said = f"Unsupported {' '.join(chance.choices(WORDS, k=chance.randint(1, 8)))}."
        for shape in chance.choices(list(SHAPES.values()), k=chance.randint(1, 3)):
            error = shape(400, error)
        yield chance, said, chance.choice(WRAPPERS).format(error)


@pytest.mark.parametrize("seed", range(3))
def test_a_providers_message_comes_out_of_any_nesting_word_for_word(seed):
    for _, said, error in refusals(seed):
        assert sentence(error) == f"{REFUSED}: {said}", error


@pytest.mark.parametrize("seed", range(3))
def test_an_error_cut_anywhere_is_one_short_sentence_that_stays_as_it_is(seed):
    for chance, _, error in refusals(seed):
        cut = error[: chance.randint(1, len(error))] + chance.choice(["", "…"])
        said = sentence(cut)
        assert said[-1] in ".…" and len(said) <= MAX_SENTENCE and said.isprintable(), cut
        assert not any(sign in said for sign in ("{'", '{"', "{\\", "':", '":', "\\\\")), cut
        assert sentence(said) == said, cut


@pytest.mark.parametrize("shape", sorted(SHAPES.keys() - {"litellm, bytes"}))
@pytest.mark.parametrize(("status", "words"), [(401, "rejected the server's key"), (503, "overloaded or down")])
def test_a_status_is_understood_in_each_providers_shape(shape, status, words):
    assert words in sentence(SHAPES[shape](status, "No."))


def test_ollamas_status_counts_and_a_webhooks_does_not():
    error = "HTTPStatusError: Client error '404 Not Found' for url 'http://localhost:11434/{}'\nFor more information"
    assert classify(error.format("api/chat")) == ErrorKind.UNKNOWN_MODEL
    assert classify(error.format("hook")) == ErrorKind.OTHER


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
