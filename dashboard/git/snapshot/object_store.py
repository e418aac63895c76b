"""Reading a repo's objects so that nothing of the repo's choosing runs.

A repo's config can name programs: hooks, fsmonitor, filters, textconv, a signature checker, a remote to fetch missing
objects from. Switching them off one by one would miss the next that git gains, so objects are read through an empty git
directory of our own that borrows only the repo's object folder. git never sees the repo's config there.
"""

import shutil
import subprocess
import tempfile
import threading
import weakref
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from dashboard.git import process as git
from dashboard.git.errors import GitFailed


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
        objects = {"GIT_DIR": str(git_dir), "GIT_OBJECT_DIRECTORY": str(common_dir / "objects")}
        self._env = git.isolated_environment() | objects

    @contextmanager
    def streaming(self, *args: str, stdin: IO[bytes] | int = subprocess.DEVNULL) -> Iterator[IO[bytes]]:
        """git's output as it comes, to be read to its end. Leaving the block by an exception stops git."""
        with git.start(*args, env=self._env, cwd=self.scratch, stdin=stdin) as process:
            assert process.stdout and process.stderr
            try:
                yield process.stdout
                stderr = process.stderr.read()
                if process.wait():
                    raise GitFailed(stderr)
            finally:
                process.kill()

    def run(self, *args: str, stdin: bytes = b"", accept: tuple[int, ...] = (0,)) -> bytes:
        return git.run(*args, env=self._env, cwd=self.scratch, stdin=stdin, accept=accept)

    def read(self, name: str) -> tuple[str, bytes] | None:
        """An object's full id and content, or None when this copy of the repo lacks it."""
        with self._lock:
            if not self._readers:
                self._readers.append(git.start("cat-file", "--batch", env=self._env, cwd=self.scratch))
            reader = self._readers[0]
            assert reader.stdin and reader.stdout
            reader.stdin.write(name.encode() + b"\n")
            reader.stdin.flush()
            header = reader.stdout.readline().split()
            if not header:
                raise GitFailed(self._readers.pop().communicate()[1])
            if header[-1] in (b"missing", b"ambiguous"):
                return None
            return header[0].decode(), reader.stdout.read(int(header[2]) + 1)[:-1]

    def read_many(self, names: Iterable[str]) -> Generator[bytes | None, None, None]:
        """Like `read` for each name in turn, with git working ahead instead of waiting to be asked."""
        with tempfile.TemporaryFile(dir=self.scratch) as requests:
            requests.write("".join(f"{name}\n" for name in names).encode())
            requests.seek(0)
            with self.streaming("cat-file", "--batch", "--buffer", stdin=requests) as output:
                while header := output.readline().split():
                    yield output.read(int(header[2]) + 1)[:-1] if len(header) == 3 else None

    def close(self) -> None:
        self._finalizer()


def _release(scratch: Path, readers: list[subprocess.Popen[bytes]]) -> None:
    for reader in readers:
        with reader:
            reader.kill()
    shutil.rmtree(scratch, ignore_errors=True)
