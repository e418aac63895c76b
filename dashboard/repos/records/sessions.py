"""The unified plugin's files for each session, which alone say in what folder it ran."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from itertools import chain
from pathlib import Path

from dashboard.plugins.catalog import AGENT_LABELS, UNIFIED
from dashboard.plugins.files import children, read_json, read_text, text_of
from dashboard.plugins.machine import Machine
from dashboard.repos.records.events import Event

MAX_SESSIONS = 3000
AGENT_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}")

_FILE = re.compile(r"(.{1,200}?)(\.root|\.retain\.json|\.json)")
#: Such as `<session>.usage.json`.
_OTHER_FILE = re.compile(r".+\.(?!retain\.)[a-z-]+\.json")
_ABSOLUTE = re.compile(r"/|[A-Za-z]:[\\/]")


@dataclass(frozen=True, slots=True)
class SessionFiles:
    agent: str
    id: str
    began: datetime
    modified: datetime
    paths: tuple[str, ...]
    folder: str = ""
    bank: str = ""
    dirty: bool = False
    """A retain was begun and not confirmed, or turns wait to be sent again."""
    reflected: bool = False
    broken_file: str = ""
    problem: str = ""
    """Why that file cannot be read, worded to follow its name."""


def read_sessions(machine: Machine, temp_folders: Iterable[Path] = ()) -> dict[tuple[str, str], SessionFiles]:
    """The latest sessions by agent and id, oldest first."""
    found: dict[tuple[str, str], list[tuple[float, str]]] = {}
    for agent, folder in _folders(temp_folders or [machine.tmp]):
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if (name := _FILE.fullmatch(entry.name)) and not _OTHER_FILE.fullmatch(entry.name):
                        found.setdefault((agent, text_of(name[1])), []).append((_modified(entry), entry.path))
        except OSError:
            continue
    latest = sorted(found.items(), key=lambda item: max(item[1]))[-MAX_SESSIONS:]
    return {key: _read(*key, tuple(sorted(files))) for key, files in latest}


def _modified(entry: os.DirEntry[str]) -> float:
    try:
        return entry.stat().st_mtime
    except OSError:
        return 0


def _folders(temp_folders: Iterable[Path]) -> Iterator[tuple[str, Path]]:
    for folder in chain.from_iterable(map(children, temp_folders)):
        agent = folder.name.removeprefix("hindsight-")
        if agent == folder.name or not AGENT_NAME.fullmatch(agent):
            continue
        # Anything may be called hindsight-* in a temp folder, so an agent that we do not know must show a session.
        if agent in AGENT_LABELS or any(path.suffix == ".root" for path in children(folder)):
            yield agent, folder


@lru_cache(maxsize=MAX_SESSIONS + 500)
def _read(agent: str, session: str, files: tuple[tuple[float, str], ...]) -> SessionFiles:
    folder = bank = broken = problem = ""
    dirty = reflected = False
    for _, name in files:
        file = read_text(Path(name)) if name.endswith(".root") else read_json(Path(name))
        trouble = file.problem
        if name.endswith(".root"):
            folder = text_of(file.text.strip(), 4096) if _ABSOLUTE.match(file.text) else ""
            trouble = trouble or ("" if folder else "names no folder")
        elif name.endswith(".retain.json"):
            bank = text_of(file.data.get("bank"))
            dirty = file.data.get("dirty") is True or bool(file.data.get("pending"))
        else:
            reflected = bool(file.data.get("reflectAnswer"))
        if trouble and not problem:
            broken, problem = file.path.name, trouble
    began, modified = (datetime.fromtimestamp(pick(files)[0], UTC) for pick in (min, max))
    paths = tuple(name for _, name in files)
    return SessionFiles(agent, session, began, modified, paths, folder, bank, dirty, reflected, broken, problem)


def events_of(session: SessionFiles, now: datetime) -> Iterator[Event]:
    """What the files prove by themselves, for when the log is gone or cannot say which repo it means."""
    if not (session.folder or session.bank):
        return
    start = Event(
        min(session.modified, now),
        UNIFIED.id,
        session.agent,
        "start",
        "ok",
        bank=session.bank,
        folder=session.folder,
        session=session.id,
        inferred=True,
    )
    yield start
    if session.reflected:
        yield start._replace(step="recall")
    if session.bank:
        yield start._replace(step="retain", outcome="unfinished" if session.dirty else "ok")
