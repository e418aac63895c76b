"""Which release of the unified plugin is installed."""

import re

from dashboard.plugins.files import read_json, text_of
from dashboard.plugins.machine import Machine

Version = tuple[int, ...]

NEWEST_KNOWN: Version = (0, 8)
#: The earliest release that is known to have `retainExtractionMode`, `autoInject` and `pages`.
MODEL_FREE_SINCE: Version = (0, 8)


def unified_version(machine: Machine) -> Version | None:
    manifest = read_json(machine.home / ".hindsight/coding-agents/package.json")
    found = re.match(r"v?(\d{1,6})\.(\d{1,6})(?:\.(\d{1,6}))?", text_of(manifest.data.get("version")))
    return tuple(int(part) for part in found.groups() if part) if found else None


def has_model_free_settings(version: Version | None) -> bool:
    """An unknown version counts as the latest, which is what the installer brings."""
    return version is None or version >= MODEL_FREE_SINCE
