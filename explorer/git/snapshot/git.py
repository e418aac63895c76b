"""Running git so that nothing of the repo's choosing runs.

A repo's config can name programs: hooks, fsmonitor, filters, textconv, a signature checker, a remote to fetch missing
objects from. Switching them off one by one would miss the next that git gains, so objects are read through an empty git
directory of our own that borrows only the repo's object folder. git never sees the repo's config there.
"""

import os
import shutil
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Generator, Iterable, Mapping
from pathlib import Path
from typing import IO

from explorer.git.snapshot.errors import GitFailed, GitMissing

TIMEOUT_SECONDS = 120


def start(
    *args: str, env: Mapping[str, str] | None = None, cwd: Path | None = None, stdin: IO[bytes] | None = None
) -> subprocess.Popen[bytes]:
    program = shutil.which("git")
    if program is None:
        raise GitMissing("git is not installed, or not on the PATH. Install it to explore a repo.")
    environment = {
        **{name: os.environ[name] for name in ("PATH", "SYSTEMROOT") if name in os.environ},
        "LC_ALL": "C",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_ALLOW_PROTOCOL": "",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_NO_REPLACE_OBJECTS": "1",
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_FLUSH": "0",
        **(env or {}),
    }
    pipe = subprocess.PIPE
    return subprocess.Popen([program, *args], stdin=stdin or pipe, stdout=pipe, stderr=pipe, env=environment, cwd=cwd)


def finish(process: subprocess.Popen[bytes], stdin: bytes = b"", accept: tuple[int, ...] = (0,)) -> bytes:
    with process:
        try:
            output, complaint = process.communicate(stdin, timeout=TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            raise GitFailed(f"git did not answer within {TIMEOUT_SECONDS} seconds.") from None
    if process.returncode not in accept:
        raise failure(complaint)
    return output


def failure(complaint: bytes) -> GitFailed:
    lines = complaint.decode(errors="replace").strip().splitlines() or ["it gave no reason"]
    cause = next((line for line in lines if line.startswith("fatal: ")), lines[-1]).removeprefix("fatal: ")
    return GitFailed(f"git could not read the repo: {cause.rstrip('.')}.")


class ObjectStore:
    """A repo's objects, cut off from its config, hooks, refs, index and working files."""

    def __init__(self, common_dir: Path, *, sha256: bool) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="hindsight-snapshot-"))
        self._readers: list[subprocess.Popen[bytes]] = []
        self._lock = threading.Lock()
        self._finalizer = weakref.finalize(self, _release, self.scratch, self._readers)
        git_dir = self.scratch / ".git"
        (git_dir / "refs").mkdir(parents=True)
        (git_dir / "HEAD").write_text("ref: refs/heads/none\n")
        # Left alone, git maps whole packs into memory, which on a large repo is most of what a survey would use.
        config = "[core]\npackedGitWindowSize = 16m\npackedGitLimit = 128m\ndeltaBaseCacheLimit = 64m\n"
        if sha256:
            config += "repositoryFormatVersion = 1\n[extensions]\nobjectFormat = sha256\n"
        (git_dir / "config").write_text(config)
        if (common_dir / "shallow").is_file():
            shutil.copyfile(common_dir / "shallow", git_dir / "shallow")
        self._env = {"GIT_DIR": str(git_dir), "GIT_OBJECT_DIRECTORY": str(common_dir / "objects")}

    def start(self, *args: str) -> subprocess.Popen[bytes]:
        return start(*args, env=self._env, cwd=self.scratch)

    def run(self, *args: str, stdin: bytes = b"", accept: tuple[int, ...] = (0,)) -> bytes:
        return finish(self.start(*args), stdin, accept)

    def read(self, name: str) -> tuple[str, bytes] | None:
        """An object's full id and content, or None when this copy of the repo lacks it."""
        with self._lock:
            if not self._readers:
                self._readers.append(self.start("cat-file", "--batch"))
            reader = self._readers[0]
            assert reader.stdin and reader.stdout
            reader.stdin.write(name.encode() + b"\n")
            reader.stdin.flush()
            header = reader.stdout.readline().split()
            if not header:
                raise failure(self._readers.pop().communicate()[1])
            if header[-1] in (b"missing", b"ambiguous"):
                return None
            return header[0].decode(), reader.stdout.read(int(header[2]) + 1)[:-1]

    def read_many(self, names: Iterable[str]) -> Generator[bytes | None, None, None]:
        """Like `read` for each name in turn, with git working ahead instead of waiting to be asked."""
        with tempfile.TemporaryFile(dir=self.scratch) as requests:
            requests.write("".join(f"{name}\n" for name in names).encode())
            requests.seek(0)
            with start("cat-file", "--batch", "--buffer", env=self._env, cwd=self.scratch, stdin=requests) as process:
                assert process.stdout and process.stderr
                try:
                    while header := process.stdout.readline().split():
                        yield process.stdout.read(int(header[2]) + 1)[:-1] if len(header) == 3 else None
                    complaint = process.stderr.read()
                    if process.wait():
                        raise failure(complaint)
                finally:
                    process.kill()

    def close(self) -> None:
        self._finalizer()


def _release(scratch: Path, readers: list[subprocess.Popen[bytes]]) -> None:
    for reader in readers:
        with reader:
            reader.kill()
    shutil.rmtree(scratch, ignore_errors=True)
