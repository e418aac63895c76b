"""What an exploration did, as its screen and the command's JSON show it."""

from dataclasses import dataclass, field
from typing import Any

from explorer.runs.stored import StoredAsJson

MAX_EXAMPLES = 30
CAP_NAMES = {"usd": "dollars", "tokens": "tokens", "seconds": "time", "files": "files", "bytes": "bytes"}


@dataclass
class ExplorationReport(StoredAsJson):
    coverage: dict[str, Any] = field(default_factory=dict)
    cap: str = ""  # the one that stopped the work: a key of CAP_NAMES
    one_call: float = 0  # what one call needed, in that cap's unit, if the whole cap was less

    agent_error: str = ""
    files_read: list[str] = field(default_factory=list)
    pages_left: list[str] = field(default_factory=list)  # that the agent has not finished
    not_covered: list[str] = field(default_factory=list)  # in the agent's own words
    claims_kept: int = 0
    claims_carried: int = 0
    claims_outdated: int = 0
    claims_dropped: dict[str, int] = field(default_factory=dict)
    dropped_examples: list[str] = field(default_factory=list)

    #: For each page's key, its name, id, order and outcome: created, updated, unchanged, kept, conflict or removed.
    pages: dict[str, dict[str, Any]] = field(default_factory=dict)
    folder: str = ""  # where the pages went, when the top of the bank belongs to another repo
    facts_found: int = 0
    facts_chosen: int = 0
    facts_sent: int = 0
    published: bool = False
    withheld: bool = False  # the survey ran out of time, and the bank has earlier pages

    @property
    def dropped_count(self) -> int:
        return sum(self.claims_dropped.values())

    def drop(self, reason: str, detail: str) -> None:
        self.claims_dropped[reason] = self.claims_dropped.get(reason, 0) + 1
        if detail and len(self.dropped_examples) < MAX_EXAMPLES:
            self.dropped_examples.append(detail)
