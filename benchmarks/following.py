"""Replaying a real repo's last 50 commits under a running dashboard, after a person has edited its pages.

BENCHMARK_REPO=PATH/TO/linkding python -m benchmarks following

All the server's CPU time counts, so it must not be one that is shared through TEST_KEEP_SERVERS.
"""

import difflib
import os
import signal
import statistics
import subprocess
import sys
import time

import psutil

from benchmarks import cpu, quiet_repos
from dashboard.jobs.models import Job
from dashboard.mirror import poller
from explorer.following import backlog, states
from explorer.models import Following
from pages.editing import writing
from pages.editing.models import Revision
from pages.standard_pages import COMPONENTS, CONVENTIONS, DECISIONS, INITIATIVES
from tests.support import processes
from tests.support.waiting import eventually

#: A dashboard that stops waiting for a branch to rest once it gets SIGUSR1.
HURRIED = """
import datetime, signal, sys
from dashboard.cli import main
def hurry(*_):
    sys.modules["explorer.following.watching"].REST = datetime.timedelta()
signal.signal(signal.SIGUSR1, hurry)
sys.exit(main())
"""
LINE = "A person added this line."
SECTION = "## Notes of the team\n\nA person added this section."
EDITS = {
    CONVENTIONS.name: lambda text: text.replace("## Commits\n\n", f"## Commits\n\n{LINE}\n\n"),
    INITIATIVES.name: lambda text: text.replace(" by component\n\n", f" by component\n\n{LINE}\n\n"),
    DECISIONS.name: lambda text: text.replace("## What was read\n", f"{SECTION}\n\n## What was read\n"),
    COMPONENTS.name: lambda text: f"{text.rstrip()}\n\n{SECTION}\n",
}


def run(bench):
    replay(bench)
    quiet_repos.measure(bench)


def replay(bench):
    count, unhurried, idle_seconds = (1, 0, 1) if bench.quick else (50, 3, 20)
    caps = ["--max-facts", "20"] if bench.quick else []
    clone, commits = _clone(bench, count)
    # Loading the embedding model is no part of an exploration.
    bench.server.retain(bench.bank(), "The gateway listens on port 8080.")
    with processes.serve(env=bench.env, program=(sys.executable, "-c", HURRIED)) as dashboard:
        dashboard.http.get("/healthz").raise_for_status()
        meters = ours, server = cpu.Meter(psutil.Process(dashboard.pid)), cpu.Meter(*cpu.processes_of(bench.server))
        time.sleep(idle_seconds / 4)
        cpu.calibrate(meters, idle_seconds / 2)

        bank, before = bench.bank(), sum(os.times()[2:4])
        bench.command("explore", clone, "--bank", bank, *caps)
        exploration = sum(os.times()[2:4]) - before + server.lap()
        ours.lap()
        _caught_up(_git(bench, clone, "rev-parse", "HEAD"))
        first_log = ours.lap() + server.lap()

        _edit(bench, bank)
        time.sleep(idle_seconds * 0.6)
        cpu.calibrate(meters, idle_seconds)
        costs, waits, wrote = [], [], []
        for number, commit in enumerate(commits):
            if number == unhurried:
                os.kill(dashboard.pid, signal.SIGUSR1)
            began, revisions = time.time(), Revision.objects.count()
            _git(bench, clone, "merge", "--ff-only", commit)
            waits.append(_caught_up(commit).published_at.timestamp() - began)
            # The poller reads what changed, and commits that shared one of its rounds would seem cheaper.
            time.sleep(0 if bench.quick else max(began + poller.ROUND_SECONDS - time.time(), 0))
            costs.append((ours.lap(), server.lap()))
            wrote.append(Revision.objects.count() > revisions)

    print(f"  {bench.repo.name}: {len(commits)} commits, up to {commits[-1][:8]}")
    bench.report("pages unlike a fresh exploration plus the edits", _differing(bench, clone, bank, caps), "", at_most=0)
    bench.report("pages that wait for a decision", len(states.waiting_pages(bench.connection)), "", at_most=0)
    totals = [sum(cost) for cost in costs]
    median, whole = statistics.median(totals), exploration + first_log
    bench.report("CPU time of the median commit", median, baseline=whole, against="first exploration", at_most=0.1)
    bench.report("  without the first git log", median, baseline=exploration, against="first exploration")
    for name, shares in zip(("the dashboard", "Hindsight and PostgreSQL"), zip(*costs, strict=True), strict=True):
        bench.report(f"  median of {name}", statistics.median(shares))
    for name, kind in (("changed a page", True), ("changed none", False)):
        if some := [total for total, did in zip(totals, wrote, strict=True) if did is kind]:
            bench.report(f"  median of the {len(some)} that {name}", statistics.median(some), baseline=whole)
    bench.report("CPU time of the mean commit", statistics.mean(totals), baseline=whole, against="first exploration")
    bench.report("CPU time of the dearest commit", max(totals), baseline=whole, against="first exploration")
    if unhurried:
        bench.report(f"from a commit to its pages, slowest of {unhurried}", max(waits[:unhurried]), at_most=60)
    bench.report("  without the wait for the branch to rest, slowest", max(waits[unhurried:]))


def _git(bench, folder, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=folder, env=bench.env, text=True).strip()


def _clone(bench, count):
    """A clone that is `count` first-parent commits behind, and those commits, oldest first."""
    clone = bench.folder / bench.repo.name
    _git(bench, bench.folder, "clone", "-q", "--no-hardlinks", bench.repo, clone)
    start, *commits = _git(bench, clone, "rev-list", "--first-parent", f"-{count + 1}", "HEAD").split()[::-1]
    _git(bench, clone, "checkout", "-q", "-B", "replay", start)
    return clone, commits


def _caught_up(commit):
    """Wait until the pages, the facts and the git log have the commit, and the job has ended."""

    def done():
        following = Following.objects.select_related("placement").get()
        assert not following.error, following.error
        is_due = following.commit != commit or backlog.is_due(following, following.placement.chosen)
        # The job's row ends before its process does, and `failures` is cleared after that.
        return not (is_due or following.failures or Job.objects.filter(status__in=Job.ACTIVE).exists())

    eventually(done, 300, f"following to reach {commit}")
    return Following.objects.get()


def _pages(bench, bank):
    knowledge = bench.server.client.knowledge
    return {node.name: knowledge.page(bank, node.id) for node in knowledge.tree(bank) if node.kind == "page"}


def _edit(bench, bank):
    pages = _pages(bench, bank)
    edits = [writing.Edit(pages[name].id, edit(pages[name].body)) for name, edit in EDITS.items()]
    assert len(writing.replace(bench.connection, bank, edits, author=writing.Author.PERSON)) == len(EDITS)


def _texts(bench, bank):
    """With names in place of the ids in links, which differ between banks."""
    pages, texts = _pages(bench, bank), {}
    for name, page in pages.items():
        texts[name] = page.body
        for other in pages.values():
            texts[name] = texts[name].replace(other.id, other.name)
    return texts


def _differing(bench, clone, bank, caps):
    """Against an exploration with a bank and a data folder of its own, and so without a cache."""
    fresh, env = bench.bank(), processes.environment(bench.folder / "fresh", bench.server)
    done = processes.command("explore", clone, "--bank", fresh, "--no-follow", *caps, env=env)
    assert done.returncode == 0, done.stderr
    expected = {name: EDITS.get(name, str)(text) for name, text in _texts(bench, fresh).items()}
    found, differing = _texts(bench, bank), 0
    for name in sorted(expected.keys() | found.keys()):
        sides = (texts.get(name, "(no such page)").strip().splitlines() for texts in (expected, found))
        if lines := list(difflib.unified_diff(*sides, f"{name}, fresh", f"{name}, followed", lineterm="")):
            differing += 1
            print(*lines, sep="\n")
    return differing
