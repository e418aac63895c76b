"""Turning a page's citations, and its mentions of other pages, into Markdown links."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from posixpath import relpath
from urllib.parse import quote, urlsplit

from explorer.citations import forges, syntax
from explorer.survey.docs import texts
from explorer.survey.results import MENTION, mentioned

_FENCE = re.compile(r"(?:> )?(`{3,})[^`]*")


@dataclass(frozen=True)
class Linker:
    files: Mapping[str, str]  # by the page's name
    place: Path | None  # of the wiki, from the repo's root
    forge: str
    ref: str  # what the forge calls the surveyed branch

    def linked(self, markdown: str) -> str:
        lines, fence = [], ""
        for line in markdown.split("\n"):
            ticks = found[1] if (found := _FENCE.fullmatch(line)) else ""
            lines.append(line if fence or ticks else MENTION.sub(self._link, line))
            fence = "" if ticks == fence else fence or ticks
        return "\n".join(lines)

    def _link(self, match: re.Match[str]) -> str:
        if file := self.files.get(mentioned(match)):
            return f"[{match['name']}]({file})"
        citation = syntax.parse(match[0]) if match[0].startswith("`") else None
        address = self._address(citation) if citation else None
        return f"[{match[0]}]({address})" if address else match[0]

    def _address(self, citation: syntax.Citation) -> str | None:
        if isinstance(citation, syntax.LineRange):
            if self.place is not None:
                return _relative(citation, self.place)
            if urlsplit(self.forge).hostname == "dev.azure.com":  # its links to lines take only a commit's hash
                return None
        return forges.link(self.forge, quote(self.ref), citation)


def _relative(cited: syntax.LineRange, place: Path) -> str:
    # A forge draws a document without line numbers unless asked for the plain text.
    plain = "?plain=1" if texts.is_document(cited.path) else ""
    lines = f"#L{cited.start}" + (f"-L{cited.end}" if cited.end != cited.start else "")
    return quote(relpath(f"/{cited.path}", f"/{place.as_posix()}")) + plain + lines
