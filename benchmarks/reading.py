"""The reader: a first load's weight and speed, clicks, warm views, many readers, idle tabs, memory and growth."""

import itertools
import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

from dashboard.hindsight.archive_format import ArchiveFolder, ArchivePage, new_id
from tests.support import browser

READERS = 50
#: Seconds that a reader spends on a page before opening the next. People take longer.
READING_SECONDS = 2
#: From the pointer reaching a row to the click. The page is asked for meanwhile.
AIMING_MILLISECONDS = 200
WORDS = "cache queue retry token schema index worker deploy budget ledger cursor shard replica quota".split()  # noqa: SIM905
TEXT_IS_PAINTED = """() => new Promise((done) => new PerformanceObserver((list) => done(list.getEntries()[0].startTime))
    .observe({type: "largest-contentful-paint", buffered: true}))"""
#: Notes in each document when a frame with each page's text was first drawn.
WATCH_TEXT = """window.drawn = {};
new MutationObserver(() => {
    const name = document.querySelector(".prose") && document.querySelector("h1").textContent;
    if (!name || name in drawn) return;
    drawn[name] = 0;
    requestAnimationFrame(() => setTimeout(() => (drawn[name] = performance.now())));
}).observe(document, {childList: true, subtree: true});
addEventListener("pointerdown", (event) => (window.began = event.timeStamp), true);"""


def run(bench):
    small, large = (40, 120) if bench.quick else (500, 2000)
    banks = {size: Bank(bench, size) for size in (large // 10, small, large)}
    bench.command("sync")
    dashboard = bench.dashboard()
    first_load(bench, dashboard, banks[small])
    tree_clicks(bench, dashboard, banks[small])
    warm = {size: warm_view(bench, dashboard, bank) for size, bank in banks.items()}
    tree_call = bench.time(banks[large].bare_tree)
    bench.report(f"Warm page view, {large:,} pages", warm[large], baseline=tree_call, against="tree call", at_most=0.1)
    bench.report("Warm page view, ten times the pages", warm[large], baseline=warm[large // 10], at_most=10)
    many_readers(bench, dashboard, banks[large])
    browse(dashboard, banks.values())
    bench.report("Resident memory after browsing", dashboard.resident_megabytes(), "MB", at_most=150)


class Bank:
    """Pages of about 2 kB, 25 to a folder."""

    def __init__(self, bench, size):
        self.id, self.size, self._server = bench.bank("reading"), size, bench.server
        chance = random.Random(size)

        def words(count):
            return " ".join(chance.choices(WORDS, k=count))

        self.pages = []
        for first in range(0, size, 100):
            folders = [ArchiveFolder(new_id("kf"), f"{words(2)} {first + n}") for n in range(4)]
            pages = [
                ArchivePage(
                    new_id("kp"),
                    new_id("mm"),
                    f"{words(3)} {n}",
                    f"How does the {words(6)} work?",
                    "\n\n".join(f"## {words(2)}\n\n{words(40)} `{words(1)}`.\n\n- {words(25)}" for _ in range(4)),
                    folders[n % 100 // 25].id,
                    [f"area:{words(1)}"],
                )
                for n in range(first, min(first + 100, size))
            ]
            self._server.client.archive.write(self.id, folders=folders, pages=pages)
            self.pages += [page.id for page in pages]

    def path(self, number):
        return f"/banks/{self.id}/pages/{self.pages[number % self.size]}/"

    def bare_tree(self):
        self._server.http.get(f"/v1/default/banks/{self.id}/knowledge-base/tree").raise_for_status()

    def bare_page(self):
        self._server.http.get(f"/v1/default/banks/{self.id}/knowledge-base/pages/{self.pages[0]}").raise_for_status()


def first_load(bench, dashboard, bank):
    """Each load is of another page, in a new browser profile."""
    paints = []
    with browser.chromium() as chromium:
        for number in range(9):
            with chromium.new_context(viewport={"width": 1280, "height": 900}) as profile:
                page, requests = profile.new_page(), []
                page.goto(f"{dashboard.url}/healthz")  # Starts the renderer, which loads none of our files.
                page.on("requestfinished", lambda request, requests=requests: requests.append(request))
                time.sleep(0.5)
                page.goto(dashboard.url + bank.path(number * 37), wait_until="networkidle")
                paints.append(page.evaluate(TEXT_IS_PAINTED) / 1000)
                weights = [(request.resource_type, _kilobytes(request, "response")) for request in requests]
                if number == 8:
                    with page.expect_request_finished(lambda request: "seen=" in request.url) as poll:
                        pass
                    idle = _kilobytes(poll.value, "response")
    name = f"First load, {bank.size} pages"
    bench.report(f"{name}: transferred", sum(size for _, size in weights), "kB", at_most=80)
    bench.report(f"{name}: script", sum(size for kind, size in weights if kind == "script"), "kB", at_most=30)
    bench.report(f"{name}: requests", len(weights), "", at_most=6)
    tree_call = bench.time(bank.bare_tree, repeat=9)
    bench.report(
        f"{name}: text visible", statistics.median(paints), baseline=tree_call, against="tree call", at_most=1.5
    )
    bench.report("An idle tab's poll", idle, "kB", at_most=1)


def tree_clicks(bench, dashboard, bank):
    """Full loads and clicks take turns in one warm tab, each to a page that has not been opened yet."""
    loads, clicks = [], {AIMING_MILLISECONDS: [], 0: []}
    with browser.chromium() as chromium, chromium.new_context(viewport={"width": 1280, "height": 900}) as profile:
        page = profile.new_page()
        page.add_init_script(WATCH_TEXT)

        def seconds_until(name):
            page.wait_for_function("name => drawn[name]", arg=name, polling=200)
            page.wait_for_timeout(500)  # For the sources, which would otherwise slow the next one.
            return page.evaluate("name => drawn[name] - (window.began ?? 0)", name) / 1000

        for number, aiming in enumerate([*clicks] * (2 if bench.quick else 12)):
            page.mouse.move(0, 0)
            page.goto(dashboard.url + bank.path(number * 29 + 1))
            loads.append(seconds_until(page.locator("h1").text_content()))
            row = page.locator("#tree li:has(> [aria-current]) ~ li > a, #tree li:has(~ li > [aria-current]) > a").first
            row.scroll_into_view_if_needed()
            name, box = row.locator("span").text_content(), row.bounding_box()
            spot = box["x"] + 20, box["y"] + 10
            if aiming:
                page.mouse.move(*spot)
                page.wait_for_timeout(aiming)
            page.mouse.click(*spot)
            clicks[aiming].append(seconds_until(name))
    name, full = (
        f"A click in the tree, {bank.size} pages",
        {"baseline": statistics.median(loads), "against": "full load"},
    )
    bench.report(name, statistics.median(clicks[AIMING_MILLISECONDS]), **full, at_most=0.4)
    bench.report(f"{name}: with no time to aim", statistics.median(clicks[0]), **full)


def _kilobytes(request, side):
    sizes = request.sizes()
    return (sizes[f"{side}HeadersSize"] + max(sizes[f"{side}BodySize"], 0)) / 1000


def warm_view(bench, dashboard, bank):
    return bench.time(lambda: dashboard.http.get(bank.path(bank.size // 2)).raise_for_status(), repeat=41)


def many_readers(bench, dashboard, bank):
    """The readers start together on an expired tree and open pages for 25 s, while an agent reads from the server."""

    def agent_read(seconds):
        end, reads = time.monotonic() + seconds, []
        while time.monotonic() < end:
            reads.append(bench.time(bank.bare_page, repeat=1, warm_up=0))
            time.sleep(0.1)
        return reads

    def read(reader):
        chance, seen = random.Random(reader), []
        while not finished.is_set():
            began = time.perf_counter()
            try:
                response = http.get(bank.path(chance.randrange(bank.size)))
                good = response.status_code == 200 and "our last copy" not in response.text
            except httpx.HTTPError:
                good = False
            seen.append((good, time.perf_counter() - began))
            finished.wait(chance.uniform(0.5, 1.5) * READING_SECONDS)
        return seen

    alone, finished = agent_read(11), threading.Event()
    with (
        httpx.Client(base_url=dashboard.url, trust_env=False, timeout=120) as http,
        ThreadPoolExecutor(READERS) as pool,
    ):
        readers = pool.map(read, range(READERS))
        beside = agent_read(5 if bench.quick else 25)
        finished.set()
        views = list(itertools.chain(*readers))
    name = f"{READERS} readers"
    bench.report(f"{name}: errors in {len(views)} views", sum(not good for good, _ in views), "", at_most=0)
    bench.report(f"{name}: median view", statistics.median(seconds for _, seconds in views))
    bench.report(f"{name}: slowest view", max(seconds for _, seconds in views))
    median = statistics.median
    bench.report(f"{name}: an agent's page read", median(beside), baseline=median(alone), against="alone", at_most=2)
    bench.report(f"{name}: the agent's slowest read", max(beside))


def browse(dashboard, banks):
    paths = ["/", "/repos/", "/explore/", "/templates/", "/server/", "/search/?q=retry+budget"]
    for bank in banks:
        paths += [f"/banks/{bank.id}/{tab}" for tab in ("", "memories/", "documents/", "operations/", "spend/")]
        paths += [bank.path(number) for number in range(100)]
    for path in paths:
        dashboard.http.get(path).raise_for_status()
