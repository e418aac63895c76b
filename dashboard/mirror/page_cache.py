"""Reading a page's text, through our copy of it."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from dashboard.hindsight import errors
from dashboard.hindsight.knowledge import Page
from dashboard.mirror import packing, signals, tree_cache
from dashboard.mirror.models import PageCopy
from dashboard.server.connection import Connection


def get(
    connection: Connection, bank: str, page_id: str, max_age: float = tree_cache.MAX_AGE_SECONDS, *, seconds: float = 0
) -> PageCopy:
    """The page, at most `max_age` seconds old. If the server fails, the last copy with its `error` set.

    A `max_age` of 0 gives the server's page as of this call, or raises. `seconds` limits the wait for it.
    """
    copy, generation = cached(connection, bank, page_id), tree_cache.generation(connection, bank)
    if copy and copy.generation == generation and timezone.now() - copy.checked_at < timedelta(seconds=max_age):
        return copy
    fallback = copy if max_age else None
    seconds = seconds or (tree_cache.TIMEOUT_SECONDS if fallback else 0)
    try:
        client = connection.client.within(seconds) if seconds else connection.client
        page = client.knowledge.page(bank, page_id)
        if (latest := tree_cache.generation(connection, bank)) != generation:
            # One of our own writes crossed the read, whose older text must not replace the copy that it stored.
            page, generation = client.knowledge.page(bank, page_id), latest
    except errors.NotFound:
        raise
    except errors.HindsightError as error:
        if fallback is None:
            raise
        fallback.error = str(error)
        return fallback
    return _save(connection, bank, page, copy, generation)


def cached(connection: Connection, bank: str, page_id: str) -> PageCopy | None:
    """Our copy, however old, without a call to the server."""
    return PageCopy.objects.on(connection, bank).filter(page_id=page_id).first()


def store(connection: Connection, bank: str, page: Page) -> PageCopy:
    """Keep a page that was just read from the server. After a write, call `invalidate` first."""
    return _save(connection, bank, page, cached(connection, bank, page.id), tree_cache.generation(connection, bank))


def store_first(connection: Connection, bank: str, pages: Sequence[Page]) -> None:
    """Like `store`, in one statement, for pages of which we hold no copy."""
    now, generation = timezone.now(), tree_cache.generation(connection, bank)
    shared = {"server": connection.key, "bank": bank, "generation": generation, "checked_at": now, "updated_at": now}
    new = [
        PageCopy(
            **shared,
            page_id=page.id,
            name=page.name,
            question=page.question,
            body=page.body,
            stamp=page.updated_at,
            digest=packing.digest(page.name, page.question, page.body),
        )
        for page in pages
    ]
    if new:
        PageCopy.objects.bulk_create(new, ignore_conflicts=True)
        tree_cache.note_new_revision(connection, bank)
    for copy in new:
        signals.page_changed.send(PageCopy, connection=connection, copy=copy, previous=None, previous_stamp=None)


def _save(connection: Connection, bank: str, page: Page, copy: PageCopy | None, generation: int) -> PageCopy:
    now, digest = timezone.now(), packing.digest(page.name, page.question, page.body)
    seen = {"stamp": page.updated_at, "generation": generation, "checked_at": now}
    if copy and copy.digest == digest and PageCopy.objects.filter(pk=copy.pk, digest=digest).update(**seen):
        copy.stamp, copy.generation, copy.checked_at = page.updated_at, generation, now
        return copy
    content = {"name": page.name, "question": page.question, "body": page.body, "digest": digest, "updated_at": now}
    before = {"previous": copy.body if copy else None, "previous_stamp": copy.stamp if copy else None}
    copy, _ = PageCopy.objects.update_or_create(
        server=connection.key, bank=bank, page_id=page.id, defaults=seen | content
    )
    tree_cache.note_new_revision(connection, bank)
    signals.page_changed.send(PageCopy, connection=connection, copy=copy, **before)
    return copy
