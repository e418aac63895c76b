"""Addresses on a forge, such as GitHub or GitLab, for a repo and for its citations."""

from urllib.parse import quote, urlsplit

from dashboard.git import urls
from explorer.citations.syntax import Citation, CommitRef


def link(remote: str, commit: str, citation: Citation) -> str | None:
    """The citation's address on the forge that `remote` points to. Unknown forges are taken to follow GitHub's form."""
    home = forge_home(remote)
    if home is None:
        return None
    host = urlsplit(home).hostname or ""
    if isinstance(citation, CommitRef):
        route = "-/commit" if "gitlab" in host else "commits" if host == "bitbucket.org" else "commit"
        return f"{home}/{route}/{citation.hash}"
    path, start, end = quote(citation.path), citation.start, citation.end
    if host == "dev.azure.com":
        return (
            f"{home}?path=/{path}&version=GC{commit}&line={start}&lineEnd={end + 1}&lineStartColumn=1&lineEndColumn=1"
        )
    if host == "bitbucket.org":
        return f"{home}/src/{commit}/{path}#lines-{start}" + (f":{end}" if end != start else "")
    if "gitlab" in host:
        return f"{home}/-/blob/{commit}/{path}?plain=1#L{start}" + (f"-{end}" if end != start else "")
    anchor = f"#L{start}" + (f"-L{end}" if end != start else "")
    if host == "codeberg.org" or "gitea" in host or "forgejo" in host:
        return f"{home}/src/commit/{commit}/{path}{anchor}"
    # A forge draws Markdown and the like without line numbers unless asked for the plain text.
    plain = "?plain=1" if citation.path.lower().endswith((".md", ".markdown", ".mdx", ".rst", ".adoc", ".rdoc")) else ""
    return f"{home}/blob/{commit}/{path}{plain}{anchor}"


def forge_home(remote: str) -> str | None:
    """The web address of a git remote, without credentials. None for a remote on disk."""
    url = urls.parse(remote)
    if url is None or url.scheme not in ("https", "http", "ssh", "git") or not url.path:
        return None
    host, path = url.host, url.path
    if url.is_scp and "." not in host:  # an alias from the user's SSH configuration
        return None
    if host == "ssh.dev.azure.com":
        project, _, name = path.removeprefix("v3/").rpartition("/")
        host, path = "dev.azure.com", f"{project}/_git/{name}"
    port = f":{url.port}" if url.port else ""
    site = f"{url.scheme}://{host}{port}" if url.scheme.startswith("http") else f"https://{host}"
    return f"{site}/{quote(path, safe='/%~')}"
