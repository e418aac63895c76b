"""The language model that an admin chose for the server, kept in files that only their owner can read.

A new choice is only asked for. The supervisor starts Hindsight with it, and it takes the old one's place if that works.
"""

import json
from dataclasses import asdict, dataclass, field

from dashboard.server.embedded.state import ASKED_MODEL, STORED_MODEL, Folder


@dataclass(frozen=True)
class Choice:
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


NO_MODEL = Choice()


def stored(folder: Folder) -> Choice:
    return _read(folder, STORED_MODEL)


def asked(folder: Folder) -> Choice | None:
    return _read(folder, ASKED_MODEL) if (folder.path / ASKED_MODEL).exists() else None


def ask(folder: Folder, choice: Choice) -> None:
    folder.write(ASKED_MODEL, json.dumps(asdict(choice)))


def settle(folder: Folder, choice: Choice, *, keep: bool) -> None:
    """End the trial of a choice. One that was asked for meanwhile gets its own."""
    if keep:
        folder.write(STORED_MODEL, json.dumps(asdict(choice)))
    if asked(folder) == choice:
        (folder.path / ASKED_MODEL).unlink()


def _read(folder: Folder, name: str) -> Choice:
    try:
        fields = json.loads(folder.read(name))
        return Choice(**fields) if all(isinstance(value, str) for value in fields.values()) else NO_MODEL
    except (ValueError, TypeError, AttributeError):
        return NO_MODEL
