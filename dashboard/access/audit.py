"""The log of who changed or spent what.

While login is on, the middleware opens an entry for every request that needs more than a viewer's rights to write, so
no view can forget to. The entry gets what the request was about, what the view told the user, and the job that it
started, which knows its cost.
"""

from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.urls import ResolverMatch

from dashboard.access import accounts, permissions, proxy, subjects
from dashboard.access.models import AuditEntry
from dashboard.git.snapshot.masking import mask
from dashboard.jobs.models import Job
from dashboard.server import connection
from dashboard.text import printable
from dashboard.web import failures
from dashboard.web.middleware import Handler

MAX_CHARACTERS = 500
COMMAND_LINE = "command line"

_current_entry: ContextVar[AuditEntry | None] = ContextVar("open audit entry", default=None)


def record(request: HttpRequest | None, action: str, **fields: str) -> AuditEntry:
    """Without a request, the entry is attributed to the command line."""
    known = {"address": COMMAND_LINE}
    if request:
        known = {
            "user": request.user.get_username(),
            "token": permissions.of(request).token,
            "address": proxy.client_address(request),
        }
    return AuditEntry.objects.create(action=action, **{name: _clean(text) for name, text in (known | fields).items()})


def record_request(request: HttpRequest, match: ResolverMatch, outcome: AuditEntry.Outcome) -> AuditEntry:
    where = {"server": connection.current().key, "bank": match.kwargs.get("bank", ""), "path": request.path_info}
    return record(request, match.view_name, outcome=outcome, detail=_listed(subjects.addressed(match)), **where)


def run_logged(view: Handler, request: HttpRequest, match: ResolverMatch) -> HttpResponse:
    # Written first: a change that cannot be logged is not made, and a process that dies leaves its trace.
    entry = record_request(request, match, AuditEntry.Outcome.STARTED)
    mark = _current_entry.set(entry)
    try:
        response = view(request)
    finally:
        _current_entry.reset(mark)
    _close(entry, request, response.status_code)
    return response


def _close(entry: AuditEntry, request: HttpRequest, status: int) -> None:
    outcome = failures.outcome_of(request)
    said = " ".join(map(str, outcome.messages)) or (entry.job.title if entry.job else "")
    # The errors themselves may quote what was typed.
    invalid = [f"invalid: {name}" for name in outcome.invalid_fields]
    about = [entry.detail, *subjects.names(request, entry.detail + said), *subjects.amounts(request), *invalid]
    entry.detail = _clean(" — ".join(filter(None, [_listed(about), mask(said)])))
    entry.bank = _clean(entry.bank or (entry.job.bank if entry.job else "") or request.POST.get("bank", ""))
    entry.outcome = AuditEntry.Outcome.DONE
    if outcome.failed or status >= 400:
        entry.outcome = AuditEntry.Outcome.REFUSED if status == 403 else AuditEntry.Outcome.FAILED
    entry.save()


def note_changes(form: BaseForm, changes: Mapping[str, Any], **_: Any) -> None:
    if entry := _current_entry.get():
        entry.detail = _listed([entry.detail, *subjects.changed(form, changes)])


def link_job(instance: Job, created: bool, **_: Any) -> None:
    """Ties a new job to the entry of the request that started it."""
    if not created:
        return
    about = {"job": instance, "server": instance.server, "bank": instance.bank, "detail": _clean(mask(instance.title))}
    if (entry := _current_entry.get()) is None:
        # Only a command makes a job that is running from the first.
        if instance.status == Job.Status.RUNNING and accounts.has_admin():
            AuditEntry.objects.create(action=instance.kind, address=COMMAND_LINE, **about)
    elif entry.job is None:
        entry.job = instance
        entry.save(update_fields=["job"])
    else:
        # One request started several jobs; each has its own cost.
        same = {name: getattr(entry, name) for name in ("user", "token", "address", "action", "path")}
        AuditEntry.objects.create(**same, **about)


def _clean(text: str) -> str:
    return printable(text[:MAX_CHARACTERS], "", multiline=True)


def _listed(parts: list[str]) -> str:
    return ", ".join(dict.fromkeys(filter(None, parts)))
