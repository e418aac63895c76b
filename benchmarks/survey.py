"""The survey without a model: its cost against bare parsing, how it scales, and whether it finds planted decisions.

BENCHMARK_REPO should be a real repo of 5,000 files or more. BENCHMARK_DECISIONS names a JSON list of commits, each with
a `file`, a `subject` and a `body`, to plant in the history of BENCHMARK_DECISIONS_REPO (or else of the same repo).
No repo is changed: commits go into clones in the scratch folder.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from dashboard.git.snapshot import Snapshot
from explorer.survey import survey
from explorer.survey.cache import SurveyCache
from explorer.survey.code.inventory import Inventory
from explorer.survey.languages import reader, reader_for
from explorer.survey.progress import ProgressTracker

IDENTITY = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid")
ONE_SURVEY = (
    "import sys; from pathlib import Path;"
    "from dashboard.git.snapshot import Snapshot; from explorer.survey import survey;"
    "survey(Snapshot(sys.argv[1]), cache_dir=Path(sys.argv[2]))"
)


def run(bench):
    repo = clone(bench.repo, bench.folder / "large")
    repeat = 1 if bench.quick else 4

    def fresh_cache():
        return Path(tempfile.mkdtemp(dir=bench.folder))

    def best(*works):
        """The shortest time of each. They take turns, so that a busy spell of the machine does not fall on one."""
        rounds = [[bench.time(work, 1, warm_up=0) for work in works] for _ in range(repeat)]
        return [min(times) for times in zip(*rounds, strict=True)]

    parsed, total = parsed_files(repo)
    print(f"  {bench.repo.name}: {total:,} files, of which {len(parsed):,} are the product's code and are parsed")
    parsing, logging, first = best(
        lambda: [reader.parse(*file).type for file in parsed.values()],
        lambda: git(repo, "log", "--name-only", "--no-renames"),
        lambda: explore(repo, fresh_cache()),
    )
    bench.report("first survey", first, baseline=parsing + logging, against="bare parse and git log", at_most=3)
    bench.report("peak memory, with git's", peak_megabytes(repo, fresh_cache()), "MB", at_most=500)

    cache = fresh_cache()
    explore(repo, cache)
    seconds = []
    for path in sorted(parsed)[:: len(parsed) // repeat + 1]:
        text = git(repo, "show", f"HEAD:{path}") + b"\n"
        fast_import(repo, commit_record("refs/heads/surveyed", "refs/heads/surveyed^0", "Touch a file", path, text))
        seconds.append(bench.time(lambda: explore(repo, cache), 1, warm_up=0))
    bench.report("survey after one more commit", min(seconds), baseline=first, against="first survey", at_most=0.2)

    small, large = without_history(repo, 10), without_history(repo, 1)
    tenth, whole = best(lambda: explore(repo, fresh_cache(), small), lambda: explore(repo, fresh_cache(), large))
    bench.report("ten times the files", whole, baseline=tenth, against="every tenth file", at_most=12)

    if path := os.environ.get("BENCHMARK_DECISIONS"):
        decisions = json.loads(Path(path).read_bytes())
        host = clone(os.environ.get("BENCHMARK_DECISIONS_REPO") or bench.repo, bench.folder / "planted")
        found = found_decisions(plant(host, decisions), decisions)
        bench.report(f"planted decisions found, of {len(decisions)}", found, "", at_least=len(decisions) - 1)
    else:
        print("  planted decisions: skipped, since BENCHMARK_DECISIONS is not set")


def explore(repo, cache=None, commit=None):
    with Snapshot(repo, commit=commit, cache_dir=cache) as snapshot:
        return survey(snapshot, cache_dir=cache)


def git(repo, *arguments, stdin=b""):
    return subprocess.run(["git", *IDENTITY, *arguments], cwd=repo, input=stdin, check=True, capture_output=True).stdout


def clone(source, target):
    git(target.parent, "clone", "--shared", "--no-checkout", Path(source).resolve(), target)
    git(target, "branch", "surveyed")
    git(target, "symbolic-ref", "HEAD", "refs/heads/surveyed")
    return target


def parsed_files(repo):
    """The grammar and text of each file that a survey parses, and the number of files in the repo."""
    with Snapshot(repo) as snapshot:
        inventory = Inventory(
            snapshot, SurveyCache(None, snapshot.repo), ProgressTracker(lambda *_: None, lambda: None, None)
        )
        files = {}
        for path, text in snapshot.read_many([path for path, one in inventory.sources.items() if one.outline.parsed]):
            found = reader_for(inventory.languages[path])(path, text)
            files[path] = found.grammar, found.parseable()
        return files, snapshot.coverage().files_total


def peak_megabytes(repo, cache):
    peak = 0
    with psutil.Popen([sys.executable, "-c", ONE_SURVEY, repo, cache], cwd=Path(__file__).parents[1]) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            time.sleep(0.02)
    assert process.returncode == 0
    return peak / 1e6


def without_history(repo, every):
    """A commit with no parent that holds one in `every` of the repo's files."""
    entries = git(repo, "ls-tree", "-r", "-z", "HEAD").split(b"\0")[:-1][::every]
    git(repo, "read-tree", "--empty")
    git(repo, "update-index", "-z", "--index-info", stdin=b"".join(entry + b"\0" for entry in entries))
    tree = git(repo, "write-tree").decode().strip()
    return git(repo, "commit-tree", "-m", "Start", tree).decode().strip()


def commit_record(branch, parent, message, path, text, when=None, mark=""):
    def data(content):
        return b"data %d\n%s\n" % (len(content), content)

    head = f"commit {branch}\n{mark}committer Benchmark <benchmark@example.invalid> {when or int(time.time())} +0000\n"
    return head.encode() + data(message.encode()) + f"from {parent}\nM 100644 inline {path}\n".encode() + data(text)


def fast_import(repo, stream):
    git(repo, "fast-import", "--force", "--quiet", stdin=stream)


def plant(repo, decisions):
    """Rewrite the history with the decisions spread evenly from its first commits to its last."""
    line = git(repo, "log", "--first-parent", "--reverse", "--format=%H %ct").decode().splitlines()
    stream = git(repo, "fast-export", "--no-data", "--show-original-ids", "--reencode=no", "refs/heads/surveyed")
    for position, decision in enumerate(decisions):
        commit, when = line[(2 * position + 1) * len(line) // (2 * len(decisions))].split()
        found = re.search(rb"mark (:\d+)\noriginal-oid %s\n(?s:.*?)\ndata (\d+)\n" % commit.encode(), stream)
        end = stream.index(b"\n\n", found.end() + int(found[2]) - 1) + 2
        # The planted commit takes over the mark, so that the old commit's children become its own.
        mark, message = found[1].decode(), f"{decision['subject']}\n\n{decision['body']}\n"
        text = f"STEP = {position}\n".encode()
        record = commit_record("refs/heads/surveyed", mark, message, decision["file"], text, when, f"mark {mark}\n")
        stream = stream[:end] + record + stream[end:]
    fast_import(repo, stream)
    return repo


def found_decisions(repo, decisions):
    """How many stand on the decisions page or a sub-page with every word and value, leaving marks for code aside."""

    def bare(text):
        return " ".join(re.sub(r"(?m)^> ?|`", "", text).split())

    pages = [page for page in explore(repo).pages if page.key.startswith("decisions")]
    wanted = [bare(decision["body"]) for decision in decisions]
    print(f"  {sum(body in bare(pages[0].markdown) for body in wanted)} of them are on the main page")
    return sum(any(body in bare(page.markdown) for page in pages) for body in wanted)
