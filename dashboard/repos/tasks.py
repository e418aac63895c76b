"""The background scan, and the two jobs that a user can start from a repo's screen."""

from typing import Any

from dashboard.jobs import registry
from dashboard.jobs.running import Run
from dashboard.server.connection import Connection

KEEP_TAG = "keep"


@registry.every(3)
def watch_hooks(connection: Connection) -> None:
    from dashboard.repos import scanning

    scanning.scan_if_due(connection)


@registry.every(10)
def look_after_agents(connection: Connection) -> None:
    from dashboard.repos.connect import upkeep

    upkeep.look_after_changed(connection)


@registry.kind("repos.test")
def test_setup(run: Run) -> None:
    from dashboard.repos import trials

    trials.try_setup(run)


@registry.every(3600)
def remove_scratch_banks(connection: Connection) -> None:
    """Only on the dashboard's own server: a plugin's URL and token are never used without a click."""
    from dashboard.banks import leftovers
    from dashboard.repos import trials

    jobs = leftovers.ended_jobs(connection, "repos.test")
    leftovers.remove(connection, {job.result["scratch"] for job in jobs if "scratch" in job.result}, [trials.DOCUMENT])


@registry.kind("repos.tag", repeatable=True)
def tag_untagged(run: Run) -> dict[str, Any]:
    from dashboard.repos import scanning

    documents, bank = run.connection.client.documents, run.job.bank
    untagged = [document.id for document in documents.all(bank) if not document.tags]
    for done, document in enumerate(untagged):
        run.step("Tagging documents", done, len(untagged))
        documents.set_tags(bank, document, [KEEP_TAG])
    scanning.forget(run.connection, bank)
    scanning.scan(run.connection, bank_seconds=scanning.BANK_SECONDS, wait=30)
    return {"tagged": len(untagged)}
