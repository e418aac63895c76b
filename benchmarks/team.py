"""The team's grid with 200 machines and 50 repos, against 20 machines. Every machine has every repo."""

import contextlib
import statistics
import time

from django.conf import settings
from django.db import transaction

from dashboard.access import accounts
from dashboard.repos.scan import scanner
from dashboard.repos.team import receiving, schema
from dashboard.repos.team.models import AgentStatus, ReportingMachine
from dashboard.repos.team.states import FAILING, HEALTHY
from dashboard.server import connection as connections
from tests.reports.people import agent, report
from tests.repos.tenants import Tenant
from tests.support.proxy import Proxy

REPOS = 50
FEW = 20


def run(bench):
    proxy = bench.stack.enter_context(contextlib.closing(Proxy(bench.server.url, bench.server.token)))
    tenant = bench.stack.enter_context(contextlib.closing(Tenant(bench.server, proxy)))
    for number in range(REPOS):
        tenant.configure(f"coding-agent::repo-{number}", retain_mission="None")
    settings.HINDSIGHT_API_URL = tenant.url
    connections.reset()
    connection, many = connections.current(), 40 if bench.quick else 200

    began = time.perf_counter()
    for number in range(many):
        # One machine in ten has a rejected token, which fails all its repos.
        sessions = [f"{number}-{repo}" * bool(number % 10) for repo in range(REPOS)]
        sent = report(*(agent(f"repo-{repo}", session=name) for repo, name in enumerate(sessions)), machine=number)
        receiving.receive(accounts.create(f"dev-{number}", "viewer"), schema.Report(**sent), connection.key)
    bench.report("taking in a first report of 50 repos", (time.perf_counter() - began) / many)
    # As after their checks. Storing 9,000 conversations would time nothing of ours.
    AgentStatus.objects.exclude(rank=FAILING).update(rank=HEALTHY, check_at=None)
    bench.report(f"a scan, in the background, with {many} machines", bench.time(lambda: scanner.scan(connection)))

    calls, large, small = len(proxy.requests), [], []
    others = list(ReportingMachine.objects.exclude(user=None).order_by("pk").values_list("pk", flat=True))[FEW:]
    for _ in range(5):  # In turns, so that a busy moment hits both.
        large.append(bench.time(lambda: _grid(bench), repeat=9))
        with transaction.atomic():
            ReportingMachine.objects.filter(pk__in=others).delete()
            small.append(bench.time(lambda: _grid(bench), repeat=9))
            transaction.set_rollback(True)
    seconds, base = statistics.median(large), statistics.median(small)
    bench.report(f"the grid, {many} machines", seconds, baseline=base, against=f"{FEW} machines", at_most=2)
    bench.report("calls to the server by those requests", len(proxy.requests) - calls, "", at_most=0)


def _grid(bench):
    assert bench.web.get("/team/").status_code == 200
