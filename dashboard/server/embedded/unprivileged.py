"""PostgreSQL refuses to run as root, so root runs it as `nobody`. For any other user, all of this does nothing."""

import os
import pwd
import shutil
import subprocess
from pathlib import Path

from dashboard.server.embedded.state import EmbeddedError


def hand_over(folder: Path) -> None:
    if os.geteuid() == 0:
        _own(folder, *_account())


def take_back(folder: Path) -> None:
    if os.geteuid() == 0:
        _own(folder, 0, 0)


def command_prefix(folders: list[Path]) -> list[str]:
    """What to put before a command so that it runs as `nobody` and can still enter these folders.

    Below a closed folder such as /root, it keeps the least capability that lets it pass: the user's own folders are
    never opened up. Containers tend to allow only the second of the two.
    """
    if os.geteuid() != 0:
        return []
    if setpriv := shutil.which("setpriv") or shutil.which("setpriv", path=os.defpath):
        uid, gid = _account()
        plain = [setpriv, f"--reuid={uid}", f"--regid={gid}", "--clear-groups", "--no-new-privs", "--pdeathsig=INT"]
        capable = [
            [*plain, f"--inh-caps=+{name}", f"--ambient-caps=+{name}", "--securebits=+no_setuid_fixup"]
            for name in ("dac_read_search", "dac_override")
        ]
        for prefix in (plain, *capable):
            probes = (subprocess.run([*prefix, "test", "-x", str(path)], capture_output=True) for path in folders)
            if all(probe.returncode == 0 for probe in probes):
                return prefix
    raise EmbeddedError(
        "PostgreSQL refuses to run as root, and could not be run as 'nobody' with setpriv (from util-linux). "
        "Run as an ordinary user, or set DASHBOARD_DATA_DIR to a folder that every user may enter."
    )


def _account() -> tuple[int, int]:
    try:
        account = pwd.getpwnam("nobody")
    except KeyError:
        raise EmbeddedError("PostgreSQL refuses to run as root, and there is no user 'nobody' to run it as.") from None
    return account.pw_uid, account.pw_gid


def _own(folder: Path, uid: int, gid: int) -> None:
    # The folder itself goes last, so its owner tells whether an earlier call got to the end.
    if folder.stat().st_uid != uid:
        for path in (*folder.rglob("*"), folder):
            os.chown(path, uid, gid, follow_symlinks=False)
