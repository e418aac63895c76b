"""What the user chose for an exploration."""

import hashlib
import json
from dataclasses import dataclass

from dashboard.git.snapshot import Limits
from explorer.runs.budget import Caps
from explorer.runs.stored import StoredAsJson

STATIC = "static"


@dataclass(frozen=True)
class Options(StoredAsJson):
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
    ref: str = ""  # a branch, tag or commit; empty for what is checked out, or for a URL's default branch
    path: str = ""  # one folder of the repo, without a slash at either end
    follow: bool = True
    follow_facts: int = 0  # how many facts a day following may send to a server with a model
    people: bool = True  # whether the pages name who knows an area

    @property
    def paid(self) -> bool:
        return self.runner != STATIC

    @property
    def limits(self) -> Limits:
        return Limits(max_files=self.max_files, max_bytes=self.max_bytes)

    @property
    def selection(self) -> str:
        """A hash of the options that decide what is read of a commit, and so what is published."""
        chosen = [self.path, self.exclude, self.max_files, self.max_bytes, self.max_facts]
        chosen += [] if self.people else ["no people"]  # so that the hashes that are stored stay valid
        return hashlib.sha256(json.dumps(chosen).encode()).hexdigest()[:16]

    @property
    def brief(self) -> str:
        """A hash of the options that shape an agent's prompt. Pages finished under the same one are not redone."""
        asked = [self.runner, self.model, self.focus, self.language]
        return hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:16]
