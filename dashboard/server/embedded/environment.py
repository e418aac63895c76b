"""The environment that the Hindsight process runs in."""

from collections.abc import Mapping

from dashboard.server.embedded.install import MODEL, Installation
from dashboard.server.embedded.model_choice import NO_MODEL, ModelChoice
from dashboard.server.embedded.state import EmbeddedError

PREFIX = "HINDSIGHT_API_"
# These would move the server's data or address, or invalidate its stored vectors.
RESERVED = ("DATABASE", "TENANT", "EMBEDDINGS", "BASE_PATH", "DAEMON")
# These change how fast the vectors are made and in how much memory, but not the vectors.
BATCH_SIZE = f"{PREFIX}EMBEDDINGS_ONNX_BATCH_SIZE"
MEMORY_ARENA = f"{PREFIX}EMBEDDINGS_ONNX_CPU_MEM_ARENA"
# These can reach a paid service, so they count only for a user who has chosen a model.
SPENDING = ("LLM", "RERANKER", "DECISION_MODEL", "API_KEY")
# Of those, these only tune a model, so they also count for one that was chosen in the browser.
TUNING = ("_TIMEOUT", "_MAX_CONCURRENT", "_MAX_RETRIES", "_BACKOFF", "_NUM_CTX", "_REASONING_EFFORT")
# The providers' own libraries read these, and would use another key or address than the chosen one.
PROVIDERS_OWN = ("OPENAI_", "ANTHROPIC_", "CLAUDE_CODE_", "GEMINI_", "GOOGLE_")
DEFAULTS = {
    "LLM_PROVIDER": "none",
    "RERANKER_PROVIDER": "rrf",
    "DB_POOL_MIN_SIZE": "2",
    "DB_POOL_MAX_SIZE": "40",
    # Every page write waits for the worker's next poll.
    "WORKER_POLL_INTERVAL_MS": "200",
    # A batch is padded to its longest text, which on a CPU costs more than batching saves.
    "EMBEDDINGS_ONNX_BATCH_SIZE": "1",
}


def check_settings(env: Mapping[str, str]) -> None:
    """Hindsight would take 20 seconds to refuse the one, and read a misspelling of the other as false."""
    size = env.get(BATCH_SIZE) or "1"
    if not (size.isascii() and size.isdecimal() and len(size) < 10 and int(size) > 0):
        raise EmbeddedError(f"{BATCH_SIZE} must be a whole number of 1 or more, not {size!r}.")
    if (arena := env.get(MEMORY_ARENA) or "false").lower() not in ("true", "false"):
        raise EmbeddedError(f"{MEMORY_ARENA} must be true or false, not {arena!r}.")


def named_provider(env: Mapping[str, str]) -> str:
    """The provider in the environment, which may be "none". It beats a choice made in the browser."""
    return env.get(f"{PREFIX}LLM_PROVIDER", "").strip().lower()


def model_environment(env: Mapping[str, str], choice: ModelChoice = NO_MODEL) -> dict[str, str]:
    """The user's environment, so that Hindsight's own settings work, with no way to spend but the chosen one."""
    names_model = named_provider(env) not in ("", "none")
    is_chosen = bool(choice.provider) and not named_provider(env)

    def passes(name: str) -> bool:
        if name in (BATCH_SIZE, MEMORY_ARENA):
            return bool(env[name])
        if name.startswith(PREFIX):
            may_spend = names_model or (is_chosen and name.endswith(TUNING))
            return bool(env[name]) and not any(word in name for word in RESERVED + (() if may_spend else SPENDING))
        if name.startswith(("PG", "DASHBOARD_")) or (is_chosen and name.startswith(PROVIDERS_OWN)):
            return False
        return names_model or not name.endswith("_API_KEY")

    chosen = {"PROVIDER": choice.provider, "MODEL": choice.model, "BASE_URL": choice.base_url, "API_KEY": choice.key}
    return {
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        **{PREFIX + name: value for name, value in DEFAULTS.items()},
        **{name: value for name, value in env.items() if passes(name)},
        **{f"{PREFIX}LLM_{name}": value for name, value in chosen.items() if is_chosen and value},
    }


def server_environment(
    env: Mapping[str, str],
    installation: Installation,
    *,
    port: int,
    token: str,
    database_url: str,
    choice: ModelChoice = NO_MODEL,
) -> dict[str, str]:
    """What `model_environment` gives, under the values that must be ours."""
    fixed = {
        "HOST": "127.0.0.1",
        "PORT": str(port),
        "WORKERS": "1",
        # A worker takes back, at start, the operations that it left unfinished under the same id.
        "WORKER_ID": "embedded",
        "DATABASE_URL": database_url,
        "TENANT_EXTENSION": "hindsight_api.extensions.builtin.tenant:ApiKeyTenantExtension",
        "TENANT_API_KEY": token,
        "EMBEDDINGS_PROVIDER": "onnx",
        "EMBEDDINGS_ONNX_MODEL_ID": MODEL,
        "EMBEDDINGS_ONNX_MODEL_PATH": str(installation.model_file),
        "EMBEDDINGS_ONNX_TOKENIZER_NAME_OR_PATH": str(installation.model),
        "EMBEDDINGS_ONNX_QUERY_PREFIX": "",
        "EMBEDDINGS_ONNX_PASSAGE_PREFIX": "",
    }
    return model_environment(env, choice) | {PREFIX + name: value for name, value in fixed.items()}
