"""Search pages and memories."""

import argparse
import os
import sys

from dashboard import terminal
from dashboard.hindsight import errors
from dashboard.management.base import DashboardCommand
from dashboard.mirror import poller
from dashboard.mirror.models import Feed, Poll
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from dashboard.text import printable
from pages.search.index.indexing import index_of
from pages.search.management.commands.sync import list_banks, sync
from pages.search.query.lookup import banks_named
from pages.search.query.parsing import parse
from pages.search.query.passages import Marked
from pages.search.query.recalling import MAX_BANKS
from pages.search.results import SearchResults
from pages.search.search import Search
from pages.search.views import PAGE_SIZE

#: Besides the banks known to be behind, this many of the longest unchecked have their trees read before a search.
RECHECKED_BANKS = 100
MAX_LIMIT = 1000
TIMEOUT_SECONDS = 20


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("query", nargs="+", metavar="QUERY", help='words, "phrases", bank:ID, tag:TAG, in:FOLDER')
        parser.add_argument("--bank", default="", metavar="ID", help="search this bank only, and its memories too")
        parser.add_argument("--memories", action="store_true", help=f"search memories too, in up to {MAX_BANKS} banks")
        parser.add_argument("--limit", type=int, default=PAGE_SIZE, metavar="N", help=f"at most N pages ({PAGE_SIZE})")
        parser.add_argument("--no-sync", action="store_true", help="use our copy of the pages as it is")
        parser.add_argument("--json", action="store_true", help="print the results as JSON")

    def run(self, options: argparse.Namespace) -> int:
        if not 1 <= options.limit <= MAX_LIMIT:
            raise Problem(f"--limit must be between 1 and {MAX_LIMIT}, not {options.limit}.")
        connection = terminal.connect()
        search = Search(connection, parse(" ".join(options.query)), options.bank, options.limit)
        if not options.no_sync and not search.query.is_empty:
            try:
                _sync(connection, search)
            except errors.HindsightError as error:
                search.sync_error = error
        index_of(connection).update()
        found = search.in_full(TIMEOUT_SECONDS, sync=False, all_memories=options.memories)
        if options.json:
            terminal.print_json(found.as_json())
        else:
            _show(found)
        # To a script, no hits and success would mean that there is nothing to find.
        return int(bool(found.warnings) and not (found.pages or found.memories))


def _sync(connection: Connection, search: Search) -> None:
    listed = [] if search.bank and not search.query.banks else list_banks(connection)
    banks = banks_named(search.query, search.bank, listed)
    if banks is None:
        states = poller.polls(connection, Feed.PAGES).order_by("due_at").values_list("bank", flat=True)
        banks = [*states.filter(Poll.BEHIND), *states.exclude(Poll.BEHIND)[:RECHECKED_BANKS]]
    sync(connection, banks)


def _show(found: SearchResults) -> None:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")

    def styled(text: Marked) -> str:
        pieces = ((printable(piece), marked and colour) for piece, marked in text)
        return "".join(f"\x1b[1;33m{piece}\x1b[0m" if bold else piece for piece, bold in pieces)

    for notice in found.remarks + found.warnings:
        terminal.note(notice)
    for hit in found.pages + found.memories:
        title = hit.title if hit.kind == "page" else [(f"Memory ({hit.type})", False)]
        details = " · ".join(filter(None, [hit.place, hit.document, hit.match_label]))
        print(styled([*title, (f" › {hit.section}" * bool(hit.section), False), (f"  [{details}]", False)]))
        for speaker, text in hit.turns or [("", hit.snippet)]:
            print(f"    {styled([(f'{speaker}: ' * bool(speaker), False), *text])}")
        print(f"    Files: {printable(', '.join(hit.other_files))}\n" if hit.other_files else "")
    if found.reach:
        terminal.note(f"{found.reach}: {', '.join(found.asked)}. Name another with --bank.")
    if found.recalled and found.recalled.left_out:
        terminal.note(f"Memories were not searched in: {', '.join(found.recalled.left_out)}. Name one with --bank.")
    if len(found.pages) < found.total:
        terminal.note(f"These are {len(found.pages)} of {found.total:,} pages; --limit shows more.")
