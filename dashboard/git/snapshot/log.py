"""Reading commits from `git log`, with their messages masked."""

import re
from collections.abc import Generator
from typing import NamedTuple

from dashboard.git.snapshot.masking import mask_bytes
from dashboard.git.snapshot.object_store import ObjectStore
from dashboard.text import decode

SHORT_HASH = 8
MAX_MESSAGE = 20_000
# No message or path holds a NUL and no path is empty, so two NULs and a hash can only be the start of a commit.
_FORMAT = "--format=%x00%x00%H %at %P%n%aN%n%B"
_START = re.compile(rb"\0\0(?=[0-9a-f]{40,64} )")


class Commit(NamedTuple):
    hash: str
    time: int  # when it was written, in seconds since the epoch
    author: str
    subject: str
    body: str
    paths: tuple[str, ...]  # empty for a merge
    is_merge: bool
    decodes: bool = True  # if not, its message has U+FFFD in places

    @property
    def short(self) -> str:
        return self.hash[:SHORT_HASH]


def read_log(store: ObjectStore, *args: str) -> Generator[Commit, None, None]:
    """Commits as git finds them, newest first. Closing the generator stops git."""
    with store.streaming("--literal-pathspecs", "log", "-z", "--name-only", "--no-renames", _FORMAT, *args) as output:
        pending = b""
        while chunk := output.read(1 << 16):
            *records, pending = _START.split(pending + chunk)
            yield from _parse([record for record in records if record])
        yield from _parse([pending] if pending else [])


def decodes(data: bytes) -> bool:
    try:
        decode(data)
    except UnicodeDecodeError:
        return False
    return True


def _parse(records: list[bytes]) -> Generator[Commit, None, None]:
    parts = [record.partition(b"\0") for record in records]
    # Few messages hold a secret, and one search of many is far cheaper than many searches of one.
    as_batch = b"\n\0\n".join(head for head, _, _ in parts)
    clean = mask_bytes(as_batch) == as_batch
    for head, _, names in parts:
        ids, author, message = [*head.split(b"\n", 2), b"", b""][:3]
        commit, time, *parents = ids.decode().split(" ")
        message = message if clean else mask_bytes(message)
        text = message.decode(errors="replace")[:MAX_MESSAGE].replace("\r\n", "\n").replace("\r", "\n")
        subject, _, body = text.strip().partition("\n")
        paths = tuple(filter(None, names.removeprefix(b"\n").decode(errors="replace").split("\0")))
        written = int(time) if time.isdigit() and len(time) < 12 else 0
        name = author.decode(errors="replace")
        yield Commit(
            commit, written, name, subject.strip(), body.strip("\n"), paths, len(parents) > 1, decodes(message)
        )
