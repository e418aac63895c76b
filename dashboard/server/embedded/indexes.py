"""pip's index settings in uv's terms. uv reads none of pip's, and many a company machine has only those."""

import configparser
import contextlib
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

UV_INDEX_VARIABLES = ("UV_INDEX", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_CONFIG_FILE")
UV_INDEX_KEYS = {"index", "index-url", "extra-index-url", "no-index", "find-links"}


def uv_environment(env: Mapping[str, str]) -> dict[str, str]:
    """`env` plus pip's settings, unless the user has told uv where packages come from.

    They travel as variables and not as flags because an index's address can hold a password.
    """
    if _uv_has_an_index(env):
        return dict(env)
    pip = _pip_settings(env)
    translated = {
        "UV_DEFAULT_INDEX": pip.get("index-url", ""),
        "UV_EXTRA_INDEX_URL": " ".join(_reachable(pip.get("extra-index-url", ""))),
        "UV_FIND_LINKS": ",".join(_reachable(pip.get("find-links", ""))),
        "UV_INSECURE_HOST": " ".join(pip.get("trusted-host", "").split()),
        "SSL_CERT_FILE": pip.get("cert", ""),
        "SSL_CLIENT_CERT": pip.get("client-cert", ""),
        "ALL_PROXY": pip.get("proxy", ""),
    }
    if translated["UV_EXTRA_INDEX_URL"]:
        # Like pip, look further when the first index that has a package lacks the pinned version.
        translated["UV_INDEX_STRATEGY"] = "unsafe-first-match"
    return {name: value for name, value in translated.items() if value} | dict(env)


def _uv_has_an_index(env: Mapping[str, str]) -> bool:
    if any(env.get(name) for name in UV_INDEX_VARIABLES):
        return True
    for folder in _config_folders(env):
        with contextlib.suppress(OSError, ValueError):
            config = tomllib.loads((folder / "uv/uv.toml").read_text(encoding="utf-8-sig"))
            if UV_INDEX_KEYS & {*config, *config.get("pip", ())}:
                return True
    return False


def _pip_settings(env: Mapping[str, str]) -> dict[str, str]:
    """Later sources win, in pip's order: the machine's files, the user's, PIP_CONFIG_FILE, then variables."""
    *machine, user = (folder / "pip/pip.conf" for folder in _config_folders(env))
    home = Path(env.get("HOME", "/"))
    files = [*machine, Path("/etc/pip.conf"), Path("/Library/Application Support/pip/pip.conf")]
    files += [home / ".pip/pip.conf", home / "Library/Application Support/pip/pip.conf", user]
    if named := env.get("PIP_CONFIG_FILE"):
        files = [] if named == os.devnull else [*files, Path(named)]

    parser = configparser.RawConfigParser(strict=False)
    for file in files:
        with contextlib.suppress(configparser.Error, UnicodeError):
            parser.read(file, encoding="utf-8-sig")
    pairs = [pair for section in ("global", "install") if parser.has_section(section) for pair in parser.items(section)]
    pairs += [(name.removeprefix("PIP_"), value) for name, value in env.items() if name.startswith("PIP_")]
    return {name.lower().replace("_", "-"): value.strip() for name, value in pairs}


def _config_folders(env: Mapping[str, str]) -> list[Path]:
    machine = (env.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(os.pathsep)
    user = env.get("XDG_CONFIG_HOME") or Path(env.get("HOME", "/"), ".config")
    return [Path(folder) for folder in (*machine, "/etc", user)]


def _reachable(locations: str) -> list[str]:
    """Without the local folders that do not exist: pip passes over those, and uv stops."""
    return [
        location
        for location in locations.split()
        if urlsplit(location).scheme not in ("", "file") or os.path.exists(unquote(urlsplit(location).path))
    ]
