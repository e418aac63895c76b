"""Spoils the files of an index that is open."""

from contextlib import suppress
from pathlib import Path

from tests.support.waiting import eventually


def overwrite(folder, pattern, change):
    """In place, but only once nothing reads them: cutting a mapped file short under a reader kills the process."""
    # Twice, since a watcher may start its reader just after the threads were listed.
    eventually(lambda: not _tantivy_is_reading() and not _tantivy_is_reading())
    files = list(folder.glob(pattern))
    assert files
    for file in files:
        file.write_bytes(change(file.read_bytes()))


def _tantivy_is_reading():
    """On opening an index, tantivy's watcher has the files read once more in a thread. No option turns that off."""
    for thread in Path("/proc/self/task").glob("*"):
        with suppress(FileNotFoundError, ProcessLookupError):
            _, name, state = (thread / "stat").read_text().split()[:3]
            if name == "(watch-callbacks)" or (name.startswith("(thread-tantivy") and state != "S"):
                return True
    return False
