"""Which folders may be explored, and which hosts may be cloned from. Admins add to what the environment names."""

import os
import re
from pathlib import Path

from django.conf import settings

from dashboard.problems import Problem
from explorer.git import remotes
from explorer.models import AllowlistEntry

FOLDER, HOST = AllowlistEntry.Kind.FOLDER, AllowlistEntry.Kind.HOST


class NotAllowed(Problem):
    status = 403


def from_environment(kind: str) -> list[str]:
    if kind == HOST:
        return [host.lower() for host in settings.EXPLORE_HOSTS]
    return [os.path.realpath(os.path.expanduser(folder)) for folder in settings.EXPLORE_FOLDERS]


def listed(kind: str) -> list[str]:
    stored = AllowlistEntry.objects.filter(kind=kind).order_by("value").values_list("value", flat=True)
    return list(dict.fromkeys([*from_environment(kind), *stored]))


def roots() -> list[Path] | None:
    """None means anywhere: without login or a list, whoever uses the dashboard is the owner of the disk."""
    folders = listed(FOLDER)
    return [Path(folder) for folder in folders] if folders or settings.LOGIN_REQUIRED else None


def covers(allowed: list[Path] | None, folder: Path) -> bool:
    real = Path(os.path.realpath(folder))
    return allowed is None or any(real.is_relative_to(root) for root in allowed)


def check_folder(folder: Path) -> None:
    if not covers(roots(), folder):
        # The same words whether or not it exists, so that the answer tells nothing about the rest of the disk.
        raise NotAllowed(
            "That is outside the folders that may be explored. An admin can add it under “Allowed sources”."
        )


def check_host(host: str) -> None:
    if host not in listed(HOST):
        raise NotAllowed(
            f"Cloning from {host} is not allowed. An admin can add the host under “Allowed sources”, "
            "or in DASHBOARD_EXPLORE_HOSTS."
        )


def add(kind: str, value: str) -> str:
    value = _host(value) if kind == HOST else _folder(value)
    AllowlistEntry.objects.get_or_create(kind=kind, value=value)
    return value


def _host(text: str) -> str:
    host = re.sub(r"^https://|/$", "", text.strip().lower())
    if not re.fullmatch(rf"{remotes.HOST}(?::\d{{1,5}})?", host, re.ASCII):
        raise Problem("Give a host's name, such as github.com, with its port if that is not the usual one.")
    return host


def _folder(text: str) -> str:
    folder = os.path.expanduser(text.strip())
    if not os.path.isabs(folder):
        raise Problem("Give the folder's full path, such as /srv/repos.")
    if not os.path.isdir(folder):
        raise Problem(f"{folder} is not a folder on the dashboard's machine.")
    return os.path.realpath(folder)
