"""The exploration job: survey, publish the pages, let an agent deepen them, publish again, send the facts."""

import os
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from django.conf import settings

from dashboard.git import urls
from dashboard.hindsight import Client, errors
from dashboard.jobs.models import Job
from dashboard.jobs.running import Run
from dashboard.problems import Problem
from dashboard.repos.connect import maintenance
from dashboard.server.connection import ServerStarting
from explorer.agents import agent_pass
from explorer.agents.findings import Findings
from explorer.git import remotes, sources
from explorer.git.snapshot import Coverage, Reason, Snapshot
from explorer.models import Exploration, Placement
from explorer.publishing import facts, pages
from explorer.runs import allowlist, batches, drafts, starting
from explorer.runs.budget import Caps
from explorer.runs.drafts import Draft
from explorer.runs.progress import Journal
from explorer.survey import Survey, survey
from explorer.survey.pages import markup

_CAPS = {Reason.TIME_CAP: "seconds", Reason.FILE_CAP: "files", Reason.BYTE_CAP: "bytes"}


def explore(run: Run) -> None:
    journal = Journal(run, starting.exploration_of(run.job))
    if not journal.options.dry_run:
        with suppress(errors.HindsightError):  # The survey needs no server, and publishing asks again.
            _follow_alias(journal, run.connection.client)
    draft = _reviewed(journal) if journal.exploration.publishes_id else _explored(journal)
    if not (journal.options.dry_run or journal.report.withheld):
        _send_facts(journal, draft, _publish(journal, draft))
    if journal.report.agent_error:
        stand = "The draft holds" if journal.options.dry_run else "The bank has"
        raise Problem(f"{journal.report.agent_error} {stand} the pages that need no model.")


def _explored(journal: Journal) -> Draft:
    options = journal.options
    folder = _folder(journal)
    journal.step("Opening the repo")
    cache_dir = Path(settings.DATA_DIR, "survey-cache")
    with Snapshot(folder, exclude=options.exclude, limits=options.limits, cache_dir=cache_dir) as snapshot:
        journal.save(commit=snapshot.commit, remote=snapshot.repo.remote, unpushed=snapshot.repo.is_unpushed())
        surveyed = survey(
            snapshot,
            progress=journal.step,
            check=journal.run.check,
            max_seconds=max(options.max_seconds - journal.seconds, 0),
            cache_dir=cache_dir,
        )
        cap = _cap_in(surveyed.coverage)
        journal.save(report={"coverage": asdict(surveyed.coverage), "cap": cap})
        findings = _inherited(journal, snapshot)
        draft = _draft(journal, surveyed, findings, snapshot)
        if cap == "seconds" and not options.dry_run and _has_pages(journal.exploration):
            # Half a survey must not take the place of a whole one unasked.
            journal.save(report={"withheld": True})
        if not options.paid or journal.report.withheld:
            return draft
        seconds = options.max_seconds - journal.seconds
        if not options.dry_run:
            # Before any money is spent: the pages can be read meanwhile, and a server that refuses them costs nothing.
            _publish(journal, draft)
        maps = {page.key: page.markdown for page in surveyed.pages}
        agent_pass.deepen(snapshot, maps, findings, Caps(*batches.allot(journal.exploration), seconds), journal)
        return _draft(journal, surveyed, findings, snapshot)


def _folder(journal: Journal) -> Path:
    location = journal.exploration.source
    if not urls.looks_remote(location):
        return sources.folder_of(location)
    remote = remotes.parse(location)
    allowlist.check_host(remote.host)
    journal.step(f"Fetching {remote.name} from {remote.host}")
    return remotes.fetch(remote, journal.run.check, journal.options.max_seconds)


def _cap_in(coverage: Coverage) -> str:
    reasons = {gap.reason for gap in coverage.not_read}
    return next((cap for reason, cap in _CAPS.items() if reason in reasons), "")


def _has_pages(exploration: Exploration) -> bool:
    same = {name: getattr(exploration, name) for name in ("server", "bank", "identity")}
    return Placement.objects.filter(**same).exists()


def _inherited(journal: Journal, snapshot: Snapshot) -> Findings:
    """What agents found before, brought up to this commit, so that nothing is paid for twice or lost."""
    exploration, options = journal.exploration, journal.options
    earlier = Exploration.objects.filter(
        server=exploration.server, identity=exploration.identity, findings__isnull=False
    )
    if not options.paid:
        # Findings that were never meant for this bank must not slip in with a free run.
        earlier = earlier.filter(bank=exploration.bank, options__dry_run=False)
    stored = None if options.fresh else earlier.order_by("-pk").values_list("findings", flat=True).first()
    findings = Findings.load(stored or {})
    if options.paid:
        findings.rebrief(options.brief, options.language)
    findings.carry_to(snapshot)
    journal.save(report={"claims_carried": len(findings.claims), "claims_outdated": len(findings.outdated)})
    if options.paid or (options.fresh and not options.dry_run):
        journal.save(findings=findings.dump())
    return findings


def _draft(journal: Journal, surveyed: Survey, findings: Findings, snapshot: Snapshot) -> Draft:
    complete = not _cap_in(surveyed.coverage)
    draft = drafts.compose(surveyed, findings.claims, snapshot, max_facts=journal.options.max_facts, complete=complete)
    journal.save(draft=draft.dump(), report={"facts_found": draft.facts_found, "facts_chosen": draft.fact_count})
    return draft


def _reviewed(journal: Journal) -> Draft:
    dry_run = journal.exploration.publishes
    if dry_run is None or dry_run.draft is None:
        raise Problem("That dry run's pages are no longer kept. Explore the repo again.")
    kept = {name: getattr(dry_run, name) for name in ("commit", "remote", "unpushed", "draft", "findings")}
    journal.save(report={name: dry_run.report[name] for name in ("coverage", "facts_found", "facts_chosen")}, **kept)
    return Draft.load(dry_run.draft)


def _publish(journal: Journal, draft: Draft) -> Placement:
    _follow_alias(journal, _client(journal))
    journal.step(f"Publishing {markup.count(len(draft.pages), 'page')}")
    placement, outcomes = pages.publish(journal.run.connection, journal.exploration, draft, journal.run.check)
    if os.path.isabs(placement.source):
        maintenance.join_banks(journal.run.connection, Path(placement.source), placement.bank)
    for key, first in journal.report.pages.items():
        # Seen from outside, the two publications of one run are one.
        later = outcomes.setdefault(key, first)
        if later["outcome"] == "unchanged" or (first["outcome"], later["outcome"]) == ("created", "updated"):
            later["outcome"] = first["outcome"]
    journal.save(report={"pages": outcomes, "folder": "" if placement.at_top else placement.label})
    return placement


def _send_facts(journal: Journal, draft: Draft, placement: Placement) -> None:
    client = _client(journal)
    plan = facts.plan(client, draft, placement)
    if plan.fact_count:
        journal.step(f"The pages can be read. Sending {markup.count(plan.fact_count, 'fact')}")
    facts.send(client, placement.bank, plan, journal.run.check)
    journal.save(report={"facts_sent": plan.fact_count, "published": True})


def _follow_alias(journal: Journal, client: Client) -> None:
    """Our records of pages are kept under a bank's own id, and an agent's id may be an alias."""
    named = journal.exploration.bank
    if client.abilities().aliases and (bank := client.banks.resolve(named)) not in ("", named):
        journal.save(bank=bank)
        Job.objects.filter(pk=journal.run.job.pk).update(bank=bank)


def _client(journal: Journal) -> Client:
    """On a first start the embedded server may still be installing itself."""
    while True:
        try:
            return journal.run.connection.client
        except ServerStarting as waiting:
            if waiting.progress.phase == "failed":
                raise
        journal.step("Waiting for the embedded server to start")
        time.sleep(0.5)
