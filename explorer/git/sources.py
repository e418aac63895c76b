"""The repo that a path or a git URL names."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote_to_bytes

from dashboard.git import urls
from dashboard.git.repository import as_text, locate, storable
from dashboard.problems import Problem
from dashboard.repos.agents import BankChoice, banks_for
from explorer.git import remotes
from explorer.runs import allowlist

_FILE_URL = "file:///"


@dataclass(frozen=True)
class RepoSource:
    location: str
    identity: str
    name: str

    def banks(self) -> list[BankChoice]:
        """The banks that this repo's agents read, the likeliest first."""
        choices = banks_for(self.name if urls.looks_remote(self.location) else folder_of(self.location))
        # The plugins, too, read a folder's name as UTF-8 and replace what is not.
        return [replace(choice, bank=as_text(choice.bank)) for choice in choices]


def resolve(text: str, *, any_folder: bool = False) -> RepoSource:
    """Reads no network. `any_folder` is for the command, which reads with the rights of whoever runs it."""
    text = _unquoted(text)
    if urls.looks_remote(text):
        remote = remotes.parse(text)
        allowlist.check_host(remote.host)
        return RepoSource(remote.url, remote.identity, remote.name)
    if text and not any_folder:
        allowlist.check_folder(Path(os.path.expanduser(text)))
    repo = locate(text)
    if not any_folder:
        allowlist.check_folder(repo.root)
        allowlist.check_folder(repo.common_dir)
    return RepoSource(storable(repo.root), storable(repo.common_dir), repo.name)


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
