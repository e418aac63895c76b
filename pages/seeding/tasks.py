from datetime import timedelta
from typing import Any

from django.utils import timezone

from dashboard.jobs import registry
from dashboard.jobs.running import Run
from dashboard.problems import Problem, explain
from dashboard.server.connection import Connection
from pages.seeding.models import SeedDraft
from pages.seeding.seeder import Seeder, SeedOptions

DRAFT_DAYS = 7


# Repeating adds nothing twice, and queues only the builds that the preview announced.
@registry.job("seed", repeatable=True)
def seed(run: Run) -> None:
    """Applies a draft to each bank. One bank's failure does not keep the others from being seeded."""
    if (draft := SeedDraft.objects.filter(pk=run.args["draft"]).first()) is None:
        raise Problem("The template is no longer here. Upload it again.")
    seeder = Seeder(run.connection, draft.source())
    choices, tokens = SeedOptions(**run.args["choices"]), set(run.args["ticks"])
    outcomes: list[dict[str, Any]] = [each for each in run.job.result.get("banks", []) if "error" not in each]
    for bank in run.args["banks"]:
        if any(outcome["bank"] == bank for outcome in outcomes):
            continue

        def progress(doing: str, done: int, total: int, bank: str = bank) -> None:
            run.step(f"{bank}: {doing}", done, total)

        progress("Comparing", 0, 0)
        try:
            report = seeder.apply(bank, choices, lambda plan: tokens, user=run.job.user, progress=progress)
            counts = {
                name: len(value) for name, value in report.items() if name not in ("builds", "refreshing", "notes")
            }
            outcomes.append({"bank": bank, **report, **counts})
        except Exception as error:
            if (message := explain(error)) is None:
                raise
            outcomes.append({"bank": bank, "error": message})
        run.save(banks=outcomes)
    if failed := [outcome for outcome in outcomes if "error" in outcome]:
        raise Problem(failed[0]["error"] if len(outcomes) == 1 else f"{len(failed)} of {len(outcomes)} banks failed.")


@registry.periodic(3600)
def prune(connection: Connection) -> None:
    SeedDraft.objects.filter(created_at__lt=timezone.now() - timedelta(days=DRAFT_DAYS)).delete()
