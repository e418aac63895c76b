"""Desktop notifications through the system's own programs. Apprise's need packages that are compiled on install."""

import html
import json
import shutil
import subprocess
import sys

from dashboard.problems import Problem

#: Ours, and those of Apprise that it stands in for.
SCHEMES = {"desktop", "dbus", "kde", "qt", "glib", "gio", "gnome", "macosx"}
SECONDS = 10
_SERVICE = "org.freedesktop.Notifications"
_SCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"


def program() -> str:
    name = "osascript" if sys.platform == "darwin" else "gdbus"
    if not (path := shutil.which(name)):
        raise Problem(f"Desktop alerts need the program {name}, which the dashboard's machine does not have.")
    return path


def show(title: str, body: str) -> None:
    if sys.platform == "darwin":
        arguments = ["-e", _SCRIPT, title, body]
    else:
        # gdbus reads each value as a GVariant, whose strings are written as in JSON. The body is markup.
        texts = ["Hindsight dashboard", "", title, html.escape(body, quote=False)]
        app, icon, *said = (json.dumps(text, ensure_ascii=False) for text in texts)
        where = ["--dest", _SERVICE, "--object-path", "/org/freedesktop/Notifications"]
        values = [app, "uint32 0", icon, *said, "@as []", "@a{sv} {}", "int32 -1"]
        arguments = ["call", "--session", *where, "--method", f"{_SERVICE}.Notify", *values]
    try:
        subprocess.run(
            [program(), *arguments], stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS, check=True
        )
    except (OSError, subprocess.SubprocessError):
        raise Problem("No desktop took the notification. The dashboard must run in a desktop session.") from None
