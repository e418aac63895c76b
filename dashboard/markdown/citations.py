"""How inline code that links somewhere is drawn: short, since a page may cite lines in every sentence."""

import re
from collections import Counter
from collections.abc import Iterable
from html import escape
from typing import Self

_LINES = re.compile(r"(?P<path>[^:]+):[0-9]+(?:[-–][0-9]+)?")
#: Files that are known by their folder.
_NAMELESS = re.compile(r"(index|__init__|mod|route|page)\.\w+")


class Openable(str):
    """A citation's URL, with a second one that gives the cited lines as a fragment when asked `?at=` the citation."""

    excerpts: str

    def __new__(cls, url: str, excerpts: str) -> Self:
        made = super().__new__(cls, url)
        made.excerpts = excerpts
        return made


def spare_folders(codes: Iterable[str]) -> dict[str, str]:
    """For each citation of lines, the start of its path that is not needed to tell its file from the others."""
    paths = {code: match["path"] for code in codes if (match := _LINES.fullmatch(code))}
    endings = {path: _endings(path) for path in paths.values()}
    uses = Counter(ending for each in endings.values() for ending in each)

    def shown(path: str) -> str:
        return next((end for end in endings[path] if uses[end] == 1 and not _NAMELESS.fullmatch(end)), path)

    return {code: path.removesuffix(shown(path)) for code, path in paths.items()}


def _endings(path: str) -> list[str]:
    """The file's name, then that with one folder, and so on."""
    names = path.rsplit("/", 8)
    return ["/".join(names[-count:]) for count in range(1, len(names) + 1)]


def link(code: str, spare: str, url: str) -> str:
    """The spare folders stay in the text, for copying and for screen readers. The stylesheet hides them."""
    text = f"<span>{escape(spare)}</span>{escape(code.removeprefix(spare))}" if spare else escape(code)
    opens = f' data-excerpts="{escape(url.excerpts)}"' if isinstance(url, Openable) else ""
    title = f' title="{escape(code)}"' if spare else ""
    return f'<a class="citation" href="{escape(url)}"{title}{opens} rel="noreferrer"><code>{text}</code></a>'
