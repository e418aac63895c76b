"""The decision records of a repo: on Key decisions while they fit there, else on a page of their own."""

from explorer.survey.code.inventory import Inventory
from explorer.survey.docs import records
from explorer.survey.docs.records import MAX_RECORDS, DecisionRecord
from explorer.survey.pages import entries
from explorer.survey.pages.builder import PageBuilder, cited_quote
from explorer.survey.pages.entries import Entry
from explorer.survey.pages.markup import cite, listed, mention, quoted, text
from explorer.survey.pages.unread import not_read
from pages.standard_pages import DECISIONS

ROOM = 7_000
HEADING = "Decision records"


class Records:
    def __init__(self, inventory: Inventory) -> None:
        self._name = inventory.name
        paths = records.record_paths(inventory)
        readable = [path for path in paths if path in inventory.roles]
        self._found = records.decision_records(inventory, readable[-MAX_RECORDS:])[::-1]
        self._gaps = not_read(inventory, paths[-MAX_RECORDS:])
        if len(readable) > MAX_RECORDS:
            self._gaps += f" Only the last {MAX_RECORDS} records were read."
        self._entries = list(map(_entry, self._found))

    @property
    def titles(self) -> list[str]:
        """Of those in force, newest first."""
        return [record.title for record in self._found if not (record.superseded or record.undecided)]

    def write(self, builder: PageBuilder) -> list[PageBuilder]:
        """Adds the section, and gives the sub-page if one is needed."""
        if entries.size(self._entries) <= ROOM:
            entries.add_list(builder, HEADING, self._entries)
            builder.paragraph(self._gaps.strip())
            return []
        page = PageBuilder(self._name, DECISIONS, "written records", HEADING)
        page.paragraph(f"What each decision record of {text(self._name)} settles and why{entries.such_as(self.titles)}")
        entries.add_list(page, "Newest first", self._entries)
        builder.heading(HEADING)
        builder.paragraph(f"{mention(page.name)} says what each one settles and why. The newest come first.")
        titles = (entry._replace(markdown=entry.markdown.partition("\n")[0]) for entry in self._entries)
        for entry in entries.fitting(titles, ROOM * 2 // 3):
            builder.bullet(entry.markdown)
            builder.fact(entry.fact, entry.weight, entry.date)
        builder.paragraph(self._gaps.strip())
        return [page]


def _entry(record: DecisionRecord) -> Entry:
    status = text(record.status)
    if record.successor:
        status = f"**Superseded** by {_link(record.successor)}"
    elif record.superseded:
        status = f"**Superseded** ({status})"
    amended = f"amended by {listed(map(_link, record.amendments))}" if record.amendments else ""
    details = ", ".join(filter(None, [record.date, status, amended, cite(record.path, record.line)]))
    labelled = (
        ("Proposed" if record.undecided else "Decided", record.decision),
        ("Says", record.summary),
        ("Why", record.reason),
    )
    parts = [f"{label}: {cited_quote(quote)}" for label, quote in labelled if quote]
    head = f"**{quoted(record.title)}** ({details})"
    weight = 0.5 if record.superseded or record.undecided else 0.95
    return Entry("\n  - ".join([head, *parts]), " ".join(["decision record", f"{head}.", *parts]), weight, record.date)


def _link(record: DecisionRecord) -> str:
    return f"{quoted(record.title)} {cite(record.path, record.line)}"
