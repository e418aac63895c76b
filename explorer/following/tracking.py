"""Where a repo's branch stands, and how far its pages have got."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from django.utils import timezone

from dashboard.git import refs, urls
from dashboard.git.checkouts import checkout_at, commits_between
from dashboard.git.errors import GitError, NotARepository
from dashboard.git.repository import Repository, locate, storable
from explorer.following import backlog
from explorer.git import sources
from explorer.models import Following, Placement
from explorer.publishing import records
from explorer.runs.options import Options


def save(following: Following, **fields: Any) -> None:
    vars(following).update(fields)
    Following.objects.filter(pk=following.pk).update(**fields)


def folder_of(placement: Placement) -> Path:
    """A worktree that was explored may be removed, and its branch live on in the main repo."""
    folder = sources.folder_of(placement.source)
    if urls.looks_remote(placement.source) or checkout_at(folder):
        return folder
    main = checkout_at(sources.folder_of(placement.identity))
    return main.root if main else folder


def repository_of(placement: Placement) -> Repository:
    repo = locate(folder_of(placement))
    if not urls.looks_remote(placement.source) and storable(repo.common_dir) != placement.identity:
        raise NotARepository(f"{placement.source} is no longer the repo that was explored.")
    return repo


def fingerprint(following: Following) -> str:
    return refs.fingerprint(folder_of(following.placement), following.ref or "")


def look_from_screen(following: Following) -> None:
    """So that a commit shows at once. A web process may lack the folder, and only workers fetch a git URL."""
    if not urls.looks_remote(following.placement.source) and fingerprint(following):
        look_if_moved(following)


def look_if_moved(following: Following) -> None:
    """Starts git only if its files have changed."""
    if (seen := fingerprint(following)) == following.fingerprint:
        return
    try:
        look(following)
    except GitError:  # The next update meets it too, and records the cause.
        save(following, head="", fingerprint=seen, failures=0)


def look(following: Following) -> None:
    placement = following.placement
    repo = repository_of(placement)
    if following.ref is None:
        save(following, ref=refs.checked_out_at(repo, following.commit, following.published_at))
    seen = fingerprint(following)  # First, so that a commit made just now is noticed next time.
    head, now = refs.tip(repo, following.ref or "").commit, timezone.now()
    if head != following.head:
        save(following, moved_at=now, failures=0)
    is_behind = head != following.commit
    behind = commits_between(repo.common_dir, following.commit, head) or 0 if is_behind else 0
    since = following.behind_since or now if is_behind else None
    save(following, head=head, fingerprint=seen, behind=behind, behind_since=since)
    cited = {commit for record in placement.pages.all() for commit in records.commits_cited(record).values()}
    placement.pushed = sorted(repo.pushed(cited - {""}))
    Placement.objects.filter(pk=placement.pk).update(pushed=placement.pushed)


def is_rewritten(following: Following, commit: str) -> bool:
    """Whether `commit` leaves out some of the history that the pages were written from."""
    checkout = checkout_at(folder_of(following.placement))
    if not (checkout and checkout.common_dir) or commit == following.commit:
        return False
    return commits_between(checkout.common_dir, commit, following.commit) != 0


def mark_published(following: Following, commit: str, options: dict[str, Any]) -> None:
    vars(following).update(commit=commit, options=options, published_at=timezone.now(), head=commit, behind=0)
    vars(following).update(behind_since=None, fingerprint="", error="")
    following.save()
    with suppress(GitError):  # A draft can be published without its repo.
        look(following)


def mark_facts_sent(following: Following, commit: str, options: Options, waiting: int = 0) -> None:
    revision = backlog.facts_revision(commit, options)
    save(following, facts_revision=revision, facts_waiting=waiting, facts_exclude=list(options.exclude))
