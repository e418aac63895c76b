"""The exploration job: survey, publish the pages, let an agent add to them, publish again, send the facts."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from django.db.models import QuerySet

from dashboard.git import urls
from dashboard.git.snapshot import Snapshot
from dashboard.hindsight import Client, errors
from dashboard.jobs.models import Job
from dashboard.jobs.running import Run
from dashboard.problems import Problem
from dashboard.repos.connect import maintenance
from dashboard.server.connection import ServerStarting
from dashboard.text import count
from explorer.agents import agent_pass
from explorer.agents.findings import AgentFindings
from explorer.following import backlog, tracking, updating
from explorer.git import reading, remotes
from explorer.models import Exploration, Following, Placement
from explorer.publishing import facts, locks, pages, placements
from explorer.runs import batches, drafts, starting, superseded, waiting
from explorer.runs.budget import Caps
from explorer.runs.drafts import ExplorationDraft
from explorer.runs.progress import ProgressRecorder
from explorer.survey import Survey, survey


def explore(run: Run) -> None:
    progress = ProgressRecorder(run, starting.exploration_of(run.job))
    if progress.options.dry_run:
        _explored(progress)
    else:
        with suppress(errors.HindsightError):  # The survey needs no server, and publishing asks again.
            _follow_alias(progress, run.connection.client)
        with _repo_locked(progress):
            draft = _reviewed(progress) if progress.exploration.publishes_id else _explored(progress)
            if not progress.report.withheld:
                _send_facts(progress, draft, _publish(progress, draft))
    if progress.report.agent_error:
        kept = "The draft holds" if progress.options.dry_run else "The bank has"
        raise Problem(f"{progress.report.agent_error} {kept} the pages that need no model.")


@contextmanager
def _repo_locked(progress: ProgressRecorder) -> Iterator[None]:
    while True:
        with locks.repo(progress.run.connection, progress.exploration.identity, wait=1) as acquired:
            if acquired:
                yield
                return
        progress.step("Waiting for an automatic update to end")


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
        if not options.dry_run:
            # Even if this run fails, following must not go on publishing what has just been excluded.
            for placement in _placed(progress):
                placement.options |= {
                    "exclude": list(options.exclude),
                    "follow": options.follow,
                    "people": options.people,
                }
                placement.save(update_fields=["options"])
        surveyed = survey(
            snapshot,
            people=options.people,
            progress=progress.step,
            check=progress.run.check,
            max_seconds=max(options.max_seconds - progress.seconds, 0),
            cache_dir=reading.cache_dir(),
        )
        cap = drafts.cap_in(surveyed)
        progress.save(report={"coverage": asdict(surveyed.coverage), "cap": cap})
        findings = _inherited(progress, snapshot)
        draft = _draft(progress, surveyed, findings, snapshot)
        if cap == "seconds" and not options.dry_run and _placed(progress).exists():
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


def _placed(progress: ProgressRecorder) -> QuerySet[Placement]:
    run = progress.exploration
    return Placement.objects.on(progress.run.connection, run.bank).filter(identity=run.identity, path=run.path)


def _inherited(progress: ProgressRecorder, snapshot: Snapshot) -> AgentFindings:
    """What agents found before, brought up to this commit, so that nothing is paid for twice or lost."""
    exploration, options = progress.exploration, progress.options
    earlier = Exploration.objects.on(progress.run.connection).filter(
        identity=exploration.identity, path=exploration.path
    )
    if not options.paid:
        # Findings that were never meant for this bank must not slip in with a free run.
        earlier = earlier.filter(bank=exploration.bank, options__dry_run=False)
    findings = AgentFindings() if options.fresh else drafts.latest_findings(earlier)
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
    complete = not drafts.cap_in(surveyed)
    draft = drafts.compose(surveyed, findings.claims, snapshot, max_facts=progress.options.max_facts, complete=complete)
    progress.save(draft=draft.dump(), report={"facts_found": draft.facts_found, "facts_chosen": draft.fact_count})
    return draft


def _reviewed(progress: ProgressRecorder) -> ExplorationDraft:
    dry_run = progress.exploration.publishes
    if dry_run is None or dry_run.draft is None:
        raise Problem("That dry run's pages are no longer kept. Explore the repo again.")
    superseded.check(progress.run.connection, dry_run)
    kept = {name: getattr(dry_run, name) for name in ("commit", "ref", "remote", "unpushed", "draft", "findings")}
    progress.save(report={name: dry_run.report[name] for name in ("coverage", "facts_found", "facts_chosen")}, **kept)
    return ExplorationDraft.load(dry_run.draft)


def _publish(progress: ProgressRecorder, draft: ExplorationDraft) -> Following:
    connection, exploration = progress.run.connection, progress.exploration
    if not progress.report.pages:  # An agent starts only after the first publication.
        waiting.step_aside(progress.run)
    _follow_alias(progress, _client(progress))
    progress.step(f"Publishing {count(len(draft.pages), 'page')}")
    connection.client.archive.require()
    with locks.records(connection, exploration.bank):
        nodes = pages.tree_of(connection, exploration.bank)
        placement = placements.find(connection, exploration, nodes)
        # A new one is stored only once all of its pages are there.
        following = Following.objects.filter(pk=placement.pk).first() or Following()
        following.placement = placement
        tracking.save(following, ref=exploration.ref)
        outcomes = updating.write_pages(progress.run, following, nodes, draft, automatic=False, step=progress.step)
    if os.path.isabs(placement.source):
        maintenance.join_banks(progress.run.connection, Path(placement.source), placement.bank)
    for key, first in progress.report.pages.items():
        # Seen from outside, the two publications of one run are one.
        later = outcomes.setdefault(key, first)
        if later["outcome"] == "unchanged" or (first["outcome"], later["outcome"]) == ("created", "updated"):
            later["outcome"] = first["outcome"]
    progress.save(report={"pages": outcomes, "folder": "" if placement.at_top else placement.label})
    return following


def _send_facts(progress: ProgressRecorder, draft: ExplorationDraft, following: Following) -> None:
    client, placement = _client(progress), following.placement
    purge = backlog.has_new_exclusion(following, placement.chosen)
    plan = facts.plan(client, draft, placement, purge=purge)
    if plan.fact_count:
        progress.step(f"The pages can be read. Sending {count(plan.fact_count, 'fact')}")
    facts.send(client, placement.bank, plan, progress.run.check)
    if purge and following.log_revision:
        updating.store_log(progress.run, following)
    tracking.mark_facts_sent(following, placement.commit, placement.chosen)
    progress.save(report={"facts_sent": plan.fact_count, "published": True})


def _follow_alias(progress: ProgressRecorder, client: Client) -> None:
    """Our records of pages are kept under a bank's own id, and an agent's id may be an alias."""
    named = progress.exploration.bank
    if client.abilities().aliases and (bank := client.banks.resolve(named)) not in ("", named):
        progress.save(bank=bank)
        Job.objects.filter(pk=progress.run.job.pk).update(bank=bank)


def _client(progress: ProgressRecorder) -> Client:
    """The embedded server may be restarting."""
    while True:
        try:
            return progress.run.connection.client
        except ServerStarting as restarting:
            if restarting.progress.phase == "failed":
                raise
        progress.step("Waiting for the embedded server to start")
        time.sleep(0.5)
