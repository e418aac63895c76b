"""The home page with 1,000 banks, and what the poller costs an agent."""

import signal
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest import mock

from django.db.models import Q
from django.utils import timezone

from dashboard.hindsight.transport import Transport
from dashboard.hindsight.types import ArchiveDocument, ArchiveFact
from dashboard.mirror import poller
from dashboard.mirror.models import Feed, Poll
from tests.support import keeper


def run(bench):
    count = 60 if bench.quick else 1000
    client = bench.server.client
    # A server of our own is thrown away whole, which is far quicker than deleting its banks.
    banks = [bench.bank() if keeper.FOLDER else f"coding-agent::service-{number}" for number in range(count)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(client.banks.create, banks))
    facts = [ArchiveFact(f"Service {n} listens on port {8000 + n} and retries {n % 5} times.") for n in range(100)]
    client.archive.write(banks[0], documents=[ArchiveDocument("services", "Services.", facts)])

    with mock.patch.object(Transport, "send", autospec=True, side_effect=Transport.send) as sent:
        assert bench.web.get("/").status_code == 200
    bench.report(f"Calls of the first home page, {count:,} banks", sent.call_count, "", at_most=1)

    # The first sync leaves every bank's operations to catch up on. The target is for a server on which nothing changes.
    bench.command("sync")
    while Poll.objects.filter(Poll.BEHIND | Q(busy=True)).exists():
        poller.run(bench.connection)
    dashboard = bench.dashboard()
    home_page(bench, dashboard, count)
    recall(bench, dashboard, banks[0])


def home_page(bench, dashboard, count):
    def bare():
        bench.server.http.get("/v1/default/banks", params={"limit": 10_000}).raise_for_status()

    def home(query):
        response = dashboard.http.get("/banks/" if query else "/", params=query)
        assert "1–50 of" in response.text, response.text

    baseline = bench.time(bare, repeat=21, warm_up=3)
    for name, query in [("Warm home page", {}), ("Warm list, filtered and sorted", {"q": "e", "sort": "name"})]:
        seconds = bench.time(lambda query=query: home(query), repeat=21, warm_up=3)
        bench.report(f"{name}, {count:,} banks", seconds, baseline=baseline, against="bare list", at_most=0.5)


def recall(bench, dashboard, bank):
    """Recalls without a pause while the whole dashboard is by turns frozen and running, so that drift hits both."""
    samples = {signal.SIGSTOP: [], signal.SIGCONT: []}
    # Every bank is due, as on a dashboard that has been up for long.
    began = timezone.now()
    Poll.objects.update(due_at=began - timedelta(hours=1))
    try:
        for _ in range(2 if bench.quick else 8):
            for state, seconds in [(signal.SIGSTOP, 3), (signal.SIGCONT, 5)]:
                dashboard.popen.send_signal(state)
                until = time.monotonic() + seconds
                while (start := time.monotonic()) < until:
                    assert bench.server.api("POST", bank, "/memories/recall", json={"query": "Which port?"})["results"]
                    samples[state].append(time.monotonic() - start)
    finally:
        dashboard.popen.send_signal(signal.SIGCONT)
    alone, beside = samples.values()
    bench.report(
        "Median recall beside the poller",
        statistics.median(beside),
        baseline=statistics.median(alone),
        against="without the dashboard",
        at_most=1.1,
    )
    # A dashboard that polled nothing would meet the target too.
    polled = Poll.objects.filter(feed=Feed.OPERATIONS, synced_at__gt=began).count()
    bench.report("Quiet banks polled meanwhile", polled, "", at_least=0 if bench.quick else 1)
