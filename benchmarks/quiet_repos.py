"""The part of `following` in which nothing is committed: a dashboard that follows 50 repos, beside one with none."""

import contextlib
import subprocess
import sys
import time
from collections import Counter

import psutil

from benchmarks import cpu
from benchmarks.idle import IDENTITY, kind_of
from dashboard.repos.scan import scanner
from tests.support import processes
from tests.support.proxy import Proxy
from tests.support.waiting import eventually

#: The scan of Repos reads each bank that was written to, in one of its next two rounds.
SETTLING_SECONDS = 2 * scanner.IDLE_SECONDS + 10
#: The poller's calls depend on the banks and on timing, not on following, and would hide a few added ones.
WITHOUT_POLLER = """
import os, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "dashboard.settings"
django.setup()
from dashboard.cli import main
from dashboard.jobs.registry import periodic_tasks
del periodic_tasks["dashboard.mirror.poller.run"]
sys.exit(main())
"""
#: One process for all, which saves a start for each.
EXPLORE_EACH = """
import sys
from dashboard.cli import main
sys.exit(any(main(["explore", repo, "--bank", bank]) for repo, bank in zip(sys.argv[1::2], sys.argv[2::2])))
"""


def measure(bench):
    count, settling, seconds = (1, 2, 2) if bench.quick else (50, SETTLING_SECONDS, 60)
    repos = [_repo(bench, number) for number in range(count)]
    with contextlib.ExitStack() as stack:
        proxies, dashboards = [], []
        for name, followed in (("following", repos), ("not-following", [])):
            proxy = stack.enter_context(contextlib.closing(Proxy(bench.server.url, bench.server.token)))
            env = processes.environment(bench.folder / name, proxy)
            dashboard = stack.enter_context(processes.serve(env=env, program=(sys.executable, "-c", WITHOUT_POLLER)))
            dashboard.http.get("/healthz").raise_for_status()
            if pairs := [each for repo in followed for each in (repo, bench.bank("quiet"))]:
                done = processes.command(*pairs, env=env, program=(sys.executable, "-c", EXPLORE_EACH))
                assert done.returncode == 0, done.stderr
            proxies.append(proxy)
            dashboards.append(psutil.Process(dashboard.pid))
        # Only following stores a git log, so this also proves that each repo is followed.
        eventually(lambda: len(proxies[0].seen("/memories$", "POST")) >= count, 600, "the git logs")
        time.sleep(settling)
        meters, before = [cpu.Meter(each) for each in dashboards], [len(proxy.requests) for proxy in proxies]
        cpu.calibrate(meters, seconds)
        calls = [
            Counter(map(kind_of, proxy.requests[earlier:])) for proxy, earlier in zip(proxies, before, strict=True)
        ]

    following, alone = (meter.idle_share * 100 for meter in meters)
    bench.report(f"CPU added by {count} quiet repos", following - alone, "% of a core", at_most=1)
    bench.report("  the dashboard with none", alone, "% of a core")
    bench.report(f"calls added by them in {seconds} s", calls[0].total() - calls[1].total(), "", at_most=0)
    for kind in sorted(calls[0] | calls[1]):
        print(f"    {kind}: {calls[0][kind]}, and with none {calls[1][kind]}")


def _repo(bench, number):
    repo = bench.folder / "quiet" / f"service-{number}"
    repo.mkdir(parents=True)
    (repo / "README.md").write_text(f"# Service {number}\n\nIt answers on port {8000 + number}.\n")
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-q", "-m", "Describe the service"]):
        subprocess.run(["git", *IDENTITY, *arguments], cwd=repo, env=bench.env, check=True)
    return repo
