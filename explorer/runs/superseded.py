"""Refusing to publish a draft over newer work."""

import shlex
from contextlib import suppress

from django.db.models import QuerySet

from dashboard.hindsight import errors
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from dashboard.text import count
from explorer.agents.findings import AgentFindings
from explorer.models import Exploration, Following, Placement
from explorer.publishing import placements
from explorer.runs import remembered
from explorer.survey.pages import markup

ALIAS_SECONDS = 2


class Superseded(Problem):
    status = 409


class FindingsLeftOut(Superseded):
    """The run was stopped before it could work its agent's findings into the draft."""


def check(connection: Connection, draft_run: Exploration) -> None:
    """Raises if publishing the run's draft would undo something."""
    made_by = draft_run
    while made_by.publishes:  # A publication that failed holds a copy of the draft, which is no newer for that.
        made_by = made_by.publishes
    placement = _placement(connection, draft_run)
    bank = placement.bank if placement else draft_run.bank
    later = _later_runs(connection, made_by)

    if placement and (commit := _written_since(placement, made_by, later)) not in ("", draft_run.commit):
        raise Superseded(
            f"The pages in {bank} have since been written from commit {commit[:8]}, and this draft would put them "
            f"back to {draft_run.commit[:8]}. Explore the repo again instead."
        )
    memory = remembered.recall_for(connection.key, made_by, bank)
    if made_by.chosen.people and not remembered.carried(made_by, memory).people:
        raise Superseded(
            f"The pages of {draft_run.name} no longer name people, and this draft may. Explore the repo again instead."
        )
    if gained := remembered.gained(made_by, memory):
        raise Superseded(
            f"{draft_run.name} now leaves out {', '.join(gained)}, and this draft would publish what it read there. "
            "Explore the repo again instead."
        )
    # A draft's own findings become the ones that the next agent starts from, in any bank.
    rivals = later.filter(findings__isnull=False)
    rivals = rivals if draft_run.findings else rivals.filter(bank__in=(bank, draft_run.bank))
    for newest in filter(None, (rivals.filter(options__dry_run=dry).last() for dry in (False, True))):
        if lost := _lacking(draft_run, newest):
            instead = "Publish that run" if newest.chosen.dry_run else "Explore the repo again"
            raise Superseded(
                f"Run {newest.pk} came later and has {count(lost, 'paid finding')} that this draft lacks and would "
                f"discard. {instead} instead."
            )
    if lost := _lacking(draft_run, draft_run):
        raise FindingsLeftOut(
            f"This run was stopped with {count(lost, 'paid finding')} that its draft lacks, so publishing the draft "
            f"would leave {'it' if lost == 1 else 'them'} out. {_free_way(draft_run)}"
        )


def reason(connection: Connection, draft_run: Exploration) -> Superseded | None:
    try:
        check(connection, draft_run)
    except Superseded as refusal:
        return refusal
    return None


def _placement(connection: Connection, run: Exploration) -> Placement | None:
    if placement := placements.existing(connection, run):
        return placement
    # A dry run keeps its bank as it was named, and that may be an alias.
    if Placement.objects.on(connection).filter(path=run.path).exclude(bank=run.bank).exists():
        with suppress(errors.HindsightError):
            client = connection.client.within(ALIAS_SECONDS)
            if client.abilities().aliases:
                return placements.existing(connection, run, client.banks.resolve(run.bank))
    return None


def _later_runs(connection: Connection, run: Exploration) -> QuerySet[Exploration]:
    later = Exploration.objects.on(connection).filter(pk__gt=run.pk, path=run.path).exclude(commit="")
    repo = placements.sighting(run)
    by_identity = {other.identity: other for other in later.defer(*Exploration.BULKY, "report").order_by("pk")}
    # The later run is asked, since the draft's folder may have moved.
    same = [identity for identity, other in by_identity.items() if placements.sighting(other).is_same_repo(repo)]
    return later.filter(identity__in=same).select_related("job").defer("steps", "draft").order_by("pk")


def _written_since(placement: Placement, run: Exploration, later: QuerySet[Exploration]) -> str:
    """The commit that the pages were last written from, if that was after the run."""
    wrote = later.filter(bank=placement.bank, options__dry_run=False).defer("findings")
    writes = [(each.job.started_at or each.job.created_at, each.commit) for each in wrote if each.report.get("pages")]
    following = Following.objects.filter(placement=placement, published_at__gt=run.job.started_at or run.job.created_at)
    writes += [(each.published_at, each.commit) for each in following if each.published_at]
    return max(writes)[1] if writes else ""


def _lacking(draft_run: Exploration, finder: Exploration) -> int:
    text = "\n".join(page["markdown"] for page in (draft_run.draft or {}).get("pages", ()))
    return sum(markup.text(claim.text) not in text for claim in AgentFindings.load(finder.findings or {}).claims)


def _free_way(run: Exploration) -> str:
    if run.chosen.dry_run:
        return "For a full draft at no cost, choose “Use the findings” on its report, or repeat it with --max-usd 0."
    command = shlex.join(["explore", run.source, "--bank", run.bank, *["--path", run.path] * bool(run.path)])
    return (
        f"To publish everything for free, with no model, choose “Use the findings” on its report, or run “{command}”."
    )
