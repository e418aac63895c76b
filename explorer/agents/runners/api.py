"""A model behind an OpenAI-compatible or Anthropic endpoint, driven by us with reading tools of our own."""

import os
from dataclasses import dataclass, field

from explorer.agents.runners.session import AgentFailed, Readiness, Session

PROVIDERS = {"openai": "https://api.openai.com/v1", "anthropic": "https://api.anthropic.com"}
HOW_TO_NAME = "Name a model as openai:NAME or anthropic:NAME, in the form, with --model or in DASHBOARD_EXPLORE_MODEL."


@dataclass(frozen=True)
class Endpoint:
    provider: str
    model: str
    url: str
    key_setting: str
    key: str = field(repr=False)


def find_endpoint(model: str = "") -> Endpoint:
    model = model or os.environ.get("DASHBOARD_EXPLORE_MODEL", "")
    if not model:
        raise AgentFailed(HOW_TO_NAME)
    provider, _, name = model.partition(":")
    if provider not in PROVIDERS:
        # Ollama's own names hold a colon, as in qwen3:8b.
        provider, name = "anthropic" if model.startswith("claude") else "openai", model
    # A key goes only to the address that it was set beside.
    prefix = "DASHBOARD_EXPLORE" if os.environ.get("DASHBOARD_EXPLORE_BASE_URL") else provider.upper()
    url, key_setting = os.environ.get(f"{prefix}_BASE_URL"), f"{prefix}_API_KEY"
    if not url and os.environ.get("DASHBOARD_EXPLORE_API_KEY"):
        key_setting = "DASHBOARD_EXPLORE_API_KEY"
    key = os.environ.get(key_setting, "")
    if not key and not url:
        raise AgentFailed(f"Set {key_setting}, or DASHBOARD_EXPLORE_BASE_URL for a local model.")
    return Endpoint(provider, name, url or PROVIDERS[provider], key_setting, key)


def readiness() -> Readiness:
    try:
        return Readiness(True, f"Uses {find_endpoint().model}.")
    except AgentFailed as problem:
        return Readiness(False, str(problem))


def run(session: Session) -> None:
    # pydantic-ai and the providers' libraries weigh tens of megabytes, which most dashboards never need.
    from explorer.agents.runners.conversation import converse

    converse(find_endpoint(session.model), session)
