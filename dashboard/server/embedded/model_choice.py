"""The language model that an admin chose for the server, kept in files that only their owner can read.

A new choice is pending at first. The supervisor starts Hindsight with it, and stores it only if that works.
"""

import json
from dataclasses import asdict, dataclass, field

from dashboard.server.embedded.state import PENDING_MODEL, STORED_MODEL, ServerFolder


@dataclass(frozen=True)
class ModelChoice:
    """Without a provider, the choice to have no model."""

    provider: str = ""
    model: str = ""
    base_url: str = ""
    key: str = field(default="", repr=False)

    def __str__(self) -> str:
        return f"{self.model} ({self.provider})" if self.provider else "no model"

    def key_for(self, provider: str, base_url: str) -> str:
        """A key goes only where it went before."""
        return self.key if (provider, base_url) == (self.provider, self.base_url) else ""


NO_MODEL = ModelChoice()


def stored(folder: ServerFolder) -> ModelChoice:
    return _read(folder, STORED_MODEL)


def pending(folder: ServerFolder) -> ModelChoice | None:
    return _read(folder, PENDING_MODEL) if (folder.path / PENDING_MODEL).exists() else None


def request(folder: ServerFolder, choice: ModelChoice) -> None:
    folder.write(PENDING_MODEL, json.dumps(asdict(choice)))


def settle(folder: ServerFolder, choice: ModelChoice, *, keep: bool) -> None:
    """Store or drop a pending choice. Another that was requested meanwhile stays pending."""
    if keep:
        folder.write(STORED_MODEL, json.dumps(asdict(choice)))
    if pending(folder) == choice:
        (folder.path / PENDING_MODEL).unlink()


def _read(folder: ServerFolder, name: str) -> ModelChoice:
    try:
        fields = json.loads(folder.read(name))
        return ModelChoice(**fields) if all(isinstance(value, str) for value in fields.values()) else NO_MODEL
    except (ValueError, TypeError, AttributeError):
        return NO_MODEL
