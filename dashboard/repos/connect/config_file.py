"""Changing a JSON config file of another program: in one step, with a backup, or not at all."""

import json
import os
import stat
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, NoReturn

from django.utils import timezone

from dashboard.plugins.files import MAX_BYTES, open_regular, read_json
from dashboard.plugins.machine import Machine
from dashboard.problems import Problem

MAX_DEPTH = 50


class UnusableConfig(Problem):
    """The file cannot be changed, and stays as it was."""


@dataclass(frozen=True)
class ConfigFile:
    path: Path
    name: str
    """The path as it is shown."""
    content: bytes | None = field(repr=False)
    """None when there is no such file."""
    data: dict[str, Any] = field(repr=False)

    @classmethod
    def read(cls, path: Path, machine: Machine) -> "ConfigFile":
        name = machine.show(path)
        content = _content(path, name)
        return cls(path, name, content, _parse(content, path, name) if content and content.strip() else {})

    def holds(self, data: dict[str, Any]) -> bool:
        """Whether the plugin reads exactly this from the file. It cannot read one that has a byte-order mark."""
        is_utf8 = bool(self.content and self.content.lstrip().startswith(b"{") and b"\0" not in self.content)
        return is_utf8 and json.dumps(data) == json.dumps(self.data)

    def check_writable(self) -> None:
        if self.path.is_symlink():
            raise UnusableConfig(
                f"{self.name} is a symbolic link to {os.readlink(self.path)}, and the token must not end up among "
                "shared dotfiles. Replace the link with a copy of that file, or edit it by hand."
            )
        folder = next(parent for parent in self.path.parents if os.path.lexists(parent))
        if not folder.is_dir():
            raise UnusableConfig(f"{self.name} cannot be written, because {folder} is not a folder.")
        for path in [folder] if self.content is None else [self.path, folder]:
            # Root may write anything, but the mode still says what the owner wants.
            if not (os.access(path, os.W_OK) and path.stat().st_mode & stat.S_IWUSR):
                raise UnusableConfig(
                    f"{self.name if path == self.path else path} is read-only. Allow writing: chmod u+w."
                )

    def replace(self, data: dict[str, Any], backup_stem: Path) -> Path | None:
        """Returns the backup, whose name begins with `backup_stem`. Only the owner can read either file."""
        if _content(self.path, self.name) != self.content:
            raise UnusableConfig(f"{self.name} has changed since the change was shown. Connect again.")
        # Half a surrogate pair is valid in JSON, and its escape is the same in Python.
        text = (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")
        try:
            owner = next(path for path in (self.path, *self.path.parents) if path.exists()).stat()
            backup = None
            if self.content is not None:
                backup = next(path for path in _backup_names(backup_stem) if not os.path.lexists(path))
                _write(backup, self.content, owner)
            _write(self.path, text, owner)
        except OSError as error:
            raise UnusableConfig(f"{self.name} cannot be written: {error.strerror}.") from None
        return backup


def _content(path: Path, name: str) -> bytes | None:
    try:
        with open_regular(path) as stream:
            content = stream.read(MAX_BYTES + 1)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise UnusableConfig(f"{name} cannot be read: {error.strerror}.") from None
    if len(content) > MAX_BYTES:
        raise UnusableConfig(f"{name} is larger than {MAX_BYTES >> 20} MB, so it is no config file.")
    return content


def _parse(content: bytes, path: Path, name: str) -> dict[str, Any]:
    try:
        data = json.loads(content)
        json.dumps(data, allow_nan=False)
    except UnicodeError:
        raise UnusableConfig(f"{name} is not in UTF-8. Save it as UTF-8.") from None
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}"
        if read_json(path, comments=True).problem:
            raise UnusableConfig(f"{name} is invalid JSON ({where}). Fix it, or move it away.") from None
        raise UnusableConfig(
            f"{name} has a comment or a trailing comma ({where}), so the plugin ignores the whole file. Take it out."
        ) from None
    except ValueError:
        raise UnusableConfig(f"{name} is invalid JSON: it holds NaN, Infinity or a number that is too large.") from None
    except RecursionError:
        _too_deep(name)
    if not isinstance(data, dict):
        raise UnusableConfig(f"{name} is not a JSON object. Fix it, or move it away.")
    level: list[Any] = [data]
    for _ in range(MAX_DEPTH):
        nests = [each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)]
        level = [item for nest in nests for item in nest]
    if level:
        _too_deep(name)
    return data


def _too_deep(name: str) -> NoReturn:
    raise UnusableConfig(f"{name} is nested more than {MAX_DEPTH} levels deep, so it is no config file.") from None


def _backup_names(stem: Path) -> Iterator[Path]:
    name = f"{stem.name}.{timezone.now():%Y%m%d-%H%M%S}"
    return (stem.with_name(f"{name}{f'-{number}' if number > 1 else ''}.bak") for number in count(1))


def _write(path: Path, content: bytes, owner: os.stat_result) -> None:
    made = [] if path.parent.exists() else [path.parent]
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    draft = Path(name)
    try:
        with open(descriptor, "wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(descriptor)
        if os.name == "posix" and os.geteuid() == 0:  # As in a container that has a user's home mounted.
            for each in (*made, draft):
                os.chown(each, owner.st_uid, owner.st_gid)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
