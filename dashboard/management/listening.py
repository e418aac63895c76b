"""Where the dashboard of this data folder listens, so that another command can print a link to it."""

from contextlib import suppress
from pathlib import Path

from django.conf import settings

from dashboard.jobs import processes

DEFAULT_PORT = 8000
DEFAULT = f"http://localhost:{DEFAULT_PORT}"


def record(url: str) -> None:
    with suppress(OSError):  # Only a hint depends on it.
        _file().write_text(f"{processes.own_name()}\n{url}", encoding="utf-8")


def address() -> str:
    """Without a final slash. Empty if no dashboard runs."""
    try:
        process, _, url = _file().read_text(encoding="utf-8", errors="replace").partition("\n")
    except OSError:
        return ""
    return "" if processes.is_gone(process) else url


def _file() -> Path:
    return Path(settings.DATA_DIR, "listening")
