"""Short names for components whose paths are mostly scaffolding."""

import re
from collections.abc import Iterator

_SCAFFOLDING = re.compile(r"(?i)src|main|java|kotlin|scala|lib|sources?|com|org|net|io|internal|pkg")


def plain_names(key: str) -> Iterator[str]:
    """Ever longer names, so that the first which is free can be taken."""
    first, *rest = re.findall(r"(?:^@[^/]+/)?[^/]+", key) or [key]
    if len(rest) > 1:
        *between, last = rest
        between = [part for part in between if not _SCAFFOLDING.fullmatch(part)]
        head = [] if _SCAFFOLDING.fullmatch(first) else [first]
        # A package's root namespace often repeats its name, as in till/jvmMain/kotlin/till3.
        tail = [] if head and (last.startswith(first) or last in ("java", "kotlin", "src")) else [last]
        for middle in ([], between[:1], between[-1:], between):
            yield " ".join([*head, *middle, *tail])
    elif rest and first in ("app", "src") and rest[0][0].isupper():  # a namespace under a folder that holds them all
        yield rest[0]
    yield key


def spelling(name: str) -> str:
    """Names go into page names, which must differ in more than letter case and punctuation."""
    return " ".join(re.split(r"[/\s`“”]+", name.lstrip("@"))).casefold()
