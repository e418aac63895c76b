"""Ten times the banks, pages and revisions: the time and the memory of the screens that list them."""

import tracemalloc
from concurrent.futures import ThreadPoolExecutor

from django.urls import reverse

from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchivePage
from dashboard.mirror import bank_list
from dashboard.mirror.changes import invalidate
from pages.editing.history import revisions
from tests.support import keeper

TEXT = "".join(f"- Step {number} of a deploy is checked by the pipeline before the next.\n" for number in range(60))


def run(bench):
    connection, client, bank = bench.connection, bench.server.client, bench.bank()
    page = ArchivePage(new_id("kp"), new_id("mm"), "Deploy", "How?", TEXT)
    client.archive.write(bank, pages=[page])

    def add_banks(numbers):
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(client.banks.create, [bench.bank() if keeper.FOLDER else f"repo-{n}" for n in numbers]))
        bank_list.refresh(connection)

    def add_pages(numbers):
        client.archive.write(bank, pages=[ArchivePage(new_id("kp"), new_id("mm"), f"P{n}", "?", "A.") for n in numbers])
        invalidate(connection, bank)

    def add_revisions(numbers):
        for number in numbers:
            revisions.observe(connection, bank, page.id, f"{TEXT}Edit {number}\n", None)

    usual = 3 if bench.quick else 30
    compare(bench, "banks, their list", usual, add_banks, reverse("banks:list"))
    compare(bench, "pages, their table", usual, add_pages, reverse("pages:all", args=[bank]))
    compare(bench, "revisions, history", usual, add_revisions, reverse("editing:history", args=[bank, page.id]))


def compare(bench, name, usual, add, path):
    def view():
        assert bench.web.get(path).status_code == 200

    def measure():
        seconds = bench.time(view, repeat=15)
        tracemalloc.start()
        view()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        return seconds, peak

    add(range(usual))
    few = measure()
    add(range(usual, 10 * usual))
    for what, unit, before, after in zip(("time", "memory"), ("s", "MB"), few, measure(), strict=True):
        bench.report(f"{10 * usual} {name}: {what}", after, unit, baseline=before, against=f"{usual}", at_most=10)
