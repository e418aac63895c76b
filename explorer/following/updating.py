"""Publishing a followed branch's latest commit. It runs no agent, and spends only what the user has allowed."""

from collections.abc import Callable

from django.utils import timezone

from dashboard.git.repository import storable
from dashboard.hindsight.types import Node
from dashboard.jobs.running import Run
from dashboard.problems import Problem
from dashboard.repos.connect import git_log
from explorer.following import backlog, tracking
from explorer.git import reading
from explorer.models import Exploration, Following, Placement
from explorer.publishing import facts, locks, pages
from explorer.runs import drafts
from explorer.runs.drafts import ExplorationDraft
from explorer.runs.options import Options
from explorer.survey import survey


def update(run: Run, following: Following) -> None:
    with locks.repo(run.connection, following.placement.identity) as acquired:
        if not acquired:  # An exploration is at work, and the next round sees what it left.
            return
        # It may have just ended.
        following.refresh_from_db()
        following.placement.refresh_from_db()
        placement, options, commit = following.placement, following.placement.chosen, following.head
        if not commit:
            return
        if backlog.pages_due(following, options) or backlog.facts_due(following, options):
            draft = _draft(run, placement, commit, options)
            _write_pages(run, following, commit, draft)
            _send_facts(run, following, commit, draft)
        store_log(run, following)


def store_log(run: Run, following: Following) -> None:
    """Up to the commit of the pages. The log is of a whole repo, so a package of one has none."""
    placement, options = following.placement, following.placement.chosen
    if following.log_revision == (revision := backlog.log_revision(following.commit, options)):
        return
    if not options.path:
        run.step("Storing the git log")
        force = bool(options.exclude) and not following.log_revision.endswith(options.selection)
        folder = tracking.folder_of(placement)
        git_log.store(run.connection, placement.bank, folder, following.commit, options.exclude, force=force)
    tracking.save(following, log_revision=revision)


def _draft(run: Run, placement: Placement, commit: str, options: Options) -> ExplorationDraft:
    run.step("Surveying")
    with reading.snapshot(storable(tracking.folder_of(placement)), commit, options) as snapshot:
        surveyed = survey(
            snapshot,
            people=options.people,
            check=run.check,
            max_seconds=options.max_seconds,
            cache_dir=reading.cache_dir(),
        )
        cap = drafts.cap_in(surveyed)
        if cap == "seconds":
            raise Problem(f"The survey passed its cap of {options.max_seconds:g} s. Explore again with a higher one.")
        earlier = Exploration.objects.on(run.connection, placement.bank).filter(options__dry_run=False)
        findings = drafts.latest_findings(earlier.filter(identity=placement.identity, path=placement.path))
        findings.carry_to(snapshot)
        return drafts.compose(surveyed, findings.claims, snapshot, max_facts=options.max_facts, complete=not cap)


def _write_pages(run: Run, following: Following, commit: str, draft: ExplorationDraft) -> None:
    placement = following.placement
    run.step("Publishing the pages")
    with locks.records(run.connection, placement.bank):
        if not (nodes := pages.tree_of(run.connection, placement.bank)):
            raise Problem(f"The bank {placement.bank} has no pages left. Explore the repo again, or stop following it.")
        placement.commit = commit
        placement.save(update_fields=["commit"])
        write_pages(run, following, nodes, draft, automatic=True, step=run.step)


def write_pages(
    run: Run,
    following: Following,
    nodes: dict[str, Node],
    draft: ExplorationDraft,
    *,
    automatic: bool,
    step: Callable[[str], object],
) -> pages.Outcomes:
    """Publish the draft of the placement's commit. The caller holds `locks.records`."""
    placement = following.placement
    tracking.save(following, options={})  # If this is cut off, following finishes it.
    publication = pages.Publication(
        run.connection,
        placement,
        nodes,
        placement.commit,
        run.check,
        run.job.user,
        automatic=automatic,
        purge=backlog.has_new_exclusion(following, placement.chosen),
        rewritten=tracking.is_rewritten(following, placement.commit),
        step=step,
    )
    outcomes = publication.write(draft)
    tracking.mark_published(following, placement.commit, placement.options)
    return outcomes


def _send_facts(run: Run, following: Following, commit: str, draft: ExplorationDraft) -> None:
    placement, options, client = following.placement, following.placement.chosen, run.connection.client
    run.step("Sending facts")
    left = (
        None if client.abilities().llm is False else max(options.follow_facts - backlog.facts_sent_today(following), 0)
    )
    plan = facts.plan(client, draft, placement, purge=backlog.has_new_exclusion(following, options), max_facts=left)
    if left is not None:
        # Counted before they go, so that a kill cannot pass the cap.
        sent = backlog.facts_sent_today(following) + plan.fact_count
        tracking.save(following, facts_day=timezone.localdate(), facts_sent=sent)
    facts.send(client, placement.bank, plan, run.check)
    tracking.mark_facts_sent(following, commit, options, plan.waiting)
