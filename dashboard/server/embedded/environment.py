"""The environment that the Hindsight process runs in."""

from collections.abc import Mapping

from dashboard.server.embedded.install import MODEL, Installation
from dashboard.server.embedded.state import EmbeddedError

PREFIX = "HINDSIGHT_API_"
# These would move the server's data or address, or invalidate its stored vectors.
RESERVED = ("DATABASE", "TENANT", "EMBEDDINGS", "BASE_PATH", "DAEMON")
# These change how fast the vectors are made and in how much memory, but not the vectors.
BATCH_SIZE = f"{PREFIX}EMBEDDINGS_ONNX_BATCH_SIZE"
MEMORY_ARENA = f"{PREFIX}EMBEDDINGS_ONNX_CPU_MEM_ARENA"
# These can reach a paid service, so they count only for a user who has chosen a model.
SPENDING = ("LLM", "RERANKER", "DECISION_MODEL", "API_KEY")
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


def server_environment(
    env: Mapping[str, str], installation: Installation, *, port: int, token: str, database_url: str
) -> dict[str, str]:
    """The user's environment, so that Hindsight's own settings work, under the values that must be ours."""
    wants_model = env.get(f"{PREFIX}LLM_PROVIDER", "").strip().lower() not in ("", "none")
    withheld = RESERVED if wants_model else RESERVED + SPENDING

    def passes(name: str) -> bool:
        if name.startswith(PREFIX):
            harmless = name in (BATCH_SIZE, MEMORY_ARENA)
            return bool(env[name]) and (harmless or not any(word in name for word in withheld))
        return not name.startswith(("PG", "DASHBOARD_")) and (wants_model or not name.endswith("_API_KEY"))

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
    return {
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        **{PREFIX + name: value for name, value in DEFAULTS.items()},
        **{name: value for name, value in env.items() if passes(name)},
        **{PREFIX + name: value for name, value in fixed.items()},
    }
