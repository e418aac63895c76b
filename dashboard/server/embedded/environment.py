"""The environment that the Hindsight process runs in."""

from collections.abc import Mapping

from dashboard.server.embedded.install import MODEL, Installation

PREFIX = "HINDSIGHT_API_"
# These would move the server's data or address, or invalidate its stored vectors.
RESERVED = ("DATABASE", "TENANT", "EMBEDDINGS", "BASE_PATH", "DAEMON")
# These can reach a paid service, so they count only for a user who has chosen a model.
SPENDING = ("LLM", "RERANKER", "DECISION_MODEL", "API_KEY")
DEFAULTS = {
    "LLM_PROVIDER": "none",
    "RERANKER_PROVIDER": "rrf",
    "DB_POOL_MIN_SIZE": "2",
    "DB_POOL_MAX_SIZE": "40",
    # Every page write waits for the worker's next poll.
    "WORKER_POLL_INTERVAL_MS": "200",
}


def server_environment(
    env: Mapping[str, str], installation: Installation, *, port: int, token: str, database_url: str
) -> dict[str, str]:
    """The user's environment, so that Hindsight's own settings work, under the values that must be ours."""
    wants_model = env.get(f"{PREFIX}LLM_PROVIDER", "").strip().lower() not in ("", "none")
    withheld = RESERVED if wants_model else RESERVED + SPENDING

    def passes(name: str) -> bool:
        if name.startswith(PREFIX):
            return bool(env[name]) and not any(word in name for word in withheld)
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
