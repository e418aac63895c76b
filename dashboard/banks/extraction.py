"""Storing memories on a server without a model.

Such a server stores text as chunks, but a retain strategy of the bank overrides that, and the unified plugin's
strategies all ask for a model. The retain is then accepted, and fails later.
"""

from typing import Any

from dashboard.hindsight import Client
from dashboard.hindsight.banks import BankConfig

CHUNKS = "chunks"
_MODE = "retain_extraction_mode"
#: The server ignores a strategy that the bank does not have, and then passes over the bank's default one too.
_NO_STRATEGY = "no-model"


def needs_model(config: BankConfig, strategy: str = "") -> bool:
    """Whether a retain with this strategy, or else the bank's default one, asks a model to extract facts."""
    name = strategy or config.effective.get("retain_default_strategy") or ""
    return _strategies(config).get(name, {}).get(_MODE, CHUNKS) != CHUNKS


def _strategies(config: BankConfig) -> dict[str, dict[str, Any]]:
    strategies = config.effective.get("retain_strategies") or {}
    return {name: settings for name, settings in strategies.items() if isinstance(settings, dict)}
