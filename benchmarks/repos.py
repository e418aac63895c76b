"""The Repos list with 200 repos and a 100 MB log, against 20 repos and a 1 MB log."""

import contextlib
import json
import statistics
import time
import tracemalloc
from datetime import UTC, datetime, timedelta

from django.conf import settings

from dashboard.repos.reports import report_store
from dashboard.repos.scan import scanner
from dashboard.server import connection as connections
from tests.repos.machines import Computer, conversation
from tests.repos.tenants import Tenant
from tests.support.proxy import Proxy

MB = 2**20
SESSIONS_PER_REPO = 3
BANKS = 20


def run(bench):
    proxy = bench.stack.enter_context(contextlib.closing(Proxy(bench.server.url, bench.server.token)))
    tenant = bench.stack.enter_context(contextlib.closing(Tenant(bench.server, proxy)))
    for number in range(2 if bench.quick else BANKS):
        tenant.retain(f"coding-agent::repo-{number}", conversation(f"{number}-0"))
    settings.HINDSIGHT_API_URL = tenant.url
    connections.reset()
    connection = connections.current()
    megabytes = 10 if bench.quick else 100
    small, large = _computer(bench, tenant, 20, 1), _computer(bench, tenant, 200, megabytes)

    for computer, repos in ((small, 20), (large, 200)):
        _use(computer)
        began = time.perf_counter()
        assert len(scanner.scan(connection).repos) == repos
        first_scan = time.perf_counter() - began
    bench.report(f"first scan, 200 repos and {megabytes} MB", first_scan)
    bench.report("each later scan, in the background", bench.time(lambda: scanner.scan(connection), repeat=3))

    calls = len(proxy.requests)
    for name, accept in (("/repos/", "text/html"), ("/repos/ as JSON", "application/json")):
        base, seconds = _interleaved(bench, [small, large], accept)
        bench.report(f"warm {name}, 200 repos", seconds, baseline=base, against="20 repos, 1 MB", at_most=2)
    bench.report("calls to the server by those requests", len(proxy.requests) - calls, "", at_most=0)

    base, peak = _peak(connection, _computer(bench, tenant, 200, 1)), _peak(connection, large, again=True)
    bench.report(f"peak memory of reading {megabytes} MB", peak, "MB", baseline=base, against="1 MB", at_most=1.5)


def _use(computer):
    settings.AGENT_HOME, settings.AGENT_TMP = computer.home, computer.tmp


def _interleaved(bench, computers, accept):
    """Median seconds for each, taken in turns so that a busy moment hits both."""
    seconds = {computer: [] for computer in computers}
    for _ in range(60):
        for computer in computers:
            _use(computer)
            began = time.perf_counter()
            assert bench.web.get("/repos/", headers={"accept": accept}).status_code == 200
            seconds[computer].append(time.perf_counter() - began)
    return [statistics.median(each) for each in seconds.values()]


def _peak(connection, computer, again=False):
    """The most that Python allocates during a scan that reads the whole log."""
    _use(computer)
    if again:
        report_store.scan_of(connection).delete()
    tracemalloc.start()
    scanner.scan(connection, bank_seconds=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / MB


def _computer(bench, tenant, repos, megabytes):
    """Two weeks of sessions in every repo, with reflect answers as long as real ones."""
    computer = Computer(bench.folder / f"{repos}-{megabytes}")
    computer.unified(tenant.url)
    for number in range(repos):
        head = computer.write(f"home/src/repo-{number}/.git/HEAD", f"{number:040x}\n")
        for session in range(SESSIONS_PER_REPO):
            files = f"tmp/hindsight-claude-code/{number}-{session}"
            computer.write(f"{files}.root", str(head.parents[1]))
            computer.write(f"{files}.retain.json", {"turns": 4, "bank": f"coding-agent::repo-{number}"})
    sessions, now = megabytes * MB // 2000, datetime.now(UTC)
    with computer.machine.event_log.open("w") as log:
        for index in range(sessions):
            number, at = index % repos, now - timedelta(days=14) * (1 - index / sessions)
            events = [
                {"event": "session_start", "bank": f"coding-agent::repo-{number}", "cold": False, "ms": 900},
                {"event": "reflect_ok", "ms": 8000, "query": "q" * 80, "answer": "a" * 1300},
                {"event": "pages_ok", "ms": 250, "count": 5},
                *[{"event": "retain_ok", "ms": 600, "turns": 4, "session": f"{number}-0"}] * 2,
            ]
            log.writelines(json.dumps({"ts": at.isoformat(), "harness": "claude-code", **e}) + "\n" for e in events)
    assert computer.machine.event_log.stat().st_size >= megabytes * MB
    return computer
