"""Bring our copy of the pages and the search index up to date."""

import argparse
from collections.abc import Sequence

from dashboard import terminal
from dashboard.hindsight import bank_id_problem
from dashboard.management.base import DashboardCommand
from dashboard.mirror import bank_list, poller
from dashboard.mirror.models import Feed
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from dashboard.text import count
from pages.search.index.indexing import index_of


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("bank", nargs="?", metavar="BANK", help="the bank's id (default: every bank)")
        parser.add_argument("--json", action="store_true", help="print the outcome as JSON")

    def run(self, options: argparse.Namespace) -> int:
        if options.bank is not None and (problem := bank_id_problem(options.bank, new=False)):
            raise Problem(problem)
        connection = terminal.connect()
        with terminal.Progress("Listing the banks", quiet=terminal.QUIET_SECONDS) as progress:
            banks = [options.bank] if options.bank else list_banks(connection)
            report = sync(connection, banks, progress)
            progress.step("Updating the search index")
            index_of(connection).update(full=True)
        if options.bank in report.gone:
            raise Problem(f"There is no bank “{options.bank}” on {connection.label}.")
        for bank, error in report.failed.items():
            terminal.note(f"The bank “{bank}” could not be synced. {error}")
        if options.json:
            counts = {"banks": report.banks, "pages": report.pages, "fetched": report.fetched}
            terminal.print_json({"status": "failed" if report.failed else "done", **counts, "failed": report.failed})
        else:
            print(
                f"Up to date: {count(report.pages, 'page')} in {count(report.banks, 'bank')}; {report.fetched:,} read."
            )
        return 1 if report.failed else 0


def list_banks(connection: Connection) -> list[str]:
    """Those that the server lists now, and those that we still have copies of."""
    bank_list.refresh(connection)
    return list(poller.polls(connection, Feed.PAGES).order_by("due_at").values_list("bank", flat=True))


def sync(connection: Connection, banks: Sequence[str], progress: terminal.Progress | None = None) -> poller.Pass:
    def show(done: poller.Pass) -> None:
        if progress:
            progress.step("Syncing the banks", done.banks, len(banks), detail=f"{count(done.fetched, 'page')} read")

    return poller.poll(connection, Feed.PAGES, banks, poller.Pass(on_step=show))
