"""What a diagnosis consists of, and the phrases that its rules share."""

from typing import Literal, NamedTuple

from dashboard.repos.cases import Case

Verdict = Literal["failing", "unconfirmed", "unknown", "waiting", "healthy", "off"]
Link = Literal["installed", "fired", "accepted", "stored", "extracted", "pages"]
#: Worst first.
VERDICTS: tuple[Verdict, ...] = ("failing", "unconfirmed", "unknown", "waiting", "healthy", "off")

TEST_IT = "Use “Test this set-up” in the dashboard to try the plugin's own URL and token."


class Finding(NamedTuple):
    verdict: Verdict
    link: Link | None
    """Where the chain stops."""
    cause: str
    fix: str = ""


def setting(case: Case, key: str, value: str) -> str:
    """Such as: `"autoRetain": true` in `~/.hindsight/cursor.json`."""
    return f'`"{key}": {value}` in {place(case, key)}'


def place(case: Case, key: str) -> str:
    path, _, section = case.setup.source(key).partition(" (")
    return f"`{path}` ({section}" if section else f"`{path}`"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
