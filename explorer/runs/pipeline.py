"""The exploration job: survey, publish the pages, let an agent add to them, publish again, send the facts."""

import os
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from dashboard.git import urls
from dashboard.git.snapshot import Coverage, Reason, Snapshot
from dashboard.hindsight import Client, errors
from dashboard.jobs.models import Job
from dashboard.jobs.running import Run
from dashboard.problems import Problem
from dashboard.repos.connect import maintenance
from dashboard.server.connection import ServerStarting
from dashboard.text import count
from explorer.agents import agent_pass
from explorer.agents.findings import AgentFindings
from explorer.git import reading, remotes
from explorer.models import Exploration, Placement
from explorer.publishing import facts, pages
from explorer.runs import batches, drafts, starting
from explorer.runs.budget import Caps
from explorer.runs.drafts import ExplorationDraft
from explorer.runs.progress import ProgressRecorder
from explorer.survey import Survey, survey

_CAPS = {Reason.TIME_CAP: "seconds", Reason.FILE_CAP: "files", Reason.BYTE_CAP: "bytes"}


def explore(run: Run) -> None:
    progress = ProgressRecorder(run, starting.exploration_of(run.job))
    if not progress.options.dry_run:
        with suppress(errors.HindsightError):  # The survey needs no server, and publishing asks again.
            _follow_alias(progress, run.connection.client)
    draft = _reviewed(progress) if progress.exploration.publishes_id else _explored(progress)
    if not (progress.options.dry_run or progress.report.withheld):
        _send_facts(progress, draft, _publish(progress, draft))
    if progress.report.agent_error:
        kept = "The draft holds" if progress.options.dry_run else "The bank has"
        raise Problem(f"{progress.report.agent_error} {kept} the pages that need no model.")


def _explored(progress: ProgressRecorder) -> ExplorationDraft:
    options = progress.options
    source = progress.exploration.source
    if urls.looks_remote(source):
        progress.step(f"Fetching {progress.exploration.name} from {remotes.parse(source).host}")
    tip = reading.latest(source, options, progress.run.check)
    progress.step("Opening the repo")
    with reading.snapshot(source, tip.commit, options) as snapshot:
        repo = snapshot.repo
        progress.save(commit=tip.commit, ref=tip.ref, remote=repo.remote, unpushed=not repo.is_pushed(tip.commit))
        surveyed = survey(
            snapshot,
            progress=progress.step,
            check=progress.run.check,
            max_seconds=max(options.max_seconds - progress.seconds, 0),
            cache_dir=reading.cache_dir(),
        )
        cap = _cap_in(surveyed.coverage)
        progress.save(report={"coverage": asdict(surveyed.coverage), "cap": cap})
        findings = _inherited(progress, snapshot)
        draft = _draft(progress, surveyed, findings, snapshot)
        if cap == "seconds" and not options.dry_run and _has_pages(progress):
            # Half a survey must not take the place of a whole one unasked.
            progress.save(report={"withheld": True})
        if not options.paid or progress.report.withheld:
            return draft
        seconds = options.max_seconds - progress.seconds
        if not options.dry_run:
            # Before any money is spent: the pages can be read meanwhile, and a server that refuses them costs nothing.
            _publish(progress, draft)
        maps = {page.key: page.markdown for page in surveyed.pages}
        agent_pass.run(snapshot, maps, findings, Caps(*batches.allot(progress.exploration), seconds), progress)
        return _draft(progress, surveyed, findings, snapshot)


def _cap_in(coverage: Coverage) -> str:
    reasons = {gap.reason for gap in coverage.not_read}
    return next((cap for reason, cap in _CAPS.items() if reason in reasons), "")


def _has_pages(progress: ProgressRecorder) -> bool:
    exploration = progress.exploration
    return (
        Placement.objects.on(progress.run.connection, exploration.bank).filter(identity=exploration.identity).exists()
    )


def _inherited(progress: ProgressRecorder, snapshot: Snapshot) -> AgentFindings:
    """What agents found before, brought up to this commit, so that nothing is paid for twice or lost."""
    exploration, options = progress.exploration, progress.options
    earlier = Exploration.objects.on(progress.run.connection).filter(
        identity=exploration.identity, findings__isnull=False
    )
    if not options.paid:
        # Findings that were never meant for this bank must not slip in with a free run.
        earlier = earlier.filter(bank=exploration.bank, options__dry_run=False)
    stored = None if options.fresh else earlier.order_by("-pk").values_list("findings", flat=True).first()
    findings = AgentFindings.load(stored or {})
    if options.paid:
        findings.set_brief(options.brief, options.language)
    findings.carry_to(snapshot)
    progress.save(report={"claims_carried": len(findings.claims), "claims_outdated": len(findings.outdated)})
    if options.paid or (options.fresh and not options.dry_run):
        progress.save(findings=findings.dump())
    return findings


def _draft(
    progress: ProgressRecorder, surveyed: Survey, findings: AgentFindings, snapshot: Snapshot
) -> ExplorationDraft:
    complete = not _cap_in(surveyed.coverage)
    draft = drafts.compose(surveyed, findings.claims, snapshot, max_facts=progress.options.max_facts, complete=complete)
    progress.save(draft=draft.dump(), report={"facts_found": draft.facts_found, "facts_chosen": draft.fact_count})
    return draft


def _reviewed(progress: ProgressRecorder) -> ExplorationDraft:
    dry_run = progress.exploration.publishes
    if dry_run is None or dry_run.draft is None:
        raise Problem("That dry run's pages are no longer kept. Explore the repo again.")
    kept = {name: getattr(dry_run, name) for name in ("commit", "ref", "remote", "unpushed", "draft", "findings")}
    progress.save(report={name: dry_run.report[name] for name in ("coverage", "facts_found", "facts_chosen")}, **kept)
    return ExplorationDraft.load(dry_run.draft)


def _publish(progress: ProgressRecorder, draft: ExplorationDraft) -> Placement:
    _follow_alias(progress, _client(progress))
    progress.step(f"Publishing {count(len(draft.pages), 'page')}")
    placement, outcomes = pages.publish(progress.run.connection, progress.exploration, draft, progress.run.check)
    if os.path.isabs(placement.source):
        maintenance.join_banks(progress.run.connection, Path(placement.source), placement.bank)
    for key, first in progress.report.pages.items():
        # Seen from outside, the two publications of one run are one.
        later = outcomes.setdefault(key, first)
        if later["outcome"] == "unchanged" or (first["outcome"], later["outcome"]) == ("created", "updated"):
            later["outcome"] = first["outcome"]
    progress.save(report={"pages": outcomes, "folder": "" if placement.at_top else placement.label})
    return placement


def _send_facts(progress: ProgressRecorder, draft: ExplorationDraft, placement: Placement) -> None:
    client = _client(progress)
    plan = facts.plan(client, draft, placement)
    if plan.fact_count:
        progress.step(f"The pages can be read. Sending {count(plan.fact_count, 'fact')}")
    facts.send(client, placement.bank, plan, progress.run.check)
    progress.save(report={"facts_sent": plan.fact_count, "published": True})


def _follow_alias(progress: ProgressRecorder, client: Client) -> None:
    """Our records of pages are kept under a bank's own id, and an agent's id may be an alias."""
    named = progress.exploration.bank
    if client.abilities().aliases and (bank := client.banks.resolve(named)) not in ("", named):
        progress.save(bank=bank)
        Job.objects.filter(pk=progress.run.job.pk).update(bank=bank)


def _client(progress: ProgressRecorder) -> Client:
    """On a first start the embedded server may still be installing itself."""
    while True:
        try:
            return progress.run.connection.client
        except ServerStarting as waiting:
            if waiting.progress.phase == "failed":
                raise
        progress.step("Waiting for the embedded server to start")
        time.sleep(0.5)
