"""What a diagnosis consists of, and the phrases that its rules share."""

from functools import cache
from typing import Literal, NamedTuple

from dashboard import terminal
from dashboard.plugins.catalog import AGENT_LABELS, CLINE, CURSOR, OPENCODE, UNIFIED
from dashboard.plugins.settings import Setup
from dashboard.repos.scan.cases import Case
from dashboard.server import providers

Verdict = Literal["failing", "unconfirmed", "unknown", "waiting", "healthy", "off"]
Link = Literal["installed", "fired", "accepted", "stored", "extracted", "pages"]
#: Worst first.
VERDICTS: tuple[Verdict, ...] = ("failing", "unconfirmed", "unknown", "waiting", "healthy", "off")

TEST_IT = "Use “Test this set-up” in the dashboard to try the plugin's own URL and token."

_invocation = cache(terminal.invocation)

#: The buttons under a fix: an agent's id leads to its Connect screen, and `MODEL_BUTTON` to the model form.
Buttons = tuple[str, ...]
MODEL_BUTTON = "model"


class Advice(NamedTuple):
    cause: str
    fix: str = ""
    buttons: Buttons = ()


class Finding(NamedTuple):
    verdict: Verdict
    link: Link | None
    """Where the chain stops."""
    cause: str
    fix: str = ""
    buttons: Buttons = ()
    reinstalls: bool = False
    """The fix gives the installer's command."""
    lists_flaws: bool = False
    """The cause names the case's unreadable files."""


def command(arguments: str) -> str:
    return f"`{_invocation()} {arguments}`"


def connect_command(setup: Setup) -> str:
    return command(f"connect {connect_button(setup)[0]}")


def connect_button(setup: Setup) -> Buttons:
    return (setup.agent if setup.agent in AGENT_LABELS else "claude-code",)


def model_button(case: Case) -> Buttons:
    return (MODEL_BUTTON,) if case.uses_embedded else ()


def can_connect(setup: Setup) -> bool:
    """Whether `connect` writes the very settings by which this plugin finds its server here."""
    in_section = setup.source(setup.plugin.url_key).section[:1] in (("paths",), ("banks",))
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
    return providers.give_model(case.uses_embedded)


def setting(case: Case, key: str, value: str) -> str:
    """A setting and its file, such as `"autoRetain": true` in `~/.hindsight/cursor.json`."""
    return f'`"{key}": {value}` in {place(case, key)}'


def place(case: Case, key: str) -> str:
    source = case.setup.source(key)
    return f"`{source.file}`{source.suffix}"
