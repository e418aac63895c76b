"""Opening the commit of a repo that a run's options name."""

from collections.abc import Callable
from pathlib import Path

from django.conf import settings

from dashboard.git import refs, urls
from dashboard.git.repository import locate
from dashboard.git.snapshot import Snapshot
from explorer.git import remotes, sources
from explorer.runs import allowlist
from explorer.runs.options import Options


def cache_dir() -> Path:
    return Path(settings.DATA_DIR, "survey-cache")


def latest(location: str, options: Options, check: Callable[[], object] = lambda: None) -> refs.Tip:
    """Where `options.ref` stands now. A git URL is fetched first, and the ref is then the clone's."""
    if not urls.looks_remote(location):
        return refs.tip(locate(sources.folder_of(location)), options.ref)
    remote = remotes.parse(location)
    allowlist.check_host(remote.host)
    return refs.tip(
        locate(remotes.fetch(remote, check, options.max_seconds, options.ref)), remotes.local_ref(options.ref)
    )


def snapshot(location: str, commit: str, options: Options) -> Snapshot:
    return Snapshot(
        sources.folder_of(location),
        commit=commit,
        folder=options.path,
        exclude=options.exclude,
        limits=options.limits,
        cache_dir=cache_dir(),
    )
