"""What was read of a commit, and what was not."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

NAMED_PLACES = 50


class Reason(StrEnum):
    EXCLUDED = "excluded by you"
    SECRET = "may hold secrets"
    AGENT = "agent instructions or configuration"
    IGNORED = "ignored by git"
    BUILD_OUTPUT = "build output"
    BINARY = "binary"
    SYMLINK = "symbolic link"
    SUBMODULE = "submodule"
    BAD_NAME = "name is too long or not plain UTF-8 text"
    ABSENT = "not in this clone"
    TOO_LARGE = "over the size cap for one file"
    FILE_CAP = "over the cap on files"
    BYTE_CAP = "over the cap on bytes"
    TIME_CAP = "over the cap on time"


CAPS = frozenset({Reason.TOO_LARGE, Reason.FILE_CAP, Reason.BYTE_CAP, Reason.TIME_CAP})


@dataclass(frozen=True)
class CoverageGap:
    reason: Reason
    files: int
    paths: tuple[str, ...]  # the files, or their folders (ending in /) when there are too many to list


@dataclass(frozen=True)
class Coverage:
    """`dataclasses.asdict` of this is valid JSON."""

    files_total: int
    files_included: int
    bytes_included: int
    not_read: tuple[CoverageGap, ...]
    files_parsed: int = 0
    commits_read: int = 0
    notes: tuple[str, ...] = ()  # sentences: a shallow clone, syntax errors, history cut short

    @property
    def capped(self) -> bool:
        return any(gap.reason in CAPS for gap in self.not_read)


def gaps(left_out: Mapping[str, Reason]) -> tuple[CoverageGap, ...]:
    by_reason = defaultdict(list)
    for path, reason in left_out.items():
        by_reason[reason].append(path)
    return tuple(
        CoverageGap(reason, len(by_reason[reason]), places(by_reason[reason]))
        for reason in Reason
        if reason in by_reason
    )


def places(paths: list[str], limit: int = NAMED_PLACES) -> tuple[str, ...]:
    """Names that cover all of `paths`: the files themselves, or the deepest folders that keep the list short."""
    if len(paths) <= limit:
        return tuple(sorted(paths))
    split = [path.split("/") for path in paths]
    for depth in (4, 3, 2, 1):
        folders = Counter("/".join(parts[:-1][:depth] or ["."]) + "/" for parts in split)
        if len(folders) <= limit:
            break
    return tuple(sorted(folders))
