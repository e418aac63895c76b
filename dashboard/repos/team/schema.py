"""What a machine reports: verdicts, counts, times and ids. Fields that this release does not know are ignored."""

import json
import re
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, ValidationError

from dashboard import __version__
from dashboard.problems import Problem
from dashboard.repos.diagnosis.findings import Verdict
from dashboard.text import printable

#: Raised only when an earlier dashboard would misread a report.
FORMAT = 1
MAX_BYTES = 4 * 2**20
MAX_AGENTS = 2000
MAX_SESSIONS = 10
MAX_CANDIDATES = 30
MAX_NAME = 300
MAX_TEXT = 3000

EARLIEST, LATEST = datetime(1960, 1, 1, tzinfo=UTC), datetime(3000, 1, 1, tzinfo=UTC)

# These would turn the text around them backwards on a screen.
_DIRECTION_MARKS = re.compile("[\u202a-\u202e\u2066-\u2069]")


def _plain(text: str) -> str:
    return _DIRECTION_MARKS.sub("", printable(text))


Name = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(_plain)]
Text = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_plain)]
Count = Annotated[int, Field(ge=0, lt=2**63)]
Time = Annotated[AwareDatetime, Field(ge=EARLIEST, le=LATEST)]


def in_range(moment: datetime | None) -> datetime | None:
    """One absurd time in a plugin's file must not keep the whole report from going."""
    return moment if moment and EARLIEST <= moment <= LATEST else None


class Session(BaseModel):
    id: Name
    turns: Count = 0
    accepted: Count | None = None
    is_open: bool = False


class Retain(BaseModel):
    """The latest retain that may have reached the server."""

    at: Time
    session: Name = ""
    document: Name = ""
    accepted: bool = True


class Evidence(BaseModel):
    """What the dashboard needs to find this machine's conversations in the bank."""

    #: The machine's files hold nothing against the agent, provided that the bank has its last conversation.
    provable: bool = False
    retain: Retain | None = None
    sessions: list[Session] = Field(default=[], max_length=MAX_SESSIONS)
    #: Without a retain on record: the agent's latest sessions, any of which may have been in this repo.
    candidates: list[Name] = Field(default=[], max_length=MAX_CANDIDATES)
    turn_window: Count = 1

    @property
    def session(self) -> str:
        return self.retain.session if self.retain else self.sessions[-1].id if self.sessions else ""


class Day(BaseModel):
    day: Annotated[date, Field(ge=EARLIEST.date(), le=LATEST.date())]
    sessions: Count | None = None
    given_memory: Count | None = None
    searches: Count | None = None
    reads: Count | None = None
    credited: Count | None = None


class Agent(BaseModel):
    repo: Name = ""
    remote: Name = ""
    bank: Name = ""
    agent: Name = ""
    plugin: Name
    server: Name = ""
    verdict: Verdict
    cause: Text
    fix: Text = ""
    #: What holds whatever the bank shows, such as a typo in the config.
    note: Text = ""
    #: Its bank names no repo, so it repeats the row that has none.
    shared: bool = False
    last_recall: Time | None = None
    last_retain: Time | None = None
    evidence: Evidence = Evidence()
    activity: list[Day] = Field(default=[], max_length=62)


class Sender(BaseModel):
    id: Annotated[str, Field(pattern=r"^[0-9a-f]{16}$")]
    name: Annotated[Name, Field(min_length=1)]


class Report(BaseModel):
    format: int
    release: Name
    machine: Sender
    sent_at: Time
    #: It comes from a service, which reports every few minutes for as long as the machine is on.
    repeats: bool = False
    agents: list[Agent] = Field(max_length=MAX_AGENTS)


class Checked(BaseModel):
    repo: Name
    agent: Name
    verdict: Name
    cause: Text
    fix: Text


class Receipt(BaseModel):
    """The dashboard's answer."""

    person: Name
    machine: Name
    notes: list[Text] = []
    #: Worst first, as the banks bear them out. A service gets none.
    agents: list[Checked] = []


def parse(body: bytes) -> Report:
    try:
        report = Report.model_validate_json(body)
    except ValidationError as error:
        with suppress(ValueError, RecursionError, KeyError, TypeError):
            _check_format(json.loads(body)["format"])
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise Problem(f"The report is malformed{place and f' at {place}'}: {first['msg']}.") from None
    _check_format(report.format)
    return report


def _check_format(number: object) -> None:
    if isinstance(number, int) and number != FORMAT:
        age, older = ("a newer", "the team's dashboard") if number > FORMAT else ("an older", "the reporting machine")
        raise Problem(
            f"The report is from {age} release than this dashboard ({__version__}) can read. "
            f"Upgrade hindsight-dashboard on {older}."
        )
