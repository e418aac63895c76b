"""Storing memories on a server without a model.

Such a server stores text as chunks, but a retain strategy of the bank overrides that, and the unified plugin's
strategies all ask for a model. The retain is then accepted, and fails later.
"""

from typing import Any

from dashboard.hindsight import Client, errors
from dashboard.hindsight.banks import BankConfig

Strategies = dict[str, dict[str, Any]]

CHUNKS = "chunks"
#: A recall passes over a chunk that is larger than its budget of tokens. This is the server's default size.
CHUNK_CHARACTERS = 3000
_MODE, _SIZE = "retain_extraction_mode", "retain_chunk_size"
#: Holds a strategy's earlier values. The server keeps a key that it does not know, and ignores it.
_SAVED = "with_model"
#: The server ignores a strategy that the bank does not have, and then passes over the bank's default one too.
_NO_STRATEGY = "no-model"


def needs_model(config: BankConfig, strategy: str = "") -> bool:
    """Whether a retain with this strategy, or else the bank's default one, asks a model to extract facts."""
    name = strategy or config.effective.get("retain_default_strategy") or ""
    return bool(_strategies(config).get(name, {}).get(_MODE, CHUNKS) != CHUNKS)


def strategy_for(client: Client, bank: str) -> str | None:
    """The strategy under which our own notes get stored, without a change to the bank. None is its default one."""
    if client.abilities().llm is not False:
        return None
    try:
        return _NO_STRATEGY if needs_model(client.banks.config(bank)) else None
    except errors.Unsupported:  # Its settings cannot be read.
        return _NO_STRATEGY


def fitted_strategies(client: Client, bank: str) -> Strategies | None:
    """The bank's strategies as they suit the server: chunks without a model, their earlier values with one.

    None when they need no change.
    """
    abilities = client.abilities()
    if abilities.llm is None or not abilities.bank_config:
        return None
    current = _strategies(client.banks.config(bank))
    fit = _restored if abilities.llm else _as_chunks
    fitted = {name: fit(strategy) for name, strategy in current.items()}
    return None if fitted == current else fitted


def fit_strategies(client: Client, bank: str) -> None:
    if fitted := fitted_strategies(client, bank):
        client.banks.update_config(bank, {"retain_strategies": fitted})


def _as_chunks(strategy: dict[str, Any]) -> dict[str, Any]:
    changes: dict[str, Any] = {}
    if strategy.get(_MODE, CHUNKS) != CHUNKS:
        changes[_MODE] = CHUNKS
    if (strategy.get(_SIZE) or 0) > CHUNK_CHARACTERS:
        changes[_SIZE] = CHUNK_CHARACTERS
    if not changes:
        return strategy
    return strategy | changes | {_SAVED: strategy.get(_SAVED, {}) | {key: strategy[key] for key in changes}}


def _restored(strategy: dict[str, Any]) -> dict[str, Any]:
    """A value that somebody has changed since stays."""
    ours = {_MODE: CHUNKS, _SIZE: CHUNK_CHARACTERS}
    saved = {key: value for key, value in strategy.get(_SAVED, {}).items() if strategy.get(key) == ours.get(key)}
    return {key: value for key, value in strategy.items() if key != _SAVED} | saved


def _strategies(config: BankConfig) -> Strategies:
    strategies = config.effective.get("retain_strategies") or {}
    return {name: settings for name, settings in strategies.items() if isinstance(settings, dict)}
