"""The verdict when nothing is known to be wrong, and the bank proves nothing either."""

from datetime import timedelta

from dashboard.plugins.catalog import CLAUDE_CODE, CURSOR, UNIFIED, install_command
from dashboard.plugins.versions import NEWEST_KNOWN
from dashboard.repos.diagnosis.findings import TEST_IT, Advice, Finding, command, setting
from dashboard.repos.diagnosis.storage import was_accepted
from dashboard.repos.records.events import newest
from dashboard.repos.scan.cases import Case
from dashboard.text import count


def unproven(case: Case) -> Finding:
    why, fix = _why_unconfirmed(case)
    if (attempt := case.last("retain")) and attempt.outcome == "unfinished":
        cause = "A retain was begun and never confirmed: it is under way, or it failed and the log is gone."
        return Finding("unconfirmed", "accepted", cause, TEST_IT)
    if was_accepted(case) or case.documents:
        cause = f"The last retain was accepted, which only means queued. It is unconfirmed: {why}."
        return Finding("unconfirmed", "stored", cause, fix)
    if not case.recorded:
        return _never_fired(case, why, fix)
    keeps_track = case.plugin in (UNIFIED, CURSOR, CLAUDE_CODE)
    unplaced = any(session.accepted for session in case.agent.state.sessions.values())
    if not case.verified_contents and (unplaced or not keeps_track):
        cause = f"The hooks have run, but the plugin's files do not say whether this bank got a retain, and {why}."
        return Finding("unconfirmed", "stored", cause, fix)
    return _nothing_due(case)


def newer_release(case: Case) -> Advice | None:
    """A release that we do not know may keep its log anywhere, or in any form."""
    version = case.setup.version
    if version is None or version[:2] <= NEWEST_KNOWN or not case.is_local:
        return None
    logged, began = (newest(e for e in case.agent.events if e.inferred is inferred) for inferred in (False, True))
    if logged and not (began and began.at - logged.at > timedelta(days=1)):
        return None
    cause = (
        f"The unified plugin is version {'.'.join(map(str, version))}, newer than this dashboard knows "
        f"({'.'.join(map(str, NEWEST_KNOWN))}), and no {'recent ' * bool(logged)}log of it was found, so a failure "
        "would not show."
    )
    return Advice(cause, f"If {case.label} has run a session since, upgrade the dashboard. {TEST_IT}")


def _why_unconfirmed(case: Case) -> tuple[str, str]:
    if case.bank_cache is None:
        return "the bank was not read", f"Run {command('status')} without `--offline`."
    if error := (case.contents.error if case.contents else case.bank_cache.error):
        return "the dashboard cannot read the bank", error
    if not case.bank_cache.listed_at or (case.bank and not case.contents):
        return "the bank has not been read yet", ""
    if not case.bank:
        return "no record names its bank, and no bank here holds the session", TEST_IT
    return "the bank shows nothing of it so far", TEST_IT


def _never_fired(case: Case, why: str, fix: str) -> Finding:
    install = case.setup.install
    if not case.plugin.state_folder and case.plugin is not UNIFIED:
        if case.bank_cache is None or not case.bank_cache.listed_at or case.bank_cache.error:
            return Finding("unknown", "fired", f"The {case.plugin.label} leaves no state files, and {why}.", fix)
        if install:
            cause = "It is installed, leaves no state files, and has stored nothing on this server yet."
            fix = f"Run a session of {count(case.setup.turn_window, 'turn')} or more."
            return Finding("waiting", "fired", cause, fix)
    if not install:
        cause = f"`{case.setup.config_name}` exists, but the plugin is not installed in any agent or known repo."
        fix = f"Run `{install_command(case.plugin, case.setup.agent or 'all')}`, or add the folder that has it."
        return Finding("unknown", "installed", cause, fix, reinstalls=True)
    fix = f"{install.hint} Restart {case.label} and start a session.".strip()
    return Finding("waiting", "fired", "The hooks are installed, but have never fired.", fix)


def _nothing_due(case: Case) -> Finding:
    recall, retain = case.last("recall"), case.last("retain")
    if retain and retain.reason == "turn_window":
        cause = (
            f"Nothing is stored yet: the session is at turn {retain.number or 1} of {case.setup.turn_window}. "
            "The hook flushes it when the session ends."
        )
        fix = f"To retain every turn, set {setting(case, 'retainEveryNTurns', '1')}."
        return Finding("waiting", "accepted", cause, fix)
    if recall and recall.reason == "no_bank":
        cause = "The bank does not exist yet, so recall got 404. With no mission set, the first retain creates it."
    elif recall and (recall.outcome == "empty" or recall.reason == "new_bank"):
        cause = "The bank is new or empty, so recall found nothing, and no conversation has been sent yet."
    elif case.plugin is UNIFIED and all(event.inferred and event.step == "start" for event in case.events):
        cause = "A session began, but nothing was logged for it: the log is gone, or the hook was killed as it waited."
        return Finding("unknown", "accepted", cause, TEST_IT)
    else:
        cause = "The hooks fire, and no conversation has been stored yet."
    return Finding("waiting", "accepted", cause, f"Finish a session in {case.label}.")
