"""Citations: inline code that names lines of a file (`src/app.py:12`, `src/app.py:12-30`) or a commit's short hash."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal
from urllib.parse import quote, urlsplit

from markdown_it import MarkdownIt

from explorer.git.snapshot import Snapshot
from explorer.git.snapshot.errors import NotInSnapshot

_LINES = re.compile(r"(?:\./)?(?P<path>[^\s:][^:\n]*):(?P<start>[0-9]{1,9})(?:[-–](?P<end>[0-9]{1,9}))?")
_HASH = re.compile(r"[0-9a-f]{7,40}|[0-9a-f]{64}")
_COMMENT_MARK = re.compile(r"^\s*(?:/{2,3}!?|/\*+!?|\*+/?|#+|>)", re.MULTILINE)
_SCP_REMOTE = re.compile(r"(?:[\w.-]+@)?(?P<host>[\w-]+(?:\.[\w-]+)+):(?!//)(?P<path>.+)")


@dataclass(frozen=True, order=True)
class Lines:
    path: str
    start: int
    end: int

    def __str__(self) -> str:
        return f"{self.path}:{self.start}" + (f"-{self.end}" if self.end != self.start else "")


@dataclass(frozen=True, order=True)
class CommitRef:
    hash: str

    def __str__(self) -> str:
        return self.hash


Citation = Lines | CommitRef


@dataclass(frozen=True)
class Problem:
    kind: Literal["path", "lines", "quotation", "commit"]
    message: str


@dataclass(frozen=True)
class Drift:
    citation: Citation
    kind: Literal["moved", "changed", "gone"]
    now: Lines | None = None  # where the same text stands today, if it moved


def parse(text: str) -> Citation | None:
    text = text.strip().strip("`").strip()
    if _HASH.fullmatch(text):
        return CommitRef(text)
    if match := _LINES.fullmatch(text):
        return Lines(match["path"], int(match["start"]), int(match["end"] or match["start"]))
    return None


def find_all(markdown: str) -> list[Citation]:
    """A page's citations, each once, in order. Code blocks hold none."""
    blocks = MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown)
    spans = (span.content for block in blocks for span in block.children or () if span.type == "code_inline")
    return list(dict.fromkeys(filter(None, map(parse, spans))))


def check(snapshot: Snapshot, citation: Citation, quotation: str = "") -> Problem | None:
    """What is wrong with a citation, if anything. A quotation may differ only in wrapping and comment marks."""
    if isinstance(citation, CommitRef):
        commit = snapshot.find_commit(citation.hash)
        if commit is None:
            return Problem("commit", f"{citation} is not a commit in this history.")
        source = f"{commit.subject}\n{commit.body}"
    else:
        try:
            lines = snapshot.lines(citation.path)
        except NotInSnapshot as error:
            return Problem("path", str(error))
        if not 1 <= citation.start <= citation.end <= len(lines):
            return Problem("lines", f"{citation} is not within the file's {len(lines)} lines.")
        source = "\n".join(lines[citation.start - 1 : citation.end])
    wanted = " ".join(quotation.split())
    if not any(wanted in " ".join(text.split()) for text in (source, _COMMENT_MARK.sub("", source))):
        return Problem("quotation", f"{citation} does not hold the quoted words.")
    return None


def drifted(citations: Iterable[Citation], then: Snapshot, now: Snapshot) -> list[Drift]:
    """The citations that held at `then` and no longer point at the same thing at `now`."""
    drifts = (_drift(citation, then, now) for citation in citations) if then.commit != now.commit else ()
    return [drift for drift in drifts if drift]


def _drift(citation: Citation, then: Snapshot, now: Snapshot) -> Drift | None:
    if isinstance(citation, CommitRef):
        rewritten = not now.descends_from(citation.hash) and then.descends_from(citation.hash)
        return Drift(citation, "gone") if rewritten else None
    old = then.files.get(citation.path)
    if old is None or old == now.files.get(citation.path) or check(then, citation):
        return None
    if citation.path not in now.files:
        renamed = (file.path for file in now.files.values() if file.blob == old.blob and file.path not in then.files)
        path = next(renamed, None)
        return Drift(citation, "moved", Lines(path, citation.start, citation.end)) if path else Drift(citation, "gone")
    try:
        before, after = then.lines(citation.path), now.lines(citation.path)
    except NotInSnapshot:
        return Drift(citation, "gone")
    cited = before[citation.start - 1 : citation.end]
    if after[citation.start - 1 : citation.end] == cited:
        return None
    start = _new_start(citation, before, after)
    if start is None:
        return Drift(citation, "changed")
    return Drift(citation, "moved", Lines(citation.path, start, start + len(cited) - 1))


def _new_start(citation: Lines, before: list[str], after: list[str]) -> int | None:
    cited = before[citation.start - 1 : citation.end]

    def places(lines: list[str]) -> list[int]:
        return [i + 1 for i, line in enumerate(lines) if line == cited[0] and lines[i : i + len(cited)] == cited]

    candidates = places(after)
    if not candidates or (len(candidates) == 1 and len(places(before)) == 1):
        return next(iter(candidates), None)
    # The text occurs more than once, so only its neighbours can say which copy was meant.
    for old, new, size in SequenceMatcher(None, before, after).get_matching_blocks():
        if old < citation.start and citation.end <= old + size:
            return citation.start + new - old
    return None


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
    if match := _SCP_REMOTE.fullmatch(remote):
        remote = f"ssh://{match['host']}/{match['path'].lstrip('/')}"
    try:
        url = urlsplit(remote)
        port = url.port
    except ValueError:
        return None
    host, path = url.hostname or "", url.path.strip("/").removesuffix(".git")
    if url.scheme not in ("https", "http", "ssh", "git") or not re.fullmatch(r"[\w.-]+", host) or not path:
        return None
    if host == "ssh.dev.azure.com":
        project, _, name = path.removeprefix("v3/").rpartition("/")
        host, path = "dev.azure.com", f"{project}/_git/{name}"
    site = f"{url.scheme}://{host}{f':{port}' if port else ''}" if url.scheme.startswith("http") else f"https://{host}"
    return f"{site}/{quote(path, safe='/%~')}"
