"""What the user chose for an exploration."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import Any

from explorer.git.snapshot import Limits
from explorer.runs.budget import Caps

STATIC = "static"


@dataclass(frozen=True)
class Options:
    runner: str = STATIC
    model: str = ""
    max_usd: float = Caps.usd
    max_tokens: int = Caps.tokens
    max_seconds: float = Caps.seconds
    max_files: int = Limits.max_files
    max_bytes: int = Limits.max_bytes
    max_facts: int = 500
    exclude: tuple[str, ...] = ()
    focus: str = ""
    language: str = ""
    fresh: bool = False
    dry_run: bool = False

    @classmethod
    def load(cls, stored: dict[str, Any]) -> "Options":
        return cls(**{**stored, "exclude": tuple(stored.get("exclude", ()))})

    def dump(self) -> dict[str, Any]:
        return {**asdict(self), "exclude": list(self.exclude)}

    @property
    def paid(self) -> bool:
        return self.runner != STATIC

    @property
    def limits(self) -> Limits:
        return Limits(max_files=self.max_files, max_bytes=self.max_bytes)

    @property
    def brief(self) -> str:
        """Names the question that is put to an agent. What was answered under the same brief is not asked again."""
        asked = [self.runner, self.model, self.focus, self.language]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:16]
