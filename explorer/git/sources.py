"""The repo that a path or a git URL names."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote_to_bytes

from dashboard.git import refs, urls
from dashboard.git.repository import as_text, locate, storable
from dashboard.problems import Problem
from dashboard.repos.agents import BankChoice, banks_for
from dashboard.text import printable
from explorer.git import remotes
from explorer.runs import allowlist

_FILE_URL = "file:///"


@dataclass(frozen=True)
class RepoSource:
    location: str
    identity: str
    name: str
    remote: str = ""

    def banks(self) -> list[BankChoice]:
        """The banks that this repo's agents read, the likeliest first."""
        choices = banks_for(self.name if urls.looks_remote(self.location) else folder_of(self.location))
        # The plugins, too, read a folder's name as UTF-8 and replace what is not.
        return [replace(choice, bank=as_text(choice.bank)) for choice in choices]

    def subfolder(self, text: str) -> str:
        """A typed folder as `Options.path` holds it. Empty for the whole repo."""
        if printable(text) != text:
            raise Problem("A folder's name cannot hold control characters, or bytes that are not UTF-8.")
        path = os.path.expanduser(text) if text.startswith("~/") else text
        if os.path.isabs(path) and not urls.looks_remote(self.location):
            root, whole = folder_of(self.location), Path(os.path.realpath(path))
            if whole.is_relative_to(root):
                path = whole.relative_to(root).as_posix()
            elif not os.path.isdir(root / path.lstrip("/")):  # As in .gitignore, a slash may stand for the repo's top.
                raise Problem(f"{text} is not a folder in {self.name}.")
        parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
        if refused := {"..", ".git"}.intersection(parts):
            raise Problem(f"“{text}” cannot hold “{min(refused)}”. Name a folder from the top of the repo.")
        return "/".join(parts)

    def check_has(self, ref: str, path: str) -> None:
        """What a git URL has is known only once it is fetched."""
        if urls.looks_remote(self.location) or not (ref or path):
            return
        repo = locate(folder_of(self.location))
        commit = refs.tip(repo, ref).commit
        kind = repo.ask("cat-file", "-t", f"{commit}:{path}", accept=(0, 128))
        if kind == "blob":
            raise Problem(f"“{path}” is a file in {self.name}. Name a folder.")
        if kind != "tree":
            raise Problem(f"{self.name} has no committed folder “{path}”{f' in {ref}' if ref else ''}.")


def resolve(text: str, *, any_folder: bool = False) -> RepoSource:
    """Reads no network. `any_folder` is for the command, which reads with the rights of whoever runs it."""
    text = _unquoted(text)
    if urls.looks_remote(text):
        remote = remotes.parse(text)
        allowlist.check_host(remote.host)
        return RepoSource(remote.url, remote.identity, remote.name, remote.url)
    if text and not any_folder:
        allowlist.check_folder(Path(os.path.expanduser(text)))
    repo = locate(text)
    if not any_folder:
        allowlist.check_folder(repo.root)
        allowlist.check_folder(repo.common_dir)
    return RepoSource(storable(repo.root), storable(repo.common_dir), repo.name, repo.remote)


def folder_of(location: str) -> Path:
    """Where the repo is on this machine, if it is here at all."""
    if location.startswith(_FILE_URL):
        return Path(os.fsdecode(unquote_to_bytes(location.removeprefix("file://"))))
    return remotes.parse(location).clone if urls.looks_remote(location) else Path(location)


def _unquoted(text: str) -> str:
    """File managers copy a path in quotes, or as a file: URL."""
    if "\0" in text:
        raise Problem("A path cannot hold a NUL character.")
    if os.path.exists(text):
        return text
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "\"'":
        text = text[1:-1]
    return str(folder_of(text)) if text.startswith(_FILE_URL) else text
