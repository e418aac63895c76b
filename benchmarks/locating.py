"""Whether search leads to the files that a change will touch, beside BM25 over all the source.

BENCHMARK_REPO is explored as it was 200 commits ago. Each later commit that changes a source file of that time is a
query: its subject is searched for, and counts as found if a file that it changed is among the first five.
"""

import math
import re
import statistics
from collections import Counter, defaultdict
from functools import cache

from benchmarks.survey import git
from dashboard.git.snapshot import Snapshot
from explorer.survey.pages.guides import is_source
from pages.search.index import analysis
from pages.search.query.parsing import COMMON_WORDS

COMMITS, FIRST = 200, 5
JSON = {"accept": "application/json"}

_stem = cache(analysis.stem)


def run(bench):
    start, later = _later_commits(bench.repo, 20 if bench.quick else COMMITS)
    with Snapshot(bench.repo, commit=start) as snapshot:
        sources = dict(snapshot.read_many([*filter(is_source, snapshot.files)]))
    cases = [(subject, changed) for subject, changed in later if changed & sources.keys()]
    print(f"  {bench.repo.name}: {len(sources):,} source files, changed by {len(cases)} of {len(later)} later commits")
    bank = bench.bank()
    bench.command("explore", bench.repo, "--ref", start, "--bank", bank, "--no-follow", "--max-facts", "20")
    bench.command("sync", bank)

    def ours(subject):
        answer = bench.web.get("/search/", {"q": subject, "bank": bank}, headers=JSON).json()
        assert answer["index"]["complete"], answer["notices"]
        return answer

    def found(answers):
        firsts = ([*dict.fromkeys(paths)][:FIRST] for paths in answers)
        return 100 * statistics.mean(
            bool(changed & {*first}) for (_, changed), first in zip(cases, firsts, strict=True)
        )

    rank = _bm25(sources)
    baseline = {"baseline": found(rank(subject) for subject, _ in cases) or math.nan, "against": "BM25"}
    answers = [ours(subject) for subject, _ in cases]
    print(f"  {sum(bool(answer['banks']['failed']) for answer in answers)} searches lacked the server's ranks")
    results = [answer["results"] for answer in answers]
    every = found([path for hit in hits for path in hit["files"]] for hits in results)
    bench.report("a changed file is among the first five", every, "%", **baseline, at_least=None if bench.quick else 1)
    few = found([path for hit in hits[:FIRST] for path in hit["files"][:3]] for hits in results)
    bench.report("from three files of each of five results", few, "%", **baseline)


def _later_commits(repo, count):
    """The newest commit of the main line that so many have followed, and the subject and paths of each of those."""
    for start in git(repo, "rev-list", "--first-parent", "HEAD").decode().split():
        if int(git(repo, "rev-list", "--count", "--no-merges", f"{start}..HEAD")) >= count:
            break
    log = git(repo, "log", "--no-merges", "--no-renames", "--name-only", "--format=%x00%s", f"{start}..HEAD")
    records = (record.split("\n") for record in log.decode(errors="replace").split("\0")[1:])
    return start, [(subject, {*filter(None, paths)}) for subject, *paths in records][-count:]


def _words(text):
    """Identifiers by their parts, stemmed, without the commonest words."""
    parts = map(str.lower, re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text))
    return [_stem(part) for part in parts if len(part) > 1 and part not in COMMON_WORDS]


def _bm25(sources, k1=1.2, b=0.75):
    """A function that ranks the files, each by its path and all its text."""
    counts = {path: Counter(_words(f"{path} {text.decode(errors='replace')}")) for path, text in sources.items()}
    usual = statistics.mean(words.total() for words in counts.values())
    postings = defaultdict(dict)
    for path, words in counts.items():
        damping = k1 * (1 - b + b * words.total() / usual)
        for word, times in words.items():
            postings[word][path] = times * (k1 + 1) / (times + damping)

    def rank(query):
        scores = Counter()
        for holders in (postings[word] for word in dict.fromkeys(_words(query))):
            rarity = math.log(1 + (len(counts) - len(holders) + 0.5) / (len(holders) + 0.5))
            scores.update({path: rarity * weight for path, weight in holders.items()})
        return [path for path, _ in scores.most_common(FIRST)]

    return rank
