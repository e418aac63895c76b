"""Reading a bounded stretch of a bank's audit log. Nothing that is read here is stored."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import Literal

from dashboard.hindsight import Client, errors
from dashboard.hindsight.types import AuditRow
from pages.questions import outcomes
from pages.questions.outcomes import Question

PAGE_SIZE = 20
MAX_READ = 100
AT_ONCE = 4
#: No further entry is asked for after this long, and none is waited for longer.
SECONDS = 5.0


@dataclass
class Stretch:
    questions: list[Question] = field(default_factory=list)
    read: int = 0
    own: int = 0
    session_starts: int = 0
    #: Where the next stretch begins, unless this one reached the end of the log.
    older: datetime | None = None


def stretch(client: Client, bank: str, before: datetime | None, *, unanswered: bool) -> Stretch:
    listing = client.audit.list(bank, before=before, limit=MAX_READ)
    found, deadline = Stretch(), time.monotonic() + SECONDS
    # One that cannot be read may have found nothing too, so no filter hides it.
    wanted = (*outcomes.UNANSWERED, "unreadable") if unanswered else outcomes.BADGES
    with ThreadPoolExecutor(AT_ONCE, thread_name_prefix="questions") as pool:
        while rows := listing.items[found.read :][: min(AT_ONCE, PAGE_SIZE - len(found.questions))]:
            questions = list(pool.map(partial(_question, client.within(SECONDS), bank), rows))
            found.questions += [each for each in questions if isinstance(each, Question) and each.outcome in wanted]
            found.own += questions.count("own")
            found.session_starts += questions.count("session start")
            found.read += len(rows)
            found.older = rows[-1].at if found.read < listing.total else None
            if time.monotonic() > deadline:
                break
    return found


def _question(client: Client, bank: str, row: AuditRow) -> Question | Literal["own", "session start"]:
    try:
        exchange = client.audit.read(bank, row)
    except errors.HindsightError as error:
        return outcomes.unreadable(row, str(error))
    if exchange.own:
        return "own"
    return "session start" if outcomes.is_session_start(row, exchange) else outcomes.judged(row, exchange)
