"""What each of the plugins' files says, in a sentence. Only allowlisted fields go into one."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from dashboard.plugins.files import count_of, text_of
from dashboard.repos.diagnosis import remedies
from dashboard.repos.records import faults
from dashboard.repos.records.sessions import SessionFiles
from dashboard.text import count


class FileSummary(NamedTuple):
    text: str
    tone: str = ""
    """It is "bad" for an error, "warn" for what may be one."""


CONFIG = FileSummary("The plugin's settings. Those in force are listed below.")
EVENT_LOG = FileSummary("A line for each request that the hooks made, and how it ended.")
TEXT_LOG = FileSummary("What the git ingester did, and on which server.")
USAGE_LOG = FileSummary("A line for each turn: the memory tools that were called, and whether the reply gave credit.")
ROTATED_LOG = FileSummary("The older lines of the log of that name.")
RULES = FileSummary("The memories that Cursor's latest session in this repo was given.")
TRANSCRIPT = FileSummary("A task that has not been stored: it is still open, or its retain failed.", "warn")

_MAPS = {
    "turns.json": ("Counts the turns of {}, to know when a retain is due.", "session"),
    "retained.json": ("How many messages the server has accepted, for {}.", "session"),
    "retention_tracking.json": ("How many messages the server has accepted, for {}.", "session"),
    "sessions.json": ("Lists {} that began and did not end.", "session"),
    "bank_missions.json": ("The plugin has reached {} at least once.", "bank"),
}
_SKIPS = {
    "disabled": FileSummary("it is switched off"),
    "turn_window": FileSummary("too few turns have passed since the one before"),
    "no_new_messages": FileSummary("everything had been sent already"),
    "empty_transcript": FileSummary("the agent gave it no transcript", "warn"),
    "empty_after_format": FileSummary("the transcript held nothing to store", "warn"),
}


def of_hooks(agent: str) -> FileSummary:
    return FileSummary(f"Tells {agent} to run the plugin.")


def of_error(error: object) -> str:
    return remedies.in_words(faults.classify(error))


def of_state(name: str, data: Mapping[str, Any]) -> FileSummary:
    if name in _MAPS:
        text, noun = _MAPS[name]
        return FileSummary(text.format(count(len(data), noun)))
    if name == "daemon.json":
        port = count_of(data.get("port"))
        return FileSummary(
            f"The plugin used a local daemon on port {port}." if port else "No local daemon is on record."
        )
    step, status = name.removeprefix("last_").removesuffix(".json"), data.get("status", "success")
    if status == "error":
        return FileSummary(f"The last {step} failed: {of_error(data.get('reason'))}.", "bad")
    if status == "skipped":
        why = _SKIPS.get(text_of(data.get("reason")), FileSummary("its reason is not known here"))
        return why._replace(text=f"The last {step} was skipped: {why.text}.")
    if status == "empty":
        return FileSummary(f"The last {step} worked, and found nothing.")
    if status != "success":
        return FileSummary(f"The last {step} ended in a way that is not known here.", "warn")
    if step == "retain":
        return FileSummary("The last retain was accepted, which means queued. Only the bank shows that it was stored.")
    results = count(count_of(data.get("result_count")) or 0, "result")
    if "status" in data:
        return FileSummary(f"The last recall gave {results}.")
    return FileSummary(f"The last recall that found anything gave {results}. This plugin records no failures.")


def of_session(name: str, session: SessionFiles) -> FileSummary:
    if name.endswith(".root"):
        return FileSummary("The folder in which a session began.")
    if not name.endswith(".retain.json"):
        return FileSummary(f"The session's first prompt got {'memory' if session.reflected else 'no memory'}.")
    if session.dirty:
        return FileSummary("The session's last retain was not confirmed: it failed, or is still under way.", "warn")
    return FileSummary("The server accepted the session's turns so far.")
