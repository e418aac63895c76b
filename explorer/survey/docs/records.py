"""Decisions that a repo wrote down on purpose: decision records, and the parts of its documents that explain why."""

import re
from dataclasses import dataclass

from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.docs import prose, texts
from explorer.survey.docs.texts import Block, Quote

MAX_RECORDS = 300
_FOLDER = re.compile(
    r"(?i)(?:^|/)(?:adrs?|(?:architecture[_-]|design[_-])?decisions?(?:[_-](?:records|log))?|rfcs?)(?:/|$)"
)
_NOT_A_RECORD = re.compile(r"(?i)readme|index|template")
_FIELD = r"(?im)^[\s*|:_-]*{}[*_]*\s*[:|][\s*_\"']*([^\n|]+)"
_SUCCESSION = re.compile(r"(?im)^[ *>|_-]*(?:status\W{1,6})?(super[sc]ede[sd]|amend(?:s|ed)|replace[sd])\b(.*)")
_WHY = re.compile(
    r"(?i)^why\b|rationale|motivation|philosophy|\bdesign (?:goals|principles|decisions|choices|notes)|non-goals"
    r"|^(?:goals|principles|limitations|trade-?offs)$"
)


@dataclass
class DecisionRecord:
    path: str
    title: str
    line: int
    date: str
    status: str
    decision: Quote | None
    reason: Quote | None
    superseded: bool = False
    successor: "DecisionRecord | None" = None

    @property
    def number(self) -> int | None:
        found = re.search(r"\d{1,9}", self.path.rpartition("/")[2])
        return int(found[0]) if found else None


def decision_records(inventory: Inventory) -> list[DecisionRecord]:
    folders = [folder for folder in inventory.folders if _FOLDER.search(inventory.from_top(folder))]
    paths = [
        path
        for folder in folders
        for path in inventory.folders[folder]
        if texts.is_document(path)
        and inventory.roles[path] not in (Role.TEST, Role.VENDORED)
        and not _NOT_A_RECORD.search(path.rpartition("/")[2])
    ]
    records = [record for path in paths[-MAX_RECORDS:] if (record := _record(inventory, path))]
    for record in records:
        record.superseded |= bool(re.match(r"(?i)super[sc]eded|deprecated|replaced|obsolete", record.status))
        for verb, rest in _SUCCESSION.findall(inventory.text(record.path)[:20_000]):
            if other := _meant(rest, record, records):
                old, new = (record, other) if verb.lower().endswith("d") else (other, record)
                old.superseded, old.successor = True, new
    return sorted(records, key=lambda record: record.date) if all(record.date for record in records) else records


def _meant(text: str, source: DecisionRecord, records: list[DecisionRecord]) -> DecisionRecord | None:
    """The record that a line names: by its file, or else by a number that only one record in the folder has."""
    others = [one for one in records if one is not source]
    if linked := [one for one in others if one.path.rpartition("/")[2] in text]:
        return linked[0]
    number, folder = re.search(r"\d{1,9}", text[:30]), source.path.rpartition("/")[0]
    same = [one for one in others if number and one.number == int(number[0]) and one.path.startswith(folder)]
    return same[0] if len(same) == 1 else None


def explanations(inventory: Inventory) -> list[tuple[str, Quote]]:
    """Sections with a heading such as "Why …" or "Design goals": the heading, and how the section opens."""
    found = []
    for path in inventory.guides(
        r"readme|architecture|\w*design\w*|faq|rationale|philosophy|internals|hacking|decisions"
    ):
        document = inventory.document(path)
        whole_log = any(
            re.search(r"(?i)decisions|design ?doc|rationale", text)
            for text in (inventory.from_top(path), *(block.text for block in document[:1]))
        )
        for block in document:
            wanted = block.kind == "heading" and (block.level > 1 if whole_log else _WHY.search(block.plain))
            if wanted and (quote := _opening(path, texts.section(document, block))):
                found.append((block.plain, quote))
    return found


def _record(inventory: Inventory, path: str) -> DecisionRecord | None:
    document, source = inventory.document(path), inventory.text(path)[:4000]
    if not document:
        return None
    title = next((block for block in document if block.kind == "heading"), None)

    def under(pattern: str) -> Quote | None:
        headings = (block for block in document if block.kind == "heading" and block is not title)
        matching = (block for block in headings if re.match(pattern, block.plain, re.IGNORECASE))
        return next(filter(None, (_opening(path, texts.section(document, block)) for block in matching)), None)

    def value(name: str) -> str:
        if inline := re.search(_FIELD.format(name), source):
            return prose.plain(inline[1]).strip("\"'* ")
        section = under(name)
        return section.text if section else ""

    date = re.search(r"\d{4}-\d\d-\d\d", value("date") or path)
    body = [block for block in document if not re.match(r"(?i)\W*(?:status|date|deciders)\b", block.text)]
    return DecisionRecord(
        path,
        prose.shorten(title.plain if title else path.rpartition("/")[2], 150),
        title.start if title else 1,
        date[0] if date else "",
        prose.lead(value("status"), 1, 100).rstrip("."),
        under(r"decision(?! drivers)|outcome|proposal|summary") or _opening(path, body),
        under(r"rationale|context|motivation|problem|why"),
    )


def _opening(path: str, section: list[Block]) -> Quote | None:
    kept: list[Block] = []
    for block in section:
        if block.kind not in ("paragraph", "item") and kept:
            break
        if block.kind in ("paragraph", "item") and block.plain:
            kept.append(block)
            if sum(len(block.text) for block in kept) > 350:
                break
    text = " ".join(f"• {block.plain}" if block.kind == "item" else block.plain for block in kept)
    return Quote(prose.lead(text, 500, 700), path, kept[0].start, kept[-1].end) if kept else None
