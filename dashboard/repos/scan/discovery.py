"""Finds the repos under a home folder. Cursor and Cline install their hooks in each repo and list them nowhere."""

import os
from collections import deque
from pathlib import Path

MAX_DEPTH = 5
MAX_FOLDERS = 20_000
#: How far a repo is searched for packages that are opened by themselves.
MAX_DEPTH_IN_REPO = 3
MAX_FOLDERS_IN_REPO = 500

_MARKERS = {".git", ".cursor", ".cursor-plugin", ".clinerules", ".cline", ".github", "opencode.json", "opencode.jsonc"}
_HOOKS = (".cursor-plugin", ".clinerules/hooks", ".cline/hooks")
_NEVER_INSIDE = {"node_modules", "venv", "site-packages", "vendor", "target", "__pycache__"}
_NOT_FOR_CODE = {"Library", "Applications", "AppData", "Downloads", "Movies", "Music", "Pictures", "Videos", "snap"}


def find_workspaces(repo: Path) -> list[Path]:
    """A repo's subfolders that have Cursor's or Cline's hooks, which name a bank after the folder that is open."""
    inside = find_folders(repo, MAX_DEPTH_IN_REPO, MAX_FOLDERS_IN_REPO)
    return [folder for folder in inside if any(os.path.isdir(folder / name) for name in _HOOKS)]


def find_folders(home: Path, max_depth: int = MAX_DEPTH, max_folders: int = MAX_FOLDERS) -> list[Path]:
    """Folders with git data or an agent's settings, nearest first. Links and hidden folders are not followed."""
    found = []
    queue = deque([(home, 0)])
    for _ in range(max_folders):
        if not queue:
            break
        folder, depth = queue.popleft()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
        except OSError:
            continue
        if depth and not _MARKERS.isdisjoint(entries):
            found.append(folder)
        if depth == max_depth or (depth and ".git" in entries and ".bare" not in entries):
            continue
        skipped = _NEVER_INSIDE if depth else _NEVER_INSIDE | _NOT_FOR_CODE
        queue.extend(
            (folder / name, depth + 1)
            for name, is_folder in sorted(entries.items())
            if is_folder and not name.startswith(".") and name not in skipped
        )
    return found
