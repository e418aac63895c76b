"""The private folder in which an agent works: the export of one commit, and its history as a file."""

import hashlib
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from django.conf import settings

from dashboard.git.snapshot import Commit, Snapshot
from dashboard.jobs.models import Job

HISTORY_COMMITS, HISTORY_CHARACTERS = 20_000, 4_000_000
SEARCHED_COMMITS, SHOWN_COMMITS = 50_000, 30


@dataclass(frozen=True)
class Workspace:
    export: Path
    scratch: Path
    history: str  # the name of the file of commit messages, inside the export


@contextmanager
def prepared(snapshot: Snapshot, job: Job, check: Callable[[], object]) -> Iterator[Workspace]:
    # In the system's temporary folder, since an agent would pick up the instructions of any repo around ours.
    with tempfile.TemporaryDirectory(prefix=f"{_prefix()}{job.pk}-", ignore_cleanup_errors=True) as folder:
        export, scratch = Path(folder).resolve() / "repo", Path(folder).resolve() / "scratch"
        scratch.mkdir()
        snapshot.export(export, check)
        history = f"commits-{snapshot.commit[:8]}.txt"
        room = HISTORY_CHARACTERS
        with (
            closing(snapshot.log(limit=HISTORY_COMMITS)) as log,
            (export / history).open("w", encoding="utf-8") as file,
        ):
            for commit in log:
                check()
                if (room := room - file.write(_described(commit))) < 0:
                    break
        yield Workspace(export, scratch, history)


def search_log(snapshot: Snapshot, path: str, containing: str) -> str:
    wanted = containing.casefold()
    path = path.strip().removeprefix("./").strip("/")
    if ".." in path.split("/") or "\0" in path:
        return ""
    with closing(snapshot.log(path=path, limit=SEARCHED_COMMITS)) as log:
        found = (commit for commit in log if wanted in f"{commit.subject}\n{commit.body}".casefold())
        return "".join(map(_described, islice(found, SHOWN_COMMITS)))


def sweep() -> None:
    """Remove the exports that killed workers left behind."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_prefix()}*"):
        job = folder.name.removeprefix(_prefix()).partition("-")[0]
        if job.isdecimal() and not Job.objects.filter(pk=job, status=Job.Status.RUNNING).exists():
            shutil.rmtree(folder, ignore_errors=True)


def _prefix() -> str:
    return f"hindsight-explore-{hashlib.sha256(bytes(settings.DATA_DIR)).hexdigest()[:8]}-"


def _described(commit: Commit) -> str:
    day = datetime.fromtimestamp(commit.time, UTC).date()
    more = f" and {len(commit.paths) - 8} more" if len(commit.paths) > 8 else ""
    files = f"Files: {', '.join(commit.paths[:8])}{more}" if commit.paths else ""
    return "\n".join(filter(None, [f"commit {commit.short} {day}", commit.subject, commit.body[:2000], files])) + "\n\n"
