"""The verdict of a case: the first rule that applies, root causes before their symptoms."""

from collections.abc import Callable, Iterable, Iterator

from dashboard.hindsight.addresses import public_url
from dashboard.plugins.catalog import CLAUDE_CODE, CLOUD_URL, UNIFIED, UNIFIED_INSTALLER
from dashboard.plugins.servers import same_server
from dashboard.repos.diagnosis import configuration, hook_errors, missing_records, model, storage
from dashboard.repos.diagnosis.findings import Advice, Finding, place
from dashboard.repos.diagnosis.unconfirmed import newer_release, unproven
from dashboard.repos.plugin_rules import ingester
from dashboard.repos.plugin_rules.typos import typos_of
from dashboard.repos.scan.cases import Case
from dashboard.text import count

Rule = Callable[[Case], Finding | None]

RULES: tuple[Rule, ...] = (
    configuration.retired,
    configuration.unparsed,
    configuration.switched_off,
    configuration.broken_install,
    configuration.moved_port,
    configuration.bad_setting,
    hook_errors.daemon_down,
    model.missing,
    hook_errors.failed_request,
    hook_errors.deleted_documents,
    configuration.retain_off,
    hook_errors.unreadable,
    missing_records.hidden_failure,
    missing_records.never_answered,
    missing_records.no_transcript,
    missing_records.only_short_sessions,
    storage.unfinished_retain,
    model.fixed,
    storage.not_stored,
    hook_errors.fails_elsewhere,
    hook_errors.unanswered_start,
    missing_records.recall_vanished,
    missing_records.unaccounted_session,
    storage.left_unfinished,
    storage.gone_quiet,
    storage.other_server,
    storage.no_facts,
    storage.proven,
)
_INJECTIONS = {"recall": "recall", "pages": "search of the pages"}


def first_finding(case: Case, rules: Iterable[Rule] = RULES) -> Finding | None:
    return next(filter(None, (rule(case) for rule in rules)), None)


def standing_notes(case: Case) -> str:
    """What would be said of the case beside a verdict of healthy."""
    return " ".join(
        text for part in _caveats(case, Finding("healthy", None, "")) for text in (part.cause, part.fix) if text
    )


def judge(case: Case) -> Finding:
    finding = first_finding(case) or unproven(case)
    if finding.verdict == "healthy":
        finding = configuration.unregistered(case) or finding
    if finding.verdict == "off":
        return finding
    parts = [Advice(finding.cause, finding.fix, finding.buttons), *_caveats(case, finding)]
    if newer := newer_release(case):
        if finding.verdict in ("failing", "healthy"):
            parts.append(newer)
        else:
            finding, parts = Finding("unknown", "fired", *newer), [newer, *parts[1:]]
    return finding._replace(
        cause=" ".join(part.cause for part in parts if part.cause),
        fix=" ".join(part.fix for part in parts if part.fix),
        buttons=tuple(button for part in parts for button in part.buttons),
    )


def _caveats(case: Case, finding: Finding) -> Iterator[Advice]:
    """What else the reader must know, whatever the verdict: more of the cause, and more of the fix."""
    if not finding.lists_flaws:
        yield from (Advice(f"{flaw}.") for flaw in case.flaws[:3])
    if case.is_gone:
        yield Advice("The repo's folder is no longer there.")
    yield from _overrides(case)
    yield Advice(_server(case))
    for typo in typos_of(case.setup):
        yield Advice(f"{typo.problem}.", f"{typo.advice}, in {place(case, typo.key)}.")
    git = case.last_in_bank("git", "ok", "unfinished")
    if git and git.reason == "extraction" and ingester.ingests_git(case.setup) and case.has_model is not False:
        failed = count(git.number or 1, "git document")
        fix = "Check the server's language model, then retry the bank's failed operations."
        yield Advice(f"Extraction failed for {failed}, although the plugin reported no failures.", fix)
    if finding.verdict != "failing":
        yield from (of_model := [*model.caveats(case)])
        if case.setup.injects != "none":
            yield from _recall(case)
        elif not of_model:
            yield Advice(f"Nothing is read back: `{case.setup.recall_key}` is off.")
    if case.plugin is CLAUDE_CODE and (lost := _lost_messages(case)):
        yield Advice(
            f"The plugin counts {lost[0]} messages as sent, but the bank holds {lost[1]}: it drops earlier turns."
        )
    if case.plugin.deprecated:
        move = f"Move to the unified plugin: `{UNIFIED_INSTALLER} {case.setup.agent}`."
        yield Advice("This plugin is deprecated.", "" if finding.reinstalls else move)


def _server(case: Case) -> str:
    setup = case.setup
    if case.url == CLOUD_URL and case.is_local and not (setup.names_server or case.documents or setup.config_problem):
        return f"No `{case.plugin.url_key}` is set, so it falls back to Hindsight Cloud."
    if case.elsewhere and case.bank_cache:
        server = "Hindsight Cloud" if case.url == CLOUD_URL else case.url
        return f"It points at another server ({server}) than the dashboard ({case.bank_cache.url})."
    if case.other_address and setup.names_server and not case.uses_embedded:
        return f"It points at {case.url}, another address than the dashboard's, but this server holds what it sent."
    return ""


def _overrides(case: Case) -> Iterator[Advice]:
    setup, differences = case.setup, {}
    if case.recorded_url and not same_server(case.recorded_url, setup.url) and not setup.config_problem:
        differences["HINDSIGHT_API_URL"] = f"the server {case.recorded_url} instead of {public_url(setup.url)}"
    knows_repo = case.checkout is None or case.checkout.git_dir or case.plugin is not UNIFIED
    expected = case.configured_bank if knows_repo and not setup.config_problem else ""
    if case.events and case.bank and expected not in ("", case.bank):
        differences["HINDSIGHT_BANK_ID"] = f"the bank `{case.bank}` instead of `{expected}`"
    if not differences:
        return
    named = " and ".join(differences.values())
    if case.plugin is UNIFIED and setup.names_server and [*differences] == ["HINDSIGHT_API_URL"]:
        yield Advice(f"Its last session used {named}; the config has changed since.")  # Its file beats a variable.
    else:
        cause = f"unless `{setup.config_name}` has changed since, an environment variable overrides it"
        variables = " and ".join(f"`{name}`" for name in differences)
        yield Advice(f"Its records name {named}: {cause}.", f"Before that, check {variables} where the agent starts.")


def _recall(case: Case) -> Iterator[Advice]:
    late, recall = case.last("recall", "unfinished"), case.last("recall")
    if late and recall and (recall.at - late.at).total_seconds() < 60:
        yield Advice("Reflect answered too late for the first prompt, which ran without memory.")
    elif recall and recall.reason.startswith("fallback") and recall.answered:
        failed, noun = case.last("recall", "error"), "page hit" if "pages" in recall.reason else "observation"
        why = "was too slow and timed out" if failed and failed.reason == "timeout" else "failed"
        yield Advice(f"The last reflect {why}, so the session got {count(recall.number or 0, noun)} instead.")
    elif recall and recall.reason == "new_bank" and (case.documents or storage.was_accepted(case)):
        yield Advice("Reflect was deferred because the bank was new, which is normal.")
    elif recall and recall.outcome == "empty" and case.plugin is UNIFIED:
        yield Advice(f"The last {_INJECTIONS.get(recall.reason, 'reflect')} was empty.")


def _lost_messages(case: Case) -> tuple[int, int] | None:
    if not case.verified_contents or case.verified_contents.retains or case.setup.text("retainMode") == "chunked":
        return None
    pairs = [
        (session.accepted or 0, sum(document.messages or 0 for document in documents))
        for session in case.sessions[-20:]
        if len(documents := case.documents_of(session.id)) > 1
    ]
    sent, held = sum(pair[0] for pair in pairs), sum(pair[1] for pair in pairs)
    return (sent, held) if sent > held > 0 else None
