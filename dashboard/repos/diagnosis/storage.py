"""Verdicts that follow from the bank: whether what was accepted was stored, and gave facts."""

import re
from datetime import datetime, timedelta

from dashboard.model_errors import ErrorKind
from dashboard.plugins.catalog import CLINE, CURSOR, OPENCODE, OPENCODE_SESSION, UNIFIED, install_command
from dashboard.plugins.servers import same_server
from dashboard.repos.diagnosis import model, remedies
from dashboard.repos.diagnosis.findings import (
    TEST_IT,
    Finding,
    can_connect,
    connect_button,
    connect_command,
    new_session,
    place,
    setting,
)
from dashboard.repos.diagnosis.hook_errors import IN_FLIGHT
from dashboard.repos.records.events import newest
from dashboard.repos.scan.bank_contents import BankContents, RetainOperation, StoredConversation
from dashboard.repos.scan.cases import Case
from dashboard.text import count

#: Sessions that go on for this long after the last stored one are a sign that retains are lost.
QUIET_RETAINS = timedelta(days=7)
#: Without a record of failures, a success this old says nothing about today.
STALE_AFTER = timedelta(days=30)

_ID_FORMS = {OPENCODE: OPENCODE_SESSION + ".+", CLINE: r"\d{13}", CURSOR: r".+-\d{13}"}
_QUEUED = Finding("waiting", "stored", "The last retain was accepted, and the server is working on it.")


def last_sent(case: Case) -> tuple[str, str]:
    """The session of the last retain that was accepted, and its document where the record names it."""
    if sent := case.last("retain", "ok"):
        return sent.session, sent.document
    session = case.latest_session
    return (session.id if session and session.accepted is not None else ""), ""


def was_accepted(case: Case) -> bool:
    return bool(
        case.last("retain", "ok")
        or any(session.accepted is not None for session in case.sessions)
        or any(event.reason == "no_new_messages" for event in case.events)
    )


def latest_document(case: Case) -> StoredConversation | None:
    session, document = last_sent(case)
    return next((d for d in case.documents if (d.id == document if document else session in ("", d.session))), None)


def _has_facts(case: Case) -> bool:
    return any(document.facts for document in case.documents)


def _latest_operation(case: Case, contents: BankContents) -> RetainOperation | None:
    """The unfinished or failed operation of the latest retain."""
    session, document = last_sent(case)
    stored = latest_document(case)
    if not session and case.latest_session:
        session = case.latest_session.id
    names = [name for name in (document or session, stored and stored.id) if name]
    for operation in contents.retains:
        superseded = stored and stored.facts and stored.at > operation.at and operation.document != stored.id
        if any(name in operation.document for name in names) and not superseded:
            return operation
    # A plugin without records: only the form of the document's id can tie a failure to it.
    later = [operation for operation in contents.retains if not session and (not stored or operation.at > stored.at)]
    return next((operation for operation in later if _looks_like_session(operation.document, case)), None)


def _looks_like_session(document: str, case: Case) -> bool:
    """Several plugins may share a bank, so the id must not have another's form."""
    own_bank = case.bank.partition("::")[0] in (case.setup.text("agentName"), case.setup.text("bankId"))
    if case.plugin is UNIFIED or not own_bank or ":" in document:
        return False
    if writer := next((plugin for plugin, form in _ID_FORMS.items() if re.fullmatch(form, document)), None):
        return writer.agent == case.plugin.agent
    return sum(map(str.isdigit, document)) > 8 and (case.plugin not in _ID_FORMS or case.plugin.agent in case.bank)


def unfinished_retain(case: Case) -> Finding | None:
    if not case.verified_contents or not (operation := _latest_operation(case, case.verified_contents)):
        return None
    if operation.fault is ErrorKind.NO_MODEL:
        return model.failed_retain(case, is_recent=not case.changed_since(operation.at))
    why, fix, buttons = remedies.extraction(case, operation.fault)
    if operation.active and operation.fault:
        return Finding("failing", "extracted", f"The server keeps retrying the last retain: {why}.", f"{fix}.", buttons)
    if operation.active and case.now - operation.at > timedelta(hours=1):
        cause = "The last retain was accepted over an hour ago and is still queued."
        return Finding("failing", "stored", cause, "Check that the server's background worker is running.")
    if operation.active:
        return None if _has_facts(case) else _QUEUED
    if operation.status == "cancelled":
        cause = "The last retain was accepted, then cancelled on the server."
        return Finding("unconfirmed", "stored", cause, "Retry it among the bank's operations.")
    cause = f"The last retain was accepted, but the server extracted no facts from it: {why}."
    fix += ", then retry the operation or reprocess the document."
    return Finding("failing", "extracted" if latest_document(case) else "stored", cause, fix, buttons)


def not_stored(case: Case) -> Finding | None:
    contents, (session, _) = case.verified_contents, last_sent(case)
    if not contents or not session or latest_document(case):
        return None
    sent = case.last("retain", "ok")
    if any(each.active and (session in each.document or not each.document) for each in contents.retains):
        return None if _has_facts(case) else _QUEUED
    if (sent and not sent.inferred and sent.at > contents.checked_at) or not (sent or contents.complete):
        return None
    if sent and not sent.inferred and (cause := _went_elsewhere(case, sent.at)):
        return Finding("unconfirmed", "stored", cause, new_session(case))
    lacking = f"`{case.bank}` has no such document" if contents.exists else f"the bank `{case.bank}` does not exist"
    fix = (
        f"Unless it was deleted since, the plugin's requests go somewhere else: check `{case.plugin.url_key}` and "
        f"`{case.plugin.token_key}` in {place(case, case.plugin.url_key)}, and `HINDSIGHT_API_URL` where the agent "
        "starts."
    )
    return Finding("failing", "stored", f"The last retain was accepted but not stored: {lacking}.", fix)


def _went_elsewhere(case: Case, sent: datetime) -> str:
    """Says so if the retain may have gone by an earlier config. Not every plugin records the server that it used."""
    run = case.last_in_bank("server")
    if not case.was_connected_since(sent) or (run and same_server(run.url, case.url)):
        return ""
    if run:
        return "The last retain went to another server. The config now names this one."
    return "The last retain is not on this server. The config has changed since, and names this one."


def no_facts(case: Case) -> Finding | None:
    if not case.verified_contents or not case.documents or case.documents[0].facts:
        return None
    if any(operation.active for operation in case.verified_contents.retains):
        return None if _has_facts(case) else Finding("waiting", "extracted", "The server is extracting facts.")
    fix = "If it held something worth keeping, check the server's language model and reprocess the document."
    if len(case.documents) >= 3 and not any(document.facts for document in case.documents[:3]):
        return Finding("failing", "extracted", "The last three conversations were stored, but gave no facts.", fix)
    return Finding("unconfirmed", "extracted", "The last conversation was stored, but no facts were extracted.", fix)


def gone_quiet(case: Case) -> Finding | None:
    sent = case.last("retain", "ok")
    times = [document.at for document in case.documents[:1]] + ([sent.at] if sent and not sent.inferred else [])
    if not times:
        return None
    retained = max(times)
    age = count(round((case.now - retained) / timedelta(days=1)), "day")
    used = newest(e for e in case.events if e.step in ("recall", "start") and (not e.inferred or case.plugin is CURSOR))
    if used and used.at - retained > QUIET_RETAINS:
        cause = f"Recall is in use, but the last retain is {age} old: nothing was stored since {retained:%Y-%m-%d}."
        fix = f"Finish a session. If nothing is stored, run `{install_command(case.plugin, case.setup.agent)}`."
        return Finding("unconfirmed", "accepted", cause, fix, reinstalls=True)
    if not (case.plugin.records_errors and case.recorded) and case.now - retained > STALE_AFTER:
        cause = f"The last retain is {age} old, and no record would show a failure since."
        return Finding("unconfirmed", "accepted", cause, TEST_IT)
    return None


def left_unfinished(case: Case) -> Finding | None:
    """A hook that is killed while it retains logs nothing. Only its session's file stays marked as dirty."""
    attempt = newest(event for event in case.events if event.step == "retain" and event.outcome != "skipped")
    if not attempt or attempt.outcome != "unfinished" or case.now - attempt.at < IN_FLIGHT:
        return None
    if any(document.at > attempt.at - IN_FLIGHT for document in case.documents_of(attempt.session)):
        return None
    cause = "The last retain was begun and never confirmed: the hook was killed as it waited, or the log is gone."
    return Finding("unconfirmed", "accepted", cause, TEST_IT)


def other_server(case: Case) -> Finding | None:
    if not case.elsewhere or not case.bank_cache or not (case.recorded or case.setup.names_server):
        return None
    ours = setting(case, case.plugin.url_key, f'"{case.bank_cache.url}"')
    fix = f"Run the dashboard with `--api-url {case.url}`, or set {ours} to use this server."
    buttons = connect_button(case.setup) if can_connect(case.setup) else ()
    if can_connect(case.setup):
        fix = f"Run the dashboard with `--api-url {case.url}`, or run {connect_command(case.setup)} to use this server."
    elif case.plugin is UNIFIED and case.setup.uses_daemon:
        fix += ' That needs `"serverMode": "self-hosted"` too.'
    if was_accepted(case):
        return Finding(
            "unconfirmed", "stored", "The last retain was accepted, but is unconfirmed from here.", fix, buttons
        )
    if not case.plugin.records_errors and (case.recorded or not case.plugin.state_folder):
        return Finding("unknown", "stored", "Its bank cannot be seen from here.", fix, buttons)
    return None


def proven(case: Case) -> Finding | None:
    document = next((document for document in case.documents if document.facts), None)
    if not case.verified_contents or not document:
        return None
    facts = count(document.facts, "fact")
    return Finding(
        "healthy", None, f"The bank holds its conversation of {document.at:%Y-%m-%d %H:%M} UTC, with {facts}."
    )
