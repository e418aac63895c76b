"""Which repo a folder is a clone of, in a form that is the same on every machine."""

import os
from pathlib import Path

from dashboard.git import urls
from dashboard.git.checkouts import checkout_at
from dashboard.git.errors import GitError
from dashboard.git.repository import remote_of
from dashboard.repos.scan.event_store import digest

_known: dict[Path, tuple[int, str]] = {}


def normalize(url: str) -> str:
    """`host/path`, whatever the scheme, login, port or case. A folder's path is not given away."""
    if parsed := urls.parse(url):
        return f"{parsed.host}/{parsed.path}".lower()
    path = os.path.normpath(url.removeprefix("file://")).removesuffix(".git").rstrip("/")
    return url and f"{digest(path)[:8]}/{urls.name_in(path)}"


def of_folder(folder: str) -> str:
    """Empty without a remote. git is asked again only when the repo's config has changed."""
    checkout = checkout_at(Path(folder)) if folder else None
    if checkout is None or checkout.common_dir is None:
        return ""
    try:
        modified = (checkout.common_dir / "config").stat().st_mtime_ns
        if _known.get(checkout.common_dir, (None,))[0] != modified:
            _known[checkout.common_dir] = modified, normalize(remote_of(checkout)[0])
    except (OSError, GitError):
        return ""
    return _known[checkout.common_dir][1]


def repo_key(remote: str, name: str, bank: str) -> str:
    """Repos without a remote are one only if they share both name and bank."""
    return digest(remote or (name, bank))[:12] if remote or name else ""
