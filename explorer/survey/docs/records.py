"""Decision records and RFCs, and which of them amend or supersede each other."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from explorer.survey.code.inventory import Inventory
from explorer.survey.code.roles import Role
from explorer.survey.docs import prose, texts
from explorer.survey.docs import record_terms as terms
from explorer.survey.docs.texts import Block, Quote

MAX_RECORDS = 300
_HOME = re.compile(
    r"(?i)(?:^|/)\.?(?:(?:[\w-]+[_ -])?(?:m?adrs?|decisions|decision[_ -]?(?:records?|logs?))|decision|rfcs?|rfds?"
    r"|proposals|entscheidungen|décisions|decisiones|decis[oõ]es)/|(?:^|/)adr[_ -]?\d[^/]*$"
)
_NUMBERED = re.compile(r"\d{3,8}[_ -]\D")
_FRONT_PAGE = re.compile(r"(?i)_?(?:readme|index|toc|summary|contributing|license|changelog)(?:\.[\w-]+)?")
_TEMPLATE_WORDS = {"template", "templates", "adr", "madr", "rfc", "decision", "record", "short", "long", "bare"}
_FIELD = re.compile(r"(?m)^[ \t*|:>_-]*+([^\W\d][\w -]{0,20}?)[*_ ]*[:：|][ \t*_\"']*([^\n|]*)")
_TABLE_HEAD = re.compile(r"(?m)^\|(?:[^|\n]*\|){3,} *$")  # of columns, where the next cell is not the value
_NUMBER = re.compile(
    r"(?i)(?:\b(?:rfc|record|decision)|adr)[ _#-]{0,2}(\d{1,9})|(?:\[|(?:by|es|ds):? |: )(\d{1,9})(?! ?\w)"
)


@dataclass(eq=False)
class DecisionRecord:
    path: str
    title: str
    line: int
    date: str
    status: str
    decision: Quote | None
    reason: Quote | None
    summary: Quote | None  # what it proposes or opens with, where no section is headed as the decision
    successor: "DecisionRecord | None" = None
    amendments: list["DecisionRecord"] = field(default_factory=list)

    @property
    def superseded(self) -> bool:
        return bool(self.successor or (terms.SUPERSEDED.match(self.status) and not self.amendments))

    @property
    def undecided(self) -> bool:
        return bool(terms.UNDECIDED.search(self.status[:20]))


def record_paths(inventory: Inventory) -> list[str]:
    """The documents that stand where records are kept, with those that were left out of the snapshot."""
    documents = [path for path in (*inventory.roles, *inventory.snapshot.left_out) if texts.is_document(path)]
    documents = [path for path in documents if inventory.classifier.of(path) not in (Role.TEST, Role.VENDORED)]
    numbered = {_folder(path): path for path in documents if _NUMBERED.match(_name(path)) and path in inventory.roles}
    homes = {folder for folder, path in list(numbered.items())[:20] if _reads_as_record(inventory, path)}
    for path in inventory.near_top(r"\.adr-dir", ""):  # where adr-tools keeps them
        homes.add(str(PurePosixPath(inventory.top, inventory.text(path).strip())))
    placed = (path for path in documents if _HOME.search(inventory.from_top(path)) or _folder(path) in homes)
    return sorted(filter(_is_record, placed), key=lambda path: (_folder(path), _number(path) or 0, path))


def decision_records(inventory: Inventory, paths: Iterable[str]) -> list[DecisionRecord]:
    """Oldest first."""
    records = [record for path in paths if (record := _record(inventory, path))]
    for record in records:
        for line in [record.status, *inventory.text(record.path)[:20_000].split("\n")]:
            _relate(record, line[:400], records)
    return sorted(records, key=lambda record: record.date) if all(record.date for record in records) else records


def _place(path: str) -> PurePosixPath:
    """A record may be a folder with a README, and its pictures beside that."""
    file = PurePosixPath(path)
    is_folder = file.stem.lower() in ("readme", "index") and re.search(r"\d{3}", file.parent.name)
    return file.parent if is_folder else file.with_suffix("")


def _name(path: str) -> str:
    return _place(path).name


def _folder(path: str) -> str:
    return str(_place(path).parent)


def _number(path: str) -> int | None:
    found = re.search(r"\d{1,9}", _name(path))
    return int(found[0]) if found else None


def _is_record(path: str) -> bool:
    name = _name(path)
    words = {word for word in prose.words(name) if not word.isdigit() and word.strip("xn")}
    is_blank = words <= _TEMPLATE_WORDS or _number(path) == 0 or name.lower().startswith(("template.", "adr-template"))
    is_template = ("template" in words and is_blank) or _place(path).parent.name in ("template", "templates")
    return not (is_template or _FRONT_PAGE.fullmatch(name) or re.fullmatch(r"rfc\d+\.txt", path.rpartition("/")[2]))


def _reads_as_record(inventory: Inventory, path: str) -> bool:
    record = _record(inventory, path)
    return bool(record and record.reason and (record.decision or "rfc" in inventory.text(path)[:400].lower()))


def _record(inventory: Inventory, path: str) -> DecisionRecord | None:
    document, source = inventory.document(path), inventory.text(path)[:4000]
    if not document:
        return None
    headings = [block for block in document if block.kind == "heading"]
    title = next((one for one in headings[:1] if not _is_section(_label(one))), None)
    fields = [(name, prose.plain(value).strip("\"'* ")) for name, value in _FIELD.findall(_TABLE_HEAD.sub("", source))]

    def under(names: re.Pattern[str]) -> Quote | None:
        matching = (block for block in headings if block is not title and names.match(_label(block)))
        return next(filter(None, (texts.opening(path, texts.section(document, block)) for block in matching)), None)

    def value(names: re.Pattern[str]) -> str:
        stated = [value for name, value in fields if value and names.fullmatch(name)]
        sections = (texts.section(document, block) for block in headings if names.fullmatch(_label(block)))
        return stated[0] if stated else next((section[0].plain for section in sections if section), "")

    date = re.search(r"(?<!\d)(\d{4})[-/]?([01]\d)[-/]?([0-3]\d)(?!\d)", f"{value(terms.DATE)} {_name(path)}")
    decision, reason = under(terms.DECISION), under(terms.REASON)
    own_title = value(re.compile("title", re.IGNORECASE)) if source.startswith("---") else ""
    opening = [one for one in document if one.kind == "paragraph" and len(one.text) > 40 and not _FIELD.match(one.text)]
    return DecisionRecord(
        path,
        prose.shorten(title.plain if title else own_title or _name(path), 150),
        title.start if title else 1,
        "-".join(date.groups()) if date else "",
        prose.lead(value(terms.STATUS), 1, 100).rstrip("."),
        decision,
        reason,
        None if decision else under(terms.PROPOSAL) or (None if reason else texts.opening(path, opening[:1])),
    )


def _label(heading: Block) -> str:
    """Without its number or emoji."""
    return re.sub(r"^[\W\d]+", "", heading.plain).rstrip(":： ")


def _is_section(label: str) -> bool:
    names = (terms.STATUS, terms.DATE, terms.DECISION, terms.PROPOSAL, terms.REASON)
    return any(pattern.fullmatch(label) for pattern in names) or label.lower().startswith("context and problem")


def _relate(record: DecisionRecord, line: str, records: list[DecisionRecord]) -> None:
    """Only a status or a line that starts with the verb counts: prose may speak of what supersedes a third record."""
    is_status = line == record.status
    if not is_status and ".md" not in line and not _NUMBER.search(line):
        return
    bare = re.sub(r"(?i)^[\W_]*(?:status\W+)?(?:this (?:adr|rfc|record|decision) (?:is |was |has been )?)?", "", line)
    found = (rest for verbs, *rest in terms.RELATIONS if (verbs.search if is_status else verbs.match)(bare))
    has_ended = is_status and (terms.SUPERSEDED.match(line) or terms.RETIRED.match(line))
    if not (relation := next(found, [False, True] if has_ended else None)):
        return
    amends, is_older = relation
    for other in _named(bare, record, records):
        old, new = (record, other) if is_older else (other, record)
        if amends and new not in old.amendments and not new.undecided:
            old.amendments.append(new)
        elif not amends and (is_older or not new.undecided):
            old.successor = new


def _named(line: str, source: DecisionRecord, records: list[DecisionRecord]) -> list[DecisionRecord]:
    """The records that a line names: by their files, or else by a number that only one in the folder has."""
    others = [one for one in records if one is not source]
    words = set(re.findall(r"[\w-]+", line))
    if linked := [one for one in others if _name(one.path) in words and not _name(one.path).isalpha()]:
        return linked
    numbers = {int(marked or bare) for marked, bare in _NUMBER.findall(line)}
    same = [one for one in others if _number(one.path) in numbers and _folder(one.path) == _folder(source.path)]
    return same if len(same) <= len(numbers) else []
