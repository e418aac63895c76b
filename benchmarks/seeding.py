"""Seeding 200 pages against the bare API calls that do the same, and the calls that a preview makes."""

import contextlib
import json
import statistics
import time

from dashboard.hindsight.archive_format import ArchiveFolder, ArchivePage, new_id, pack
from dashboard.server.connection import Connection
from dashboard.server.discovery import Candidate
from pages.seeding.formats import reading
from pages.seeding.seeder import Seeder, SeedOptions
from tests.support.proxy import Proxy

PER_FOLDER = 20
TEXT = "## Part {0}\n\n" + "Worker {0} retries a failed job three times, waiting twice as long each time. " * 4


def template(pages, with_text):
    def page(n):
        return {"name": f"Page {n}", "question": f"What is part {n}?", "text": TEXT.format(n) if with_text else None}

    groups = [range(first, first + PER_FOLDER) for first in range(0, pages, PER_FOLDER)]
    return {"pages": [{"folder": f"Folder {group[0]}", "pages": [*map(page, group)]} for group in groups]}


def bare_import(server, bank, data):
    """One archive, then one read of all the text, since the server's word for success proves nothing."""
    folders = [ArchiveFolder(new_id("kf"), node["folder"]) for node in data["pages"]]
    pages = [
        ArchivePage(new_id("kp"), new_id("mm"), page["name"], page["question"], page["text"], folder.id)
        for folder, node in zip(folders, data["pages"], strict=True)
        for page in node["pages"]
    ]
    files = {"file": ("a.zip", pack(bank, folders, pages))}
    sent = server.api("POST", bank, "/transfer/import?mode=merge", files=files)
    while (status := server.api("GET", bank, f"/operations/{sent['operation_id']}")["status"]) != "completed":
        assert status in ("pending", "processing"), status
        time.sleep(0.1)
    assert server.api("GET", bank, "/mental-models", params={"detail": "content", "limit": 1000})["total"] == len(pages)


def bare_calls(server, bank, data):
    """A call for each folder and page. Each page's call queues its build."""
    for node in data["pages"]:
        folder = server.api("POST", bank, "/knowledge-base/folders", json={"name": node["folder"]})
        for page in node["pages"]:
            body = {"name": page["name"], "source_query": page["question"], "parent_id": folder["id"]}
            server.api("POST", bank, "/knowledge-base/pages", json=body)


def seeder(server, data):
    connection = Connection(Candidate("flag", "benchmark", server.url, server.token))
    return Seeder(connection, reading.parse(json.dumps(data), "benchmark"))


def seed(server, bank, data):
    report = seeder(server, data).apply(bank, SeedOptions())
    assert len(report["created"]) == len(data["pages"]) * (PER_FOLDER + 1)


def compare(bench, name, server, data, bare, rounds):
    """The two take turns, and each starts on an idle server."""
    seconds = {bare: [], seed: []}
    for _ in range(rounds):
        for work, times in seconds.items():
            bank = bench.bank(server=server)
            times.append(bench.time(lambda: work(server, bank, data), repeat=1, warm_up=0))  # noqa: B023
            server.settle(bank)
    ours, theirs = (statistics.median(seconds[work]) for work in (seed, bare))
    bench.report(name, ours, baseline=theirs, against="bare calls", at_most=1.5)
    return bank


def preview_calls(proxy, bank, data):
    proxy.requests.clear()
    assert not seeder(proxy, data).preview(bank, SeedOptions()).in_state("created")
    return len(proxy.requests)


def run(bench):
    pages, rounds = (40, 1) if bench.quick else (200, 2)
    few, many = template(PER_FOLDER, True), template(pages, True)
    seed(bench.server, small := bench.bank(), few)
    large = compare(bench, f"Seed {pages} pages with text", bench.server, many, bare_import, rounds)
    compare(
        bench, f"Seed {pages} pages and queue their builds", bench.llm_server, template(pages, False), bare_calls, 1
    )
    with contextlib.closing(Proxy(bench.server.url, bench.server.token)) as proxy:
        calls, baseline = preview_calls(proxy, large, many), preview_calls(proxy, small, few)
    bench.report(f"Preview {pages} pages", calls, "calls", baseline=baseline, against=f"{PER_FOLDER} pages", at_most=1)
