"""Shared and exclusive file locks, which last until the file is closed or its process dies."""

import sys
from pathlib import Path
from typing import BinaryIO

SUPPORTED = sys.platform != "win32"

if sys.platform != "win32":
    import fcntl


def take(path: Path, *, shared: bool = False) -> BinaryIO | None:
    """The open, locked file, or None if somebody else's lock is in the way."""
    file = path.open("ab")
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        return None
    return file


def is_free(path: Path, *, shared: bool = False) -> bool:
    file = take(path, shared=shared)
    if file:
        file.close()
    return file is not None
