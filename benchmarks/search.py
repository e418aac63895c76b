"""Search: what it finds and how fast, beside Hindsight's own page search, and what the sync costs.

BENCHMARK_SEARCH_CORPUS names a JSON file of {"pages": [{name, markdown}], "queries": [{query, page}]}, such as one made
from vectorize-io/sde-bench. Without it the pages are this project's source files, and there are no bug reports.

Finding is measured on a real server. Embedding 5,000 pages would take that a quarter of an hour, so for speed and size
the dashboard syncs from a stand-in that serves trees and pages only. The baseline is still the real server's.
"""

import json
import os
import random
import re
import statistics
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchivePage
from tests.support import loopback, processes
from tests.support.servers import CHECKOUT

QUESTION = "What was discussed?"
JSON = {"accept": "application/json"}


def run(bench):
    pages, reports = _corpus()
    if bench.quick:
        pages = dict([*pages.items()][-20:])
        reports = [(query, name) for query, name in reports if name in pages]
    bank = bench.bank()
    made = [ArchivePage(new_id("kp"), new_id("mm"), name, QUESTION, text) for name, text in pages.items()]
    bench.server.client.archive.write(bank, pages=made)
    dice = random.Random(6)
    words = _rare_words(pages, dice, 10 if bench.quick else 100)
    _finding(bench, bank, reports, words, dice)
    _scale(bench, pages, reports, words, dice, bank)


def _corpus():
    if path := os.environ.get("BENCHMARK_SEARCH_CORPUS"):
        corpus = json.loads(Path(path).read_text("utf-8-sig"))
        reports = [(each["query"], each["page"]) for each in corpus["queries"]]
        return {page["name"]: page["markdown"] for page in corpus["pages"]}, reports
    files = [file for folder in ("dashboard", "pages") for file in sorted((CHECKOUT / folder).rglob("*.py"))]
    texts = [text[:4000] for file in files if len(text := file.read_text()) > 1000]
    return {f"Note {n}": f"```python\n{text}\n```" for n, text in enumerate(texts[:167])}, []


def _rare_words(pages, dice, count):
    """Pairs of a word of eight letters or more and the one page that holds it."""
    holders = defaultdict(set)
    for name, text in pages.items():
        for word in re.findall(r"[a-z]{8,}", text.lower()):
            holders[word].add(name)
    return dice.sample(sorted((word, *names) for word, names in holders.items() if len(names) == 1), count)


def _swapped(word, dice):
    at = dice.choice([at for at in range(len(word) - 1) if word[at] != word[at + 1]])
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _server_search(bench, bank, query):
    return bench.server.api("GET", bank, "/knowledge-base/search", params={"q": query})["results"]


def _finding(bench, bank, reports, words, dice):
    bench.command("sync", bank)

    def theirs(query):
        return {hit["name"]: hit["snippet"] for hit in _server_search(bench, bank, query)[:5]}

    def ours(query):
        hits = bench.web.get("/search/", {"q": query, "bank": bank}, headers=JSON).json()["results"]
        return {hit["title"]: hit["snippet"] for hit in hits[:5]}

    def compare(name, cases, answers, is_right, target=None):
        server, mine = (100 * statistics.mean(map(is_right, cases, each)) for each in answers)
        bench.report(f"{name}: the server", server, "%")
        bench.report(f"{name}: ours", mine, "%", at_least=server if target is None else target)

    def ask(cases):
        return [[search(query) for query, _ in cases] for search in (theirs, ours)]

    def in_top_five(case, hits):
        return case[1] in hits

    if reports:
        answers = ask(reports)
        compare(f"{len(reports)} bug reports, top five", reports, answers, in_top_five)
        compare("bug reports, first", reports, answers, lambda case, hits: [*hits][:1] == [case[1]])
    answers = ask(words)
    compare("a word of one page, top five", words, answers, in_top_five, 100)
    compare("snippet shows the word", words, answers, lambda case, hits: case[0] in hits.get(case[1], "").lower(), 99)
    begun = [(word[:7], name) for word, name in words]
    compare("its first seven letters", begun, ask(begun), in_top_five, 95)
    swapped = [(_swapped(word, dice), name) for word, name in words]
    compare("two letters swapped", swapped, ask(swapped), in_top_five, 90)


def _scale(bench, pages, reports, words, dice, bank):
    banks, each = (10, 10) if bench.quick else (100, 50)
    server = StandIn(list(pages.values()), banks, each)
    bench.stack.callback(server.close)
    env = processes.environment(bench.folder / "scale", server)

    def sync():
        server.paths.clear()
        began = time.perf_counter()
        done = processes.command("sync", env=env)
        assert done.returncode == 0, done.stderr
        return time.perf_counter() - began

    bench.report(f"first sync and index of {banks * each:,} pages", sync())
    bench.report("sync with nothing changed", sync())
    bench.report("page texts that it fetched", sum("/pages/" in path for path in server.paths), "", at_most=0)

    web = bench.stack.enter_context(processes.serve(env=env))
    phrases = [word for word, _ in words[:15]] + [_swapped(word, dice) for word, _ in words[15:25]]
    for text in dice.sample(list(pages.values()), 12):
        tokens = text.split()
        at = dice.randrange(len(tokens) - 3)
        phrases.append(" ".join(tokens[at : at + 3])[:40])
    phrases += [query[:60] for query, _ in reports[:2]]

    def answer(typed):
        began = time.perf_counter()
        reply = web.http.get("/search/suggestions/", params={"q": typed}).raise_for_status()
        assert f"{banks * each:,} pages in {banks} banks indexed." in reply.text, reply.text
        return time.perf_counter() - began

    answer("warm")
    seconds, server_seconds = [], []
    # Turn about, so that both meet the same load.
    for phrase in phrases:
        seconds += [answer(phrase[:end]) for end in range(1, len(phrase) + 1)]
        server_seconds += [
            bench.time(partial(_server_search, bench, bank, phrase), repeat=1, warm_up=0) for _ in range(3)
        ]
    baseline = {"baseline": statistics.median(server_seconds), "against": "median server search"}
    bench.report(f"as you type, median of {len(seconds)} keystrokes", statistics.median(seconds), **baseline)
    bench.report("as you type, p95", statistics.quantiles(seconds, n=20)[-1], **baseline, at_most=1)
    bench.report("web process afterwards", web.resident_megabytes(), "MB", at_most=150)

    server.paths.clear()
    time.sleep(20)
    bench.report("trees read in 20 idle seconds", sum(path.endswith("/tree") for path in server.paths), "", at_most=30)
    bench.report("page texts read in them", sum("/pages/" in path for path in server.paths), "", at_most=0)


class StandIn(loopback.Server):
    """So many banks of so many pages. Each page is one of the texts in sections, with twenty words of its own."""

    token = "none"

    def __init__(self, texts, banks, each):
        self.texts, self.banks, self.each, self.paths = texts, banks, each, []
        super().__init__(StandInHandler)

    def node(self, number):
        name = " ".join(re.findall(r"[a-z]{6,}", self.texts[number % len(self.texts)])[:2]).capitalize()
        page = {"id": f"kp-{number}", "kind": "page", "name": f"{name} {number}", "description": QUESTION}
        return page | {"timestamp": "2026-01-01T00:00:00Z"}

    def page(self, number):
        dice = random.Random(number)
        blocks = self.texts[number % len(self.texts)].split("\n\n")
        blocks.append(" ".join("".join(dice.choices("etaoinshrdlucmfwypvbgk", k=9)) for _ in range(20)))
        body = "\n\n".join(f"## Part {n}\n\n{block}" if n % 3 == 0 else block for n, block in enumerate(blocks))
        return self.node(number) | {"body": body, "markdown": body}


class StandInHandler(loopback.Handler):
    def do_GET(self):
        server, path = self.server, self.path.partition("?")[0]
        server.paths.append(path)
        if path.endswith("/banks"):
            value = {"banks": [{"bank_id": f"repo-{n}"} for n in range(server.banks)], "total": server.banks}
        elif found := re.search(r"repo-(\d+)/knowledge-base/tree", path):
            first = int(found[1]) * server.each
            value = {"roots": [server.node(number) for number in range(first, first + server.each)]}
        elif found := re.search(r"/pages/kp-(\d+)", path):
            value = server.page(int(found[1]))
        else:
            return self.reply(503, b'{"detail": "The stand-in has only trees and pages."}')
        return self.reply(200, json.dumps(value).encode())
