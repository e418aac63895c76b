"""Verdicts that follow from what the per-agent hooks should have recorded and did not."""

from dashboard.plugins.catalog import CLAUDE_CODE, CLINE, COPILOT_CLI, CURSOR, UNIFIED_INSTALLER
from dashboard.repos.diagnosis.findings import TEST_IT, Finding, setting
from dashboard.repos.records.states import PluginSession
from dashboard.repos.scan.bank_contents import StoredConversation
from dashboard.repos.scan.cases import Case
from dashboard.text import count


def is_stored(case: Case, session: PluginSession) -> bool:
    return session.accepted is not None or bool(case.documents_of(session.id))


def hidden_failure(case: Case) -> Finding | None:
    """A session that is past its turn window with nothing accepted had a retain that failed without a trace."""
    window = case.setup.turn_window
    # Sessions that have only just begun prove nothing, so they must not hide the one before them.
    telling = (each for each in reversed(case.sessions) if each.turns >= window or is_stored(case, each))
    session = next(telling, None) if case.latest_session else None
    if not session or window == 1 or session.turns < window:
        return None
    due = session.turns // window * window
    # A turn adds at least two messages, so a count this low dates from the window before.
    overtaken = case.plugin is CURSOR and session.accepted and session.accepted <= 2 * (due - window)
    if is_stored(case, session) and not overtaken:
        return None
    tracks = case.plugin is CURSOR or (case.plugin is CLAUDE_CODE and case.setup.text("retainMode") != "chunked")
    contents = case.verified_contents
    if not (tracks or (contents and contents.complete and not contents.retains)):
        return None
    if session.turns == due and case.plugin is CURSOR and case.last("retain", "error", "ok"):
        return None  # How it ended is still on record.
    why = "no record of the error is left" if case.plugin is CURSOR else "this plugin records no errors"
    which = "The latest" if session is case.latest_session else "An earlier"
    cause = (
        f"{which} session reached turn {session.turns}, so a retain was due at turn {due}, but none was "
        f"accepted: it failed, and {why}."
    )
    return Finding("failing", "accepted", cause, TEST_IT)


def never_answered(case: Case) -> Finding | None:
    state = case.agent.state
    if case.plugin.records_errors or not case.sessions or state.reached or state.events or case.documents:
        return None
    if not case.setup.values.get("bankMission", True) or any(s.accepted is not None for s in state.sessions.values()):
        return None
    cause = (
        f"The hooks fire, but the server at {case.url} has never answered them properly (there is no "
        "`bank_missions.json`). This plugin records no errors, so the cause is unknown."
    )
    return Finding("failing", "accepted", cause, TEST_IT)


def no_transcript(case: Case) -> Finding | None:
    retain = case.last("retain")
    if not retain or retain.reason not in ("empty_transcript", "empty_after_format"):
        return None
    # A chat that is opened and closed unused leaves the same record, so it counts only while nothing was ever sent.
    if case.documents or case.agent.last_accepted or any(s.accepted for s in case.agent.state.sessions.values()):
        return None
    cause = "The hook got an empty transcript from Cursor, or none, so nothing was stored."
    fix = f"Finish a chat of at least one turn. If this stays, run `{case.plugin.reinstall}` and update Cursor."
    return Finding("failing", "accepted", cause, fix)


def short_sessions(case: Case) -> list[PluginSession]:
    """Those that stay unstored unless they go on, with a plugin that does not flush at the end."""
    if case.plugin.flushes_at_end:
        return []
    return [s for s in case.sessions if 0 < s.turns < case.setup.turn_window and not is_stored(case, s)]


def shorter_window(case: Case) -> str:
    return (
        f"Set {setting(case, 'retainEveryNTurns', '1')}, or move to the unified plugin: "
        f"`{UNIFIED_INSTALLER} {case.setup.agent}`."
    )


def only_short_sessions(case: Case) -> Finding | None:
    short = short_sessions(case)
    if not short or case.documents or len(short) < len(case.agent.state.sessions):
        return None
    cause = (
        f"{count(len(short), 'short session')} had fewer than {case.setup.turn_window} turns, and nothing was "
        "stored. This plugin does not flush when a session ends, so such sessions are never stored."
    )
    return Finding("failing" if len(short) > 1 else "waiting", "accepted", cause, shorter_window(case), reinstalls=True)


def recall_vanished(case: Case) -> Finding | None:
    """Cursor records every recall, unless the hook is killed first."""
    if case.plugin is not CURSOR or not case.setup.values.get("autoRecall") or not case.last("retain", "skipped"):
        return None
    if case.documents or any(event.step == "recall" or event.answered for event in case.agent.events):
        return None
    cause = (
        "The stop hook fired, but recall left no record. Cursor kills a hook after 15 seconds, so a hung server "
        "looks like this. So does a session that was open before the plugin was installed."
    )
    return Finding("unknown", "accepted", cause, f"Restart Cursor. {TEST_IT}")


def unaccounted_session(case: Case) -> Finding | None:
    """A plugin that records no errors keeps its last success through any outage."""
    if case.plugin is CLINE:
        return _left_over_task(case)
    session = case.latest_session
    if case.plugin.records_errors or not session or session.is_open or is_stored(case, session):
        return None
    if not case.plugin.flushes_at_end or (case.plugin is not CLAUDE_CODE and not case.verified_contents):
        return None
    missing = sum(not (each.is_open or is_stored(case, each)) for each in case.sessions)
    why = (
        "It has ended, so its retain failed" if case.plugin is COPILOT_CLI else "It is still open, or its retain failed"
    )
    cause = (
        f"{missing} of {count(len(case.sessions), 'session')}, the latest among them, had no retain. {why}: this "
        "plugin records no errors and keeps an old success through any outage."
    )
    return Finding("unconfirmed", "accepted", cause, f"End the session if it is open. {TEST_IT}")


def _left_over_task(case: Case) -> Finding | None:
    left = [session for session in case.sessions if session.left_over and not case.documents_of(session.id)]
    if not left or (case.documents and all(_began_before(session, case.documents[0]) for session in left)):
        return None
    cause = f"Cline has a leftover transcript of {count(len(left), 'task')}: still open, or the retain failed."
    return Finding("unconfirmed", "accepted", cause, f"Complete the task if it is open. {TEST_IT}")


def _began_before(task: PluginSession, stored: StoredConversation) -> bool:
    """A task's id is the time at which it began."""
    return task.id.isdecimal() and stored.session.isdecimal() and int(task.id) < int(stored.session)
