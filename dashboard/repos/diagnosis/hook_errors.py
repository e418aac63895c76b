"""Verdicts that follow from the errors that the hooks recorded."""

from datetime import timedelta

from dashboard.plugins.catalog import UNIFIED
from dashboard.repos.diagnosis import remedies
from dashboard.repos.diagnosis.findings import TEST_IT, Finding, new_session
from dashboard.repos.plugin_rules import ingester
from dashboard.repos.records.events import Event, Step, newest
from dashboard.repos.records.faults import CONNECTION_FAULTS
from dashboard.repos.scan.cases import Case
from dashboard.text import count

#: How long before its timeout a request may have reached the server.
IN_FLIGHT = timedelta(minutes=2)
#: A fault of any kind is over once the same step has worked in another repo this much later.
FAULT_EXPIRES_AFTER = timedelta(days=1)
HUNG_MILLISECONDS = 10_000


def daemon_down(case: Case) -> Finding | None:
    attempt = newest(event for event in case.agent.unplaced_events if event.step == "daemon")
    if attempt and attempt.outcome == "error" and case.setup.uses_daemon and not _answered_since(case, attempt):
        return Finding("failing", "accepted", *remedies.explain(case, attempt))
    return None


def failed_request(case: Case) -> Finding | None:
    retain, recall = unresolved_fault(case, "retain"), unresolved_fault(case, "recall")
    if retain and not recall and _is_over(case, retain):
        cause = "The server answers again, but the last retain failed and none has been accepted since."
        return Finding("unconfirmed", "accepted", cause, f"Finish a session in {case.label}.")
    others = [unresolved_fault(case, "pages"), case.last_in_bank("git"), case.last("start", "error")]
    errors = [event for event in others if event and event.outcome == "error" and event.reason != "no_model"]
    side = newest(event for event in errors if not _anything_worked_since(case, event))
    # A timeout or a 500 in passing does not outweigh a session that otherwise worked.
    if side and side.step != "start" and side.reason not in CONNECTION_FAULTS and case.last("recall", "ok", "empty"):
        side = None
    if fault := retain or recall or side:
        also = recall if retain and recall and recall.reason == retain.reason else None
        cause, fix, buttons = remedies.explain(case, fault, also)
        if fault.reason in CONNECTION_FAULTS and case.was_connected_since(fault.at):
            cause = f"The config now has this server's URL and token. Before that: {cause}"
            return Finding("unconfirmed", "accepted", cause, new_session(case))
        if fault.reason in CONNECTION_FAULTS and case.changed_since(fault.at):
            fix += " If the config's last change did that, a new session will confirm it."
        return Finding("failing", "fired" if fault.step == "start" else "accepted", cause, fix, buttons)
    return None


def unresolved_fault(case: Case, step: Step) -> Event | None:
    """The step's last error, unless something later shows that it is over."""
    fault = case.last(step, "error")
    if fault is None or (step != "retain" and fault.reason == "no_bank"):
        return None
    if step == "recall" and _is_given_up(case, fault):
        return None
    # Most reflects name no bank, so one that worked later may well have been this repo's.
    unplaced = case.agent.events if not case.bank else case.agent.unplaced_events if step != "retain" else []
    # Unless it may have gone to another server. Then a later session of this repo has to show that it got memory.
    if case.server_records and fault.reason in CONNECTION_FAULTS and not _got_memory_since(case, fault):
        unplaced = []
    if any(e.step == step and e.answered and not e.inferred and e.at > fault.at for e in (*case.events, *unplaced)):
        return None
    if step == "retain":
        later = [d for d in case.documents if d.at > fault.at - IN_FLIGHT and fault.session in ("", d.session)]
        return None if fault.reason == "timeout" and later else fault
    return None if _is_over(case, fault) else fault


def _is_given_up(case: Case, fault: Event) -> bool:
    """No success will follow a request that the settings no longer make."""
    if fault.reason == "no_model" or (fault.reason == "maybe_no_model" and case.setup.injects != "reflect"):
        return True
    return case.setup.injects == "none" and fault.reason not in CONNECTION_FAULTS


def _got_memory_since(case: Case, fault: Event) -> bool:
    sent = case.last("retain", "ok")
    return bool(sent and sent.at > fault.at and case.began_since(fault.at))


def _is_over(case: Case, fault: Event) -> bool:
    if fault.reason in CONNECTION_FAULTS:
        return _answered_since(case, fault)
    worked = (e for e in case.same_server_records.events if e.step == fault.step and e.answered and not e.inferred)
    return any(event.at > fault.at + FAULT_EXPIRES_AFTER for event in worked)


def _answered_since(case: Case, fault: Event) -> bool:
    request, sent = case.same_server_records.last_request, case.last("retain", "ok")
    if request and request.answered and request.at > fault.at:
        return True
    return bool(sent and sent.at > fault.at and any(d.at > fault.at for d in case.documents_of(sent.session)))


def _anything_worked_since(case: Case, fault: Event) -> bool:
    return _answered_since(case, fault) or any(
        event.step in ("recall", "retain") and event.answered and not event.inferred and event.at > fault.at
        for event in case.events
    )


def fails_elsewhere(case: Case) -> Finding | None:
    """One URL and token serve all of an agent's repos, so a later failure in another ends the trust in this one."""
    fault = case.same_server_records.last_request
    if not fault or fault.outcome != "error" or fault.reason not in CONNECTION_FAULTS or fault in case.events:
        return None
    sent = case.same_server_records.last_accepted
    if not case.recorded or (sent and sent.at > fault.at):
        return None
    cause, fix, buttons = remedies.describe(case, fault)
    if case.was_connected_since(fault.at):
        fix, buttons = new_session(case), ()
    where = f"in the bank `{fault.bank}`" if fault.bank else "in a record that names no repo"
    return Finding("unconfirmed", "accepted", f"The same set-up has since failed {where}: {cause}.", fix, buttons)


def unanswered_start(case: Case) -> Finding | None:
    """The agent kills a hook that waits too long, and then nothing more is logged."""
    start = case.last("start")
    if not start or start.reason != "unanswered" or _anything_worked_since(case, start):
        return None
    asks_nothing = not ingester.runs(case.setup)
    if (start.number or 0) < HUNG_MILLISECONDS and (asks_nothing or case.documents or case.last("retain", "ok")):
        return None
    cause = "The latest session began without an answer from the server, and logged nothing more. The server may hang."
    return Finding("unknown", "accepted", cause, TEST_IT)


def deleted_documents(case: Case) -> Finding | None:
    deletions = [e for e in case.bank_events if e.step == "deletion" and not e.document.startswith("gitlog:")]
    latest, run = newest(deletions), case.last_in_bank("server")
    # The session that did it starts a second run with its first prompt; a later session gets the git log in.
    if not latest or (run and run.at > latest.at + timedelta(minutes=30)):
        return None
    if not ingester.runs(case.setup) and case.began_since(latest.at + timedelta(minutes=1)):
        return None
    names = ", ".join(f"`{event.document}`" for event in deletions[-3:])
    cause = (
        f"Data loss: the unified plugin deleted {count(len(deletions), 'untagged document')} from `{case.bank}` "
        f"({names}), taking such documents for duplicate git logs. It skipped the real git log for the same reason."
    )
    fix = "Retain what was deleted again, with a tag. Tag every other untagged document before the next session."
    return Finding("failing", "stored", cause, fix)


def unreadable(case: Case) -> Finding | None:
    if case.flaws and not (case.plugin is UNIFIED and any(not event.inferred for event in case.events)):
        fix = "The plugin writes it again in its next session. If that does not help, delete the file."
        return Finding("unknown", "fired", "; ".join(case.flaws[:3]) + ".", fix, lists_flaws=True)
    if any(event and event.misdated for event in (case.last("recall"), case.last("retain"))):
        cause = "The latest record has a time in the future, so it cannot be placed among the others."
        return Finding("unknown", "fired", cause, "Correct the clock of the machine that the agent runs on.")
    return None
