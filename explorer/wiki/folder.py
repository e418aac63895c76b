"""The folder that holds a wiki. Only the wiki's own files in it are ever written or removed."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from dashboard.git.repository import Repository, as_text
from dashboard.git.snapshot import wiki_files
from dashboard.problems import Problem
from pages.seeding.formats import directories

Outcome = Literal["created", "updated", "unchanged", "removed"]


class WikiFolder:
    def __init__(self, directory: str, repo: Repository) -> None:
        if not directory.strip() or "\0" in directory:
            raise Problem("--write needs the name of a folder, such as docs/wiki.")
        given = Path(os.path.expanduser(directory)).absolute()
        self.path = Path(os.path.realpath(given))
        with self._named_errors("read"):
            _refuse_links(given, repo.root)
            if self.path.is_relative_to(repo.common_dir):
                raise Problem(f"{as_text(given)} is inside the repo's git data. Give a folder such as docs/wiki.")
            if self.path.exists() and not self.path.is_dir():
                raise Problem(f"{as_text(given)} is a file. --write needs a folder.")
            #: Its path from the repo's root; None outside the repo.
            self.place = _place(self.path, repo.root)
            self._entries = sorted(self.path.iterdir()) if self.path.exists() else []
            self.own = {file.name: content for file in self._entries if (content := _own_content(file)) is not None}

    def plan(self, files: Mapping[str, str]) -> dict[str, Outcome]:
        """What writing these files would do, by name. Raises if something else has one of the names."""
        # On macOS and Windows, readme.md and README.md are one file.
        wanted = {name.casefold() for name in files}
        taken = [file for file in self._entries if file.name.casefold() in wanted and file.name not in self.own]
        if taken:
            names = ", ".join(as_text(file.name) + " (a symbolic link)" * file.is_symlink() for file in taken)
            raise Problem(
                f"Nothing was written: {as_text(self.path)} holds {names}, which --write did not make and will not "
                "replace. Give the wiki a folder of its own, or move what is in the way."
            )
        outcomes: dict[str, Outcome] = {
            name: "created" if name not in self.own else "unchanged" if self.own[name] == text.encode() else "updated"
            for name, text in files.items()
        }
        return outcomes | {name: "removed" for name in self.own if name not in files}

    def write(self, files: Mapping[str, str], outcomes: Mapping[str, Outcome]) -> None:
        with self._named_errors("written"):
            self.path.mkdir(parents=True, exist_ok=True)
            for name, outcome in outcomes.items():
                if outcome == "removed":
                    (self.path / name).unlink(missing_ok=True)
                elif outcome != "unchanged":
                    # A file that was cut off before its mark would pass for someone else's.
                    directories.replace(self.path / name, files[name].encode())

    @contextmanager
    def _named_errors(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Problem(f"The wiki in {as_text(self.path)} cannot be {verb}: {error.strerror}.") from None


def _refuse_links(given: Path, root: Path) -> None:
    """A repo may commit a link to anywhere. Those above it, such as /tmp on macOS, are the machine's own."""
    for step in (given, *given.parents):
        if step.is_symlink() and (step == given or step.parent.resolve().is_relative_to(root)):
            raise Problem(f"{as_text(step)} is a symbolic link, and --write follows none. Give the folder itself.")


def _place(folder: Path, root: Path) -> Path | None:
    """A repo within the repo is shown apart by a forge, so it counts as outside."""
    if not folder.is_relative_to(root):
        return None
    place = folder.relative_to(root)
    return None if any((root / step / ".git").exists() for step in (place, *place.parents) if step.parts) else place


def _own_content(file: Path) -> bytes | None:
    """With the line endings that it was written with, whatever a checkout made of them."""
    if not wiki_files.may_be_ours(file.name) or file.is_symlink() or not file.is_file():
        return None
    content = file.read_bytes().replace(b"\r\n", b"\n")
    return content if wiki_files.is_ours(file.name, content) else None
