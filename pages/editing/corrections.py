"""Retains what a person changed on a page as a memory, so that a rebuild from memories knows it too."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.utils import timezone

from dashboard.hindsight import Client
from dashboard.hindsight.types import Note
from dashboard.server import extraction
from pages.editing.history import diffs

_HEADING = re.compile(r"#{1,6}\s+(.+)")
_PREFIX = "correction:"


def describe(name: str, old: str, new: str) -> str:
    """The edit in sentences that stand without the page, or "" if only the spacing changed."""
    before, after = _lines(old), _lines(new)
    parts = []
    for start, end, new_start, new_end in diffs.changes(before, after):
        # A line that only moved is neither news nor withdrawn.
        removed = _without(before[start:end], after)
        added = _without(after[new_start:new_end], before)
        headings = [found[1] for line in after[:new_start] if (found := _HEADING.match(line))]
        place = f"Under “{headings[-1]}”, this" if headings else "This"
        if added:
            parts.append(f"{place} is correct:\n{added}")
        if removed:
            parts.append(f"It replaces this outdated text:\n{removed}" if added else f"{place} was removed:\n{removed}")
    if not parts:
        return ""
    opening = f"On {timezone.now():%Y-%m-%d} a person corrected the page “{name}”, overriding older information."
    return "\n\n".join([opening, *parts])


def retain(
    client: Client,
    bank: str,
    page_id: str,
    text: str,
    tags: Sequence[str],
    trigger: Mapping[str, Any],
    token: UUID,
    *,
    user: str = "",
) -> None:
    """Queue the correction within the page's scope. Sending the same token again does nothing."""
    groups = trigger.get("tag_groups")
    note = Note(
        text,
        document_id=f"{_PREFIX}{page_id}:{token.hex[:12]}",
        context="A person's correction to a knowledge page",
        tags=list(dict.fromkeys(_wanted_tags(groups))) if groups else tags,
        metadata={"page_id": page_id} | ({"user": user} if user else {}),
        timestamp=timezone.now(),
        strategy=extraction.strategy_for(client, bank),
    )
    client.memories.retain(bank, [note], operation_id=str(token))


def page_of(document_id: str) -> str:
    """The id of the page that this document corrects, or "" if it is no correction."""
    return document_id.removeprefix(_PREFIX).rpartition(":")[0] if document_id.startswith(_PREFIX) else ""


def _wanted_tags(groups: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """Tags that satisfy a trigger's tag groups, which take the place of the page's own tags."""
    for group in groups:
        yield from group.get("tags") or ()
        yield from _wanted_tags(group.get("and") or ())
        yield from _wanted_tags((group.get("or") or ())[:1])


def _lines(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.splitlines() if line.strip()]


def _without(lines: list[str], others: list[str]) -> str:
    known = set(others)
    return "\n".join(line for line in lines if line not in known)
