"""What a diagnosis consists of, and the phrases that its rules share."""

from functools import cache
from typing import Literal, NamedTuple

from dashboard import terminal
from dashboard.repos.plugins.catalog import AGENT_LABELS, CLINE, CURSOR, OPENCODE, UNIFIED
from dashboard.repos.plugins.settings import Setup
from dashboard.repos.scan.cases import Case

Verdict = Literal["failing", "unconfirmed", "unknown", "waiting", "healthy", "off"]
Link = Literal["installed", "fired", "accepted", "stored", "extracted", "pages"]
#: Worst first.
VERDICTS: tuple[Verdict, ...] = ("failing", "unconfirmed", "unknown", "waiting", "healthy", "off")

TEST_IT = "Use “Test this set-up” in the dashboard to try the plugin's own URL and token."
MODEL_FORM = "/server/model/"

_invocation = cache(terminal.invocation)


class Finding(NamedTuple):
    verdict: Verdict
    link: Link | None
    """Where the chain stops."""
    cause: str
    fix: str = ""


def command(arguments: str) -> str:
    return f"`{_invocation()} {arguments}`"


def connect_command(setup: Setup) -> str:
    return command(f"connect {setup.agent if setup.agent in AGENT_LABELS else 'claude-code'}")


def can_connect(setup: Setup) -> bool:
    """Whether `connect` writes the very settings by which this plugin finds its server here."""
    in_section = any(f"({name}." in setup.source(setup.plugin.url_key) for name in ("paths", "banks"))
    return setup.plugin in (UNIFIED, CURSOR, CLINE, OPENCODE) and not in_section


def join_banks(stray: str, main: str, setup: Setup) -> str:
    """The id of a bank that exists cannot become an alias."""
    return (
        f"To join them, open the settings of `{stray}`: back it up, restore the backup into `{main}`, and delete "
        f"`{stray}`. Then run {connect_command(setup)} before the next session."
    )


def new_session(case: Case) -> str:
    return f"Start a new session in {case.label}: that will confirm it."


def give_model(case: Case) -> str:
    if case.uses_embedded:
        return f"give the server a model on the Connection screen (`{MODEL_FORM}`)"
    return "give the server a model (`HINDSIGHT_API_LLM_PROVIDER`, where the server starts)"


def setting(case: Case, key: str, value: str) -> str:
    """Such as: `"autoRetain": true` in `~/.hindsight/cursor.json`."""
    return f'`"{key}": {value}` in {place(case, key)}'


def place(case: Case, key: str) -> str:
    path, _, section = case.setup.source(key).partition(" (")
    return f"`{path}` ({section}" if section else f"`{path}`"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
