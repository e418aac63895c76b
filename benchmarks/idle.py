"""What a dashboard asks of the server while no browser is open and nothing is written.

The dashboard is a black box here, so that figures from different commits can be compared.
"""

import contextlib
import json
import re
import subprocess
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchivePage
from tests.support.proxy import Proxy
from tests.support.waiting import eventually

PAGES, REPOS = 3, 3
#: The first catch-up looks at a bank again until it finds nothing new, which takes up to two more rounds.
SETTLING_SECONDS = 60
IDENTITY = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")


def run(bench):
    count, settling, seconds = (4, 5, 15) if bench.quick else (20, SETTLING_SECONDS, 120)
    proxy = bench.stack.enter_context(contextlib.closing(Proxy(bench.server.url, bench.server.token)))
    banks = [_bank(bench) for _ in range(count)]
    repos = _computer(bench, proxy.url, banks[:REPOS])
    dashboard = bench.dashboard(HINDSIGHT_API_URL=proxy.url)

    def caught_up():
        return all(proxy.seen(f"/{bank}/knowledge-base/pages/") and proxy.seen(f"/{bank}/operations") for bank in banks)

    eventually(caught_up, 300, "the first catch-up")
    time.sleep(settling)
    before = len(proxy.requests)
    time.sleep(seconds)
    calls = proxy.requests[before:]

    bench.report(f"Calls while idle, {count} banks and {REPOS} repos", len(calls) * 60 / seconds, "a minute")
    for kind, number in Counter(map(kind_of, calls)).most_common():
        bench.report(f"  {kind}", number * 60 / seconds, "a minute")
    bench.report("Calls before that, to start and catch up", before, "")
    # Asked last, since a screen may wake the dashboard. One that overlooked the repos would seem quiet too.
    screen = dashboard.http.get("/repos/").raise_for_status().text
    assert all(repo.name in screen for repo in repos), screen


def kind_of(request):
    """The route, without the ids in it."""
    path = re.sub(r"^/v1/default/banks/[^/]+", "bank", request.path).removeprefix("/v1/default/")
    return f"{request.method} " + re.sub(r"(/(?:pages|documents|operations|mental-models))/[^/]+", r"\1/ID", path)


def _bank(bench):
    bank = bench.bank("idle")
    pages = [ArchivePage(new_id("kp"), new_id("mm"), f"Note {n}", "What is known?", f"Text {n}.") for n in range(PAGES)]
    bench.server.client.archive.write(bank, pages=pages)
    tags = ["source:chat", "harness:claude-code"]
    bench.server.retain(bank, "The service listens on port 8000.", document_id=f"conversation:{bank}", tags=tags)
    bench.server.settle(bank)
    return bank


def _computer(bench, url, banks):
    """The plugin, and for each bank a repo with one finished session, as `tests.repos.machines` lays them out."""
    home, tmp = Path(bench.env["HOME"]), Path(bench.env["DASHBOARD_AGENT_TMP"])
    repos, events = {home / "src" / f"service-{n}": bank for n, bank in enumerate(banks)}, []
    script = home / ".hindsight/coding-agents/dist/claude-hook.js"
    config = {"serverMode": "self-hosted", "apiUrl": url, "apiToken": bench.server.token}
    _write(script, "")
    _write(home / ".hindsight/coding-agents/package.json", {"version": "0.8.0"})
    _write(home / ".hindsight/coding-agent.json", config | {"mapPathToBank": {str(k): v for k, v in repos.items()}})
    _write(home / ".claude/settings.json", {"hooks": {"Stop": [{"hooks": [{"command": f'node "{script}"'}]}]}})
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    for repo, bank in repos.items():
        repo.mkdir(parents=True)
        for arguments in (["init", "-q"], ["commit", "-q", "--allow-empty", "-m", "Work"]):
            subprocess.run(["git", *IDENTITY, *arguments], cwd=repo, env=bench.env, check=True)
        _write(tmp / f"hindsight-claude-code/{bank}.root", str(repo))
        _write(tmp / f"hindsight-claude-code/{bank}.retain.json", {"turns": 4, "bank": bank})
        events.append({"event": "session_start", "bank": bank, "cold": False})
        events.append({"event": "retain_ok", "session": bank, "turns": 4})
    log = "".join(json.dumps({"ts": now, "harness": "claude-code", **event}) + "\n" for event in events)
    _write(home / ".hindsight/coding-agents-logs/diag.jsonl", log)
    return list(repos)


def _write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))
