"""Exploring a real repo from start to finish, against the server's bare import of the same archives.

BENCHMARK_REPO=PATH/TO/boltons python -m benchmarks explore
"""

import contextlib
import io
import json
import statistics
import time
import zipfile
from urllib.parse import quote

from dashboard.hindsight.archive import new_id
from tests.support.proxy import Proxy


def run(bench):
    caps = ["--max-facts", "20"] if bench.quick else []
    archives = _archives(bench, caps)
    bare, whole, readable = [], [], []
    for _ in range(1 if bench.quick else 3):
        bare.append(_bare_import(bench, archives))
        for cached in (bench.folder / "data/survey-cache").rglob("*"):
            if cached.is_file():
                cached.unlink()
        bank = bench.bank()
        seconds, result = _explore(bench, bank, caps)
        whole.append(seconds)
        readable.append(_until_readable(result))
    print(f"  {bench.repo.name}: {len(result['pages'])} pages, {result['facts']['sent']} facts")
    bare, whole = statistics.median(bare), statistics.median(whole)
    bench.report("explore, start to finish", whole, baseline=bare, against="bare import", at_most=2)
    bench.report("until the pages can be read", statistics.median(readable), baseline=whole, against="all", at_most=0.9)
    seconds, result = _explore(bench, bank, caps)
    bench.report("explore again, nothing changed", seconds, baseline=whole, against="first run")
    bench.report("facts sent again", result["facts"]["sent"], "", at_most=0)


def _explore(bench, bank, caps):
    """The whole command, with its start-up."""
    began = time.perf_counter()
    result = json.loads(bench.command("explore", bench.repo, "--bank", bank, "--json", *caps))
    return time.perf_counter() - began, result | {"began": time.time() - (time.perf_counter() - began)}


def _until_readable(result):
    """From the command's start to the step that follows reading the pages back."""
    from explorer.models import Exploration

    exploration = Exploration.objects.get(pk=result["id"])
    (step,) = (step for step in exploration.steps if step["text"].startswith("The pages can be read"))
    return exploration.job.started_at.timestamp() - result["began"] + step["at"]


def _archives(bench, caps):
    """The archives that an exploration sends, caught on their way. This also warms the server up."""
    with contextlib.closing(Proxy(bench.server.url, bench.server.token)) as proxy:
        direct, bench.env["HINDSIGHT_API_URL"] = bench.env["HINDSIGHT_API_URL"], proxy.url
        _explore(bench, bench.bank(), caps)
        bench.env["HINDSIGHT_API_URL"] = direct
        return [zipfile.ZipFile(io.BytesIO(request.body)) for request in proxy.seen("transfer/import", "POST")]


def _bare_import(bench, archives):
    """All their entries as one archive, in one request."""
    entries = {name: archive.read(name).decode() for archive in archives for name in archive.namelist()}
    # Ids are unique across a server.
    fresh = {row["id"]: new_id(row["id"][:2]) for name in entries if "_" in name for row in json.loads(entries[name])}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in entries.items():
            for old, new in fresh.items():
                text = text.replace(old, new)
            archive.writestr(name, text)
    bank = bench.bank()
    began = time.perf_counter()
    sent = bench.server.api("POST", bank, "/transfer/import?mode=merge", files={"file": ("a.zip", packed.getvalue())})
    while (
        status := bench.server.api("GET", bank, f"/operations/{quote(sent['operation_id'])}")["status"]
    ) != "completed":
        assert status in ("pending", "processing"), status
        time.sleep(0.1)
    return time.perf_counter() - began
