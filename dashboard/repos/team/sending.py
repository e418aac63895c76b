"""Sends this machine's report to the team's dashboard, once or for as long as the process runs."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

import httpx
from django.conf import settings
from django.utils import timezone
from pydantic import BaseModel

from dashboard import terminal
from dashboard.access.tokens import PREFIX
from dashboard.hindsight.addresses import is_loopback, public_url, url_problem
from dashboard.plugins.files import mapping_of, text_of
from dashboard.plugins.machine import Machine
from dashboard.problems import Problem, explain
from dashboard.repos.scan import scanner
from dashboard.repos.team import schema
from dashboard.repos.team.composing import compose
from dashboard.repos.team.schema import Receipt

PATH = "/team/reports/"
TIMEOUT = httpx.Timeout(60, connect=10)
#: How often the hooks' files are looked at. Cursor overwrites a failure with its very next record.
LOOK_SECONDS = 3
#: The least time between two reports, and the most.
PAUSE_SECONDS = 15
REPEAT_SECONDS = 300
RETRY_SECONDS = 60


class Unreachable(Problem):
    """The dashboard gave no answer of its own, so a later try may work."""


@dataclass(frozen=True)
class Destination:
    url: str
    token: str = field(repr=False)

    @classmethod
    def of(cls, url: str) -> "Destination":
        if url_problem(url):
            raise Problem("--report needs the address of the team's dashboard, such as https://example.com/memory.")
        token = settings.REPORT_TOKEN
        if not token:
            raise Problem("Set DASHBOARD_REPORT_TOKEN to a reporter token, made under “Password and tokens” there.")
        # Any other secret, such as Hindsight's own, is not sent anywhere.
        if not (token.startswith(PREFIX) and token.isascii() and token.isprintable()):
            raise Problem(f"DASHBOARD_REPORT_TOKEN is not a token of the dashboard, which starts with {PREFIX}.")
        return cls(public_url(url).removesuffix(PATH.rstrip("/")).removesuffix("/team"), token)


class Attempt(BaseModel):
    at: datetime
    url: str
    error: str = ""


def _attempt_file() -> Path:
    return Path(settings.DATA_DIR, "last-report.json")


def last_attempt() -> Attempt | None:
    with suppress(OSError, ValueError):
        return Attempt.model_validate_json(_attempt_file().read_bytes())
    return None


def report_once(destination: Destination, name: str = "") -> Receipt:
    return send(destination, compose(scanner.read_with_history(Machine.at()), name))


def send(destination: Destination, report: schema.Report) -> Receipt:
    attempt = Attempt(at=timezone.now(), url=destination.url)
    try:
        return _post(destination, report)
    except Problem as problem:
        attempt.error = str(problem)
        raise
    finally:
        _attempt_file().write_text(attempt.model_dump_json(), encoding="utf-8")


def _post(destination: Destination, report: schema.Report) -> Receipt:
    url = destination.url
    try:
        response = httpx.post(
            url + PATH,
            content=report.model_dump_json(),
            headers={
                "Authorization": f"Bearer {destination.token}",
                "Accept": "application/json",
                "Content-Type": "application/json",
            },
            timeout=TIMEOUT,
            trust_env=not is_loopback(urlsplit(url).hostname or ""),
        )
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        cause = str(error) or type(error).__name__
        hint = " If it serves plain HTTP, use http://." if "ssl" in cause.lower() and "CERTIFICATE" not in cause else ""
        raise Unreachable(f"The dashboard at {url} cannot be reached: {cause}.{hint}") from None
    status, said = response.status_code, ""
    with suppress(ValueError):
        if response.is_success:
            return Receipt.model_validate_json(response.content)
        said = text_of(mapping_of(response.json()).get("error"), 500)
    if response.has_redirect_location:
        moved = public_url(response.headers["Location"]).removesuffix(PATH.rstrip("/"))
        raise Problem(
            f"{url} redirects to {moved}, and the token is not sent on. Report to the dashboard's own address."
        )
    if status >= 500:
        raise Unreachable(f"The dashboard at {url} failed ({status}). {said}".strip())
    if said and status != 404:
        raise Problem(f"The dashboard at {url} refused the report ({status}). {said}")
    raise Problem(f"{url} does not take reports ({status}). It is not the team's dashboard, or that needs an upgrade.")


def watch(destination: Destination, machine: Machine, name: str = "") -> NoReturn:
    """Report soon after a hook has written, and every few minutes in any case. Each new error is said once."""
    seen: object = None
    sent: list[schema.Agent] | None = None
    earliest, latest, has_news, said = 0.0, 0.0, False, ""
    while True:
        now, modified = time.monotonic(), scanner.modification_times(machine)
        if modified != seen or now >= latest or (has_news and now >= earliest):
            seen = modified
            try:
                report = compose(scanner.read_with_history(machine), name, repeats=True)
                has_news = report.agents != sent
                if now >= (earliest if has_news else latest):
                    receipt = send(destination, report)
                    sent, has_news, earliest, latest = report.agents, False, now + PAUSE_SECONDS, now + REPEAT_SECONDS
                    outcome = " ".join([f"Reporting to {destination.url} as {receipt.person}.", *receipt.notes])
                else:
                    outcome = said
            except Exception as error:
                if (cause := explain(error)) is None:
                    raise
                outcome, earliest, latest = cause, now + RETRY_SECONDS, now + RETRY_SECONDS
            if outcome != said:
                terminal.note(said := outcome)
        time.sleep(LOOK_SECONDS)
