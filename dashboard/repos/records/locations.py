"""The paths of the unified plugin's logs and session files. They vary by release and by an agent's settings."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dashboard.plugins.catalog import UNIFIED
from dashboard.plugins.files import mapping_of, read_json
from dashboard.plugins.installs import Install
from dashboard.plugins.machine import Machine

LOG_FOLDER = ".hindsight/coding-agents-logs"
_USAGE_FILE = "HINDSIGHT_USAGE_FILE"
#: Claude Code also takes variables from these, in a repo or in the home folder.
_MORE_SETTINGS = (".claude/settings.json", ".claude/settings.local.json")


@dataclass(frozen=True)
class RecordLocations:
    event_logs: list[Path]
    text_logs: list[Path]
    usage_logs: list[Path]
    temp_folders: list[Path]

    @property
    def logs(self) -> list[Path]:
        return [*self.event_logs, *self.text_logs, *self.usage_logs]


def locations_of(machine: Machine, installs: Iterable[Install], folders: Iterable[Path] = ()) -> RecordLocations:
    """`folders` are repos, whose own settings for an agent count too."""
    unified = [install for install in installs if install.plugin is UNIFIED]
    environments: list[tuple[Mapping[str, Any], Path]] = [(install.environment, machine.home) for install in unified]
    if any(install.agent == "claude-code" for install in unified):
        for folder in (machine.home, *folders):
            environments += [(mapping_of(read_json(folder / name).data.get("env")), folder) for name in _MORE_SETTINGS]

    def named(variable: str) -> Iterator[Path]:
        return filter(None, (machine.named_by(values.get(variable), folder) for values, folder in environments))

    temp_folders, logs = _distinct(machine.tmp, *named("TMPDIR")), machine.home / LOG_FOLDER
    in_temp = [folder / "hindsight-coding-agent/plugin.log" for folder in temp_folders]
    return RecordLocations(
        _distinct(machine.event_log, logs / "diag.jsonl", *named("HINDSIGHT_DIAG_FILE")),
        _distinct(machine.text_log, *in_temp, logs / "plugin.log", *named("HINDSIGHT_LOG_FILE")),
        _distinct(logs / "usage.jsonl", *filter(None, [machine.moved.get(_USAGE_FILE)]), *named(_USAGE_FILE)),
        temp_folders,
    )


def _distinct(*paths: Path) -> list[Path]:
    """A file that two paths reach must be counted once."""
    found: dict[str, Path] = {}
    for path in paths:
        found.setdefault(os.path.realpath(path), path)
    return [*found.values()]
