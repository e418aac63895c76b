"""Where a developer's files are: on this machine, or in a copy of another one."""

import os
import re
import socket
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from django.conf import settings

from dashboard.plugins.files import text_of

_A_HOME = re.compile(r"(?:/(?:var/)?home/[^/]+|/Users/[^/]+|/root|[A-Za-z]:/Users/[^/]+)(?:/|$)")
_LOCATIONS = (
    "HINDSIGHT_CONFIG",
    "HINDSIGHT_CONFIG_PATH",
    "HINDSIGHT_DIAG_FILE",
    "HINDSIGHT_LOG_FILE",
    "HINDSIGHT_USAGE_FILE",
    "CURSOR_PLUGIN_DATA",
)


@dataclass(frozen=True)
class Machine:
    home: Path
    tmp: Path
    is_copy: bool = False
    moved: Mapping[str, Path] = field(default_factory=dict, hash=False)
    """Files that an environment variable puts elsewhere, by the variable's name."""

    @classmethod
    def at(cls, home: Path | None = None, tmp: Path | None = None) -> "Machine":
        """This machine, or the one whose home and temp folders are given here or in the settings."""
        home, tmp = home or settings.AGENT_HOME, tmp or settings.AGENT_TMP
        moved = {} if home else {name: Path(os.environ[name]) for name in _LOCATIONS if os.environ.get(name)}
        if home and not tmp and os.path.abspath(home) != str(Path.home()):
            tmp = home / "tmp"  # This machine's temp folder says nothing about another's home.
        if tmp:
            moved.pop("HINDSIGHT_DIAG_FILE", None)
            moved.pop("HINDSIGHT_LOG_FILE", None)
            moved.pop("HINDSIGHT_USAGE_FILE", None)
        else:
            # The unified plugin ignores TMPDIR for this one file.
            moved.setdefault("HINDSIGHT_DIAG_FILE", Path("/tmp/hindsight-plugin.log"))
        return cls(
            home=Path(os.path.abspath(home or Path.home())),
            tmp=Path(os.path.abspath(tmp or tempfile.gettempdir())),
            is_copy=home is not None,
            moved=moved,
        )

    @property
    def event_log(self) -> Path:
        return self.moved.get("HINDSIGHT_DIAG_FILE", self.tmp / "hindsight-plugin.log")

    @property
    def text_log(self) -> Path:
        return self.moved.get("HINDSIGHT_LOG_FILE", self.tmp / "hindsight-coding-agent" / "plugin.log")

    def locate(self, recorded: str) -> Path:
        """Where a path that a plugin wrote down is now. In a copy, paths still name the original home."""
        if recorded == "~" or recorded.startswith("~/"):
            return Path(os.path.normpath(self.home / recorded[2:]))
        path = Path(os.path.normpath(recorded))
        if self.is_copy and not path.is_relative_to(self.home) and not os.path.exists(path):
            portable = recorded.replace("\\", "/")
            if original := _A_HOME.match(portable):
                return Path(os.path.normpath(self.home / portable[original.end() :]))
        return path

    def named_by(self, variable: object, folder: Path) -> Path | None:
        """The file that the value of an agent's environment variable names. `folder` is where the agent runs."""
        if not (value := re.sub(r"^\$(HOME|\{HOME\})(?=/)", "~", text_of(variable, 4096).strip())):
            return None
        path = folder / self.locate(value)
        is_copied = path.is_relative_to(self.home) or path.is_relative_to(self.tmp)
        if self.is_copy and not is_copied and path.is_relative_to("/tmp"):
            in_copy = self.tmp / path.relative_to("/tmp")
            return in_copy if os.path.exists(in_copy) or not os.path.exists(path) else path
        return path

    def lacks(self, folder: Path) -> bool:
        """A copy of a home need not have its repos."""
        return not self.is_copy and not os.path.isdir(folder)

    def show(self, path: Path) -> str:
        return str("~" / path.relative_to(self.home)) if path.is_relative_to(self.home) else str(path)


def host_name() -> str:
    """Without the domain, which changes with the network."""
    return socket.gethostname().partition(".")[0]
