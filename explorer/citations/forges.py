"""Addresses on a forge, such as GitHub or GitLab, for a repo and for its citations."""

import re
from functools import lru_cache
from urllib.parse import quote, urlsplit

from dashboard.git import urls
from explorer.citations.syntax import Citation, CommitRef

_HOSTED = {
    "github.com": "github",
    "gitlab.com": "gitlab",
    "bitbucket.org": "bitbucket",
    "codeberg.org": "gitea",
    "gitea.com": "gitea",
    "dev.azure.com": "azure",
}
#: A team's own server that is named after its software. "gitlab.com-work" is an SSH alias.
_SELF_HOSTED = re.compile(r"(gitlab|gitea|forgejo)\.(?!com\b).+")
#: The hosts that take only SSH, and the sites that they belong to.
_SITES = {"ssh.github.com": "github.com", "altssh.gitlab.com": "gitlab.com", "altssh.bitbucket.org": "bitbucket.org"}


def link(remote: str, commit: str, citation: Citation) -> str | None:
    """The citation's address on the forge that `remote` points to. None unless we know that forge."""
    home = known_home(remote)
    if home is None:
        return None
    forge = _software(home)
    if isinstance(citation, CommitRef):
        route = {"gitlab": "-/commit", "bitbucket": "commits"}.get(forge, "commit")
        return f"{home}/{route}/{citation.hash}"
    path, start, end = quote(citation.path), citation.start, citation.end
    if forge == "azure":
        return (
            f"{home}?path=/{path}&version=GC{commit}&line={start}&lineEnd={end + 1}&lineStartColumn=1&lineEndColumn=1"
        )
    if forge == "bitbucket":
        return f"{home}/src/{commit}/{path}#lines-{start}" + (f":{end}" if end != start else "")
    if forge == "gitlab":
        return f"{home}/-/blob/{commit}/{path}?plain=1#L{start}" + (f"-{end}" if end != start else "")
    anchor = f"#L{start}" + (f"-L{end}" if end != start else "")
    if forge in ("gitea", "forgejo"):
        return f"{home}/src/commit/{commit}/{path}{anchor}"
    # A forge draws Markdown and the like without line numbers unless asked for the plain text.
    plain = "?plain=1" if citation.path.lower().endswith((".md", ".markdown", ".mdx", ".rst", ".adoc", ".rdoc")) else ""
    return f"{home}/blob/{commit}/{path}{plain}{anchor}"


@lru_cache(256)  # A page asks once for each of its citations.
def known_home(remote: str) -> str | None:
    """`forge_home`, if we know how that forge writes its addresses."""
    home, url = forge_home(remote), urls.parse(remote)
    if not (home and url and _software(home)):
        return None
    may_be_alias = url.is_scp and url.host.count(".") == 1 and url.host not in _HOSTED  # such as gitlab.work
    return None if may_be_alias else home


def _software(home: str) -> str:
    host = urlsplit(home).hostname or ""
    if host == "dev.azure.com" and "/_git/" not in home:
        return ""
    return _HOSTED.get(host) or (named[1] if (named := _SELF_HOSTED.fullmatch(host)) else "")


def forge_home(remote: str) -> str | None:
    """The web address of a git remote, without credentials. None for a remote on disk."""
    url = urls.parse(remote)
    if url is None or url.scheme not in ("https", "http", "ssh", "git") or not url.path:
        return None
    host, path = _SITES.get(url.host, url.host), url.path
    if url.is_scp and "." not in host:  # an alias from the user's SSH configuration
        return None
    if host in ("ssh.dev.azure.com", "vs-ssh.visualstudio.com") and path.startswith("v3/"):
        project, _, name = path.removeprefix("v3/").rpartition("/")
        host, path = "dev.azure.com", f"{project}/_git/{name}"
    elif host.endswith(".visualstudio.com") and url.scheme == "https":
        host, path = "dev.azure.com", f"{host.partition('.')[0]}/{path.removeprefix('DefaultCollection/')}"
    port = f":{url.port}" if url.port else ""
    site = f"{url.scheme}://{host}{port}" if url.scheme.startswith("http") else f"https://{host}"
    return f"{site}/{quote(path, safe='/%~')}"
