"""What we remember of each published page: the survey's text in every section, and the commit it was written at."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from dashboard.server.connection import Connection
from explorer.merging import outline, sections
from explorer.merging.sections import Key, Merge
from explorer.models import ExploredPage
from explorer.runs.stored import StoredAsJson
from pages.editing.history import revisions
from pages.editing.models import Author, Revision


@dataclass(frozen=True)
class WrittenSection(StoredAsJson):
    title: str
    number: int
    text: str
    commit: str
    cited: tuple[str, ...]
    #: It clashed with a later survey, and so was not renewed. Once a person has chosen to keep it, it asks no more.
    held: bool = False
    kept: bool = False

    @property
    def key(self) -> Key:
        return self.title, self.number


def digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode()).hexdigest()


def note_for(commit: str) -> str:
    return f"Explored at {commit[:8]}"


def written(record: ExploredPage) -> dict[Key, WrittenSection]:
    return {section.key: section for section in map(WrittenSection.load, record.sections)}


def merge(record: ExploredPage, body: str, *, take: Collection[Key] = (), purge: bool = False) -> Merge:
    """The page as it would be with the latest survey."""
    base = {key: section.text for key, section in written(record).items()}
    return sections.merge(base, body, record.offer, take=take, purge=purge)


def kept(record: ExploredPage) -> set[Key]:
    return {key for key, section in written(record).items() if section.kept}


def undecided(record: ExploredPage, merged: Merge) -> set[Key]:
    return {clash.key for clash in merged.clashes} - kept(record)


def is_waiting(record: ExploredPage, merged: Merge) -> bool:
    """Whether a person has yet to decide something."""
    if merged.rebuilt:
        return not record.declined
    return bool(undecided(record, merged))


def commits_cited(record: ExploredPage) -> dict[str, str]:
    """For each citation, the commit at which its section was written."""
    cited = dict.fromkeys(record.cited, record.commit)
    return cited | {text: each["commit"] for each in reversed(record.sections) for text in each["cited"]}


def catch_up(connection: Connection, record: ExploredPage, body: str) -> None:
    """Give a record the base that the page's text was really written from. It is not saved."""
    if record.pending or not record.sections:
        _recover(connection, record, body)
    current = _text(record.sections)
    if record.pk and sections.lacks_lines(body, current):
        earlier = list(record.earlier.order_by("-pk").values_list("sections", flat=True))
        if (found := sections.closest(current, list(map(_text, earlier)), body)) is not None:
            record.sections = earlier[found]


def _recover(connection: Connection, record: ExploredPage, body: str) -> None:
    """After a write that was cut off, or from what 0.1.0 stored."""
    ours = revisions.of_page(connection, record.placement.bank, record.page_id).filter(author=Author.EXPLORER)
    if record.pending:
        latest = ours.filter(status=Revision.Status.SAVED).values_list("body", flat=True).last()
        if record.pending["written"] in (digest(body), digest(latest or "")):
            vars(record).update(record.pending["fields"])
        record.pending = None
    if record.sections:
        return
    texts = {digest(text): text for text in ours.values_list("body", flat=True)}
    if body.strip() and (digest(body) == digest(record.offer) or (digest(body) in texts and not record.digest)):
        record.digest, record.commit, record.cited = digest(body), record.offer_commit, record.offer_cited
    if text := (texts | {digest(body): body}).get(record.digest, ""):
        base = sections.fresh(text).base
        record.sections = [_section(key, each, record.commit, record.cited).dump() for key, each in base.items()]
        if not record.offer:
            record.offer, record.offer_commit, record.offer_cited = text, record.commit, record.cited


def fields_after(
    record: ExploredPage, merged: Merge, *, keep: Collection[Key] = (), rewritten: bool = False
) -> dict[str, Any]:
    """The record's fields once the page has the merged text. After history was `rewritten`, no old commit is cited."""
    if merged.rebuilt:
        return {"conflict": is_waiting(record, merged)}
    before, clashes, after = written(record), {clash.key for clash in merged.clashes}, []
    for key, text in merged.base.items():
        old = before.get(key)
        if old and key in clashes:
            after.append(replace(old, text=text, held=True, kept=old.kept or key in keep))
        elif old and old.text == text and not rewritten:
            after.append(replace(old, held=False, kept=False))
        else:
            after.append(_section(key, text, record.offer_commit, record.offer_cited))
    return {
        "sections": [section.dump() for section in after],
        "digest": digest(outline.join(merged.base.values())),
        "commit": record.offer_commit,
        "cited": list(dict.fromkeys(text for section in after for text in section.cited)),
        "conflict": any(section.held and not section.kept for section in after),
        "kept": sum(section.kept for section in after),
        "declined": "",
        "checked_head": "",
        "drift": [],
    }


def announce(record: ExploredPage, text: str, fields: dict[str, Any]) -> None:
    """Saved before the text is written, so that after a kill it is still known to be ours."""
    record.pending = {"written": digest(text), "fields": fields}
    record.save()


def confirm(record: ExploredPage, fields: dict[str, Any] | None = None) -> None:
    """The page has the text that was announced, or needed no writing and has these fields."""
    before = record.sections
    vars(record).update(record.pending["fields"] if record.pending else fields or {}, pending=None)
    record.save()
    if before and _text(before) != _text(record.sections):
        record.earlier.create(sections=before)
        # The oldest stays, since the page's first revision is the likeliest one to be restored.
        surplus = list(record.earlier.order_by("-pk").values_list("pk", flat=True))[revisions.MAX_REWRITES : -1]
        record.earlier.filter(pk__in=surplus).delete()


def _text(stored: list[dict[str, Any]]) -> str:
    return outline.join(section["text"] for section in stored)


def _section(key: Key, text: str, commit: str, cited: list[str]) -> WrittenSection:
    return WrittenSection(*key, text, commit, tuple(citation for citation in cited if f"`{citation}`" in text))
