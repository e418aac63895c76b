"""Typed reading of environment variables. A malformed value stops start-up with a message that names it."""

import os
import secrets
import tempfile
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def secret(name: str) -> str:
    """The variable's value, or the content of the file that NAME_FILE names."""
    if not (path := text(f"{name}_FILE")):
        return text(name)
    try:
        return Path(path).read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeError) as error:
        raise ImproperlyConfigured(f"{name}_FILE names {path}, which cannot be read: {error}") from None


def flag(name: str, default: bool = False) -> bool:
    value = text(name).lower()
    if not value:
        return default
    if value not in {"1", "true", "yes", "on", "0", "false", "no", "off"}:
        raise ImproperlyConfigured(f"{name} must be true or false, not {value!r}.")
    return value in {"1", "true", "yes", "on"}


def number(name: str, default: int, minimum: int = 1) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < minimum:
        raise ImproperlyConfigured(f"{name} must be a whole number of at least {minimum}, not {value!r}.")
    return int(value)


def items(name: str, default: str = "") -> list[str]:
    """A comma-separated list. Set but empty means an empty list, not the default."""
    return [item.strip() for item in os.environ.get(name, default).split(",") if item.strip()]


def private_folder(name: str, default: str) -> Path:
    folder = Path(text(name, default)).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"The folder {folder} cannot be made ({error.strerror}). Set {name}.") from None
    if not os.access(folder, os.W_OK):
        raise ImproperlyConfigured(f"The folder {folder} is not writable. Set {name}.")
    return folder


def kept_secret(path: Path) -> str:
    """The secret in this file, made on first use. Processes that start together agree on one."""
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                if not path.exists():
                    os.link(draft.name, path)
    except FileExistsError:
        pass
    except OSError as error:
        raise ImproperlyConfigured(f"{path} cannot be written: {error.strerror}.") from None
    return path.read_text().strip()
