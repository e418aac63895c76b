"""The sections of Initiatives that come from changelogs."""

import re

from dashboard.git.snapshot.coverage import Reason
from explorer.survey.code.inventory import Inventory
from explorer.survey.docs import changelog
from explorer.survey.docs.releases import ChangelogEntry
from explorer.survey.pages.builder import PageBuilder, cited_quote
from explorer.survey.pages.markup import cite, code, listed, quoted, text
from explorer.survey.pages.unread import not_read

UNRELEASED = 14
RELEASED = 10


class Releases:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._paths = changelog.candidates(inventory)
        self._logs = changelog.changelogs(inventory, self._paths)
        self._unreleased = changelog.fragments(inventory, self._paths)
        self._unreleased += [entry for log in self._logs for entry in log.unreleased]

    @property
    def headline(self) -> str:
        latest = [log.latest for log in self._logs if log.latest]
        return f" The latest release in its changelog is {quoted(latest[0].title)}." if len(latest) == 1 else ""

    def write_unreleased(self, builder: PageBuilder) -> None:
        if self._unreleased:
            builder.heading("Not yet released")
            add_entries(builder, self._unreleased, UNRELEASED, 0.85, "not yet released")
        if undated := [entry for log in self._logs for entry in log.undated]:
            builder.heading("In the changelog, above its releases")
            add_entries(builder, undated, UNRELEASED // 2, 0.6, "listed above the releases of the changelog")

    def write_latest(self, builder: PageBuilder) -> None:
        latest = {log.path: log.latest for log in self._logs if log.latest}
        if latest:
            builder.heading("Latest release" if len(latest) == 1 else "Latest releases")
        for path, release in latest.items():
            of_package = f" of {code(path.rpartition('/')[0])}" if len(self._logs) > 1 else ""
            builder.paragraph(f"{quoted(release.title)}{of_package} {cite(path, release.line)}")
            about = f"released in {text(release.title)}{of_package}"
            add_entries(builder, release.entries, max(RELEASED // len(latest), 2), 0.55, about)
        if gaps := self._gaps():
            builder.heading("Changelog")
            builder.paragraph(gaps)

    def _gaps(self) -> str:
        """That there is none is said only if nothing is even named like one."""
        inventory = self._inventory
        left_out = inventory.snapshot.left_out
        unread = not_read(inventory, [path for path in self._paths if left_out.get(path) is not Reason.SYMLINK][:10])
        read = {log.path for log in self._logs} | {entry.quote.path for entry in self._unreleased}
        others = [code(path) for path in self._paths if path in inventory.roles and path not in read]
        if read and (more := [path for path in others if "/changelog." in path.lower()]):
            return f"{unread} See also {listed(more, 8)}.".strip()
        if unread or read:
            return unread
        if others:
            return f"No release could be made out in {listed(others, 3)}."
        if self._paths or changelog.readme_section(inventory) or Reason.EXCLUDED in left_out.values():
            return ""
        return f"The {inventory.noun} keeps no changelog under any of the usual names."


def add_entries(builder: PageBuilder, entries: list[ChangelogEntry], limit: int, weight: float, about: str) -> None:
    shown = sorted(entries, key=lambda entry: bool(re.search(r"(?i)fix|bug", entry.group)))[:limit]
    for group, quote in shown:
        builder.claim(f"{f'{text(group)}: ' if group else ''}{cited_quote(quote)}", weight, about)
    if len(entries) > limit:
        builder.bullet(f"And {len(entries) - limit} more")
