"""What publishing 500 facts costs the embedded server, against the same server with Hindsight's own embedding settings.

The facts come from a survey of BENCHMARK_REPO. Where it gives fewer, they are repeated, each time under a new number.
The saving is in padding, so the target needs a repo whose facts vary in length, such as honojs/hono.
"""

import contextlib
import statistics
import time
from dataclasses import dataclass, field

import psutil

from benchmarks import cpu
from dashboard.git.snapshot import Snapshot
from dashboard.hindsight.types import ArchiveDocument, ArchiveFact
from dashboard.server.embedded.environment import DEFAULTS
from explorer.publishing.packing import FACTS_PER_DOCUMENT
from explorer.survey import survey
from tests.support import servers

HINDSIGHTS_DEFAULTS = {"EMBEDDINGS_ONNX_BATCH_SIZE": 32, "EMBEDDINGS_ONNX_CPU_MEM_ARENA": "false"}


@dataclass
class Side:
    server: servers.Server
    supervisor: psutil.Process
    cpu: list = field(default_factory=list)
    wall: list = field(default_factory=list)


def run(bench):
    count, rounds = (40, 1) if bench.quick else (500, 3)
    texts = _facts(bench, count)
    lengths = [len(text) for text in texts]
    print(f"  {bench.repo.name}: {count} facts, of {statistics.median(lengths):.0f} characters; longest {max(lengths)}")
    ours, theirs = _side(bench, "ours", {}), _side(bench, "theirs", HINDSIGHTS_DEFAULTS)
    # They take turns, so that a busy spell of the machine does not fall on one.
    for number in range(rounds):
        for side in (ours, theirs):
            used, began = cpu.seconds(*side.supervisor.children()), time.perf_counter()
            side.server.client.archive.write(f"round-{number}", documents=_documents(texts), timeout=3600)
            side.wall.append(time.perf_counter() - began)
            side.cpu.append(cpu.seconds(*side.supervisor.children()) - used)

    for name, figure, target in [("the server's CPU time", "cpu", 0.5), ("time until it is done", "wall", None)]:
        value, baseline = (statistics.median(getattr(side, figure)) for side in (ours, theirs))
        bench.report(name, value, baseline=baseline, against="Hindsight's defaults", at_most=target)

    questions = [" ".join(text.split()[:12]) for text in texts[:: count // 20]]
    pairs = [[_similarities(side.server, question) for side in (ours, theirs)] for question in questions]
    gaps = [abs(one[text] - other[text]) for one, other in pairs for text in one.keys() & other.keys()]
    same = sum(max(one, key=one.get) == max(other, key=other.get) for one, other in pairs)
    bench.report(f"largest difference in {len(gaps)} similarities of recalls", max(gaps), "", at_most=1e-4)
    bench.report(f"recalls with the same nearest fact, of {len(pairs)}", same, "", at_least=len(pairs))


def _facts(bench, count):
    """Spread evenly over the survey, so that they have its mix of short and long ones."""
    found = [fact.text for document in survey(Snapshot(bench.repo)).documents for fact in document.facts]
    found = list(dict.fromkeys(found))
    if len(found) < count:
        found = [f"{turn + 1}. {text}" for turn in range(count // len(found) + 1) for text in found]
    return [found[number * len(found) // count] for number in range(count)]


def _documents(texts):
    parts = [texts[start : start + FACTS_PER_DOCUMENT] for start in range(0, len(texts), FACTS_PER_DOCUMENT)]
    return [
        ArchiveDocument(f"part-{number}", "\n\n".join(part), [ArchiveFact(text) for text in part])
        for number, part in enumerate(parts)
    ]


def _side(bench, name, settings):
    """A server of its own, warmed up. It polls as the product's does, since that counts as its time too."""
    folder = bench.folder / name
    handle = servers.embedded(folder, WORKER_POLL_INTERVAL_MS=DEFAULTS["WORKER_POLL_INTERVAL_MS"], **settings)
    bench.stack.callback(handle.release)
    status = handle.wait()
    server = bench.stack.enter_context(contextlib.closing(servers.Server(status.url, status.token)))
    server.client.archive.write("warm-up", documents=_documents(["The gateway listens on port 8080."]))
    return Side(server, servers.embedded_processes(folder)["supervisor"])


def _similarities(server, question):
    """The cosine between the question's vector and that of each fact that it recalls by meaning."""
    results = server.api("POST", "round-0", "/memories/recall", json={"query": question})["results"]
    return {each["text"]: each["scores"]["semantic"] for each in results if each["scores"].get("semantic") is not None}
