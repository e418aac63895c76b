"""The background scan, and the two jobs that a user can start from a repo's screen."""

from typing import Any

from dashboard.jobs import registry
from dashboard.jobs.running import Run
from dashboard.mirror.changes import invalidate
from dashboard.server.connection import Connection

KEEP_TAG = "keep"


@registry.periodic(3)
def scan_hook_files(connection: Connection) -> None:
    from dashboard.repos.scan import scanner

    scanner.scan_if_due(connection)


@registry.periodic(10)
def maintain_agent_banks(connection: Connection) -> None:
    from dashboard.repos.connect import maintenance

    maintenance.maintain_changed_banks(connection)


@registry.job("repos.test")
def test_setup(run: Run) -> None:
    from dashboard.repos import setup_test

    setup_test.try_setup(run)


@registry.periodic(3600)
def remove_scratch_banks(connection: Connection) -> None:
    """Only on the dashboard's own server: a plugin's URL and token are never used without a click."""
    from dashboard.mirror import temporary_banks
    from dashboard.repos import setup_test

    jobs = temporary_banks.ended_jobs(connection, "repos.test")
    temporary_banks.remove(
        connection, {job.result["scratch"] for job in jobs if "scratch" in job.result}, [setup_test.DOCUMENT]
    )


@registry.job("repos.tag", repeatable=True)
def tag_untagged(run: Run) -> dict[str, Any]:
    from dashboard.repos.scan import scanner

    documents, bank = run.connection.client.documents, run.job.bank
    untagged = [document.id for document in documents.all(bank) if not document.tags]
    for done, document in enumerate(untagged):
        run.step("Tagging documents", done, len(untagged))
        documents.set_tags(bank, document, [KEEP_TAG])
    invalidate(run.connection, bank)
    scanner.scan(run.connection, bank_seconds=scanner.BANK_SECONDS, wait=30)
    return {"tagged": len(untagged)}
