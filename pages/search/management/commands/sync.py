"""`sync`: bring our copy of the pages and the search index up to date."""

import argparse
import time
from collections.abc import Callable

from dashboard import terminal
from dashboard.banks.operations.labels import count
from dashboard.hindsight import bank_id_problem
from dashboard.mirror import page_sync
from dashboard.problems import Problem
from pages.search.index.indexing import index_of

PROGRESS_SECONDS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("bank", nargs="?", metavar="BANK", help="the bank's id (default: every bank)")
    parser.add_argument("--json", action="store_true", help="print the outcome as JSON")


def run(options: argparse.Namespace) -> int:
    if options.bank is not None and (problem := bank_id_problem(options.bank, new=False)):
        raise Problem(problem)
    connection = terminal.connect()
    banks = [options.bank] if options.bank else page_sync.list_banks(connection)
    report = page_sync.sync(connection, banks, on_step=progress(len(banks)))
    index_of(connection).update(distrust=True)
    if options.bank in report.gone:
        raise Problem(f"There is no bank “{options.bank}” on {connection.label}.")
    for bank, error in report.failed.items():
        terminal.note(f"The bank “{bank}” could not be synced. {error}")
    if options.json:
        counts = {"banks": report.banks, "pages": report.pages, "fetched": report.fetched}
        terminal.print_json({"status": "failed" if report.failed else "done", **counts, "failed": report.failed})
    else:
        print(f"Up to date: {count(report.pages, 'page')} in {count(report.banks, 'bank')}; {report.fetched:,} read.")
    return 1 if report.failed else 0


def progress(banks: int) -> Callable[[page_sync.Report], None]:
    """Silent unless the sync takes a while."""
    shown = time.monotonic()

    def show(report: page_sync.Report) -> None:
        nonlocal shown
        if time.monotonic() - shown > PROGRESS_SECONDS:
            shown = time.monotonic()
            terminal.note(f"Syncing: {report.banks:,} of {count(banks, 'bank')}, {count(report.fetched, 'page')} read")

    return show
