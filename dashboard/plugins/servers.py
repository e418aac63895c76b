"""The servers that the plugins' configs name, and comparing one with ours."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from dashboard.hindsight.addresses import API_SUFFIX, is_loopback
from dashboard.plugins.catalog import (
    CLAUDE_CODE,
    CLINE,
    CODEX,
    COPILOT_CLI,
    CURSOR,
    CURSOR_CLI,
    OPENCODE,
    UNIFIED,
    Plugin,
)
from dashboard.plugins.files import File
from dashboard.plugins.machine import Machine
from dashboard.plugins.settings import SectionPath, SettingSource, Setup, load_setup, read_config, sections

#: One plugin for each config file, in the order in which their servers are preferred.
_BY_PREFERENCE = (UNIFIED, CLAUDE_CODE, CURSOR, CODEX, OPENCODE, CLINE, CURSOR_CLI, COPILOT_CLI)


@dataclass(frozen=True)
class ConfiguredServer:
    plugin: Plugin
    source: SettingSource
    url: str
    """As it is written, so it may be malformed."""
    token: str = field(repr=False)


def configured_servers(machine: Machine) -> Iterator[ConfiguredServer]:
    """Each config, and each section of one, that names a server, with the token that the plugin sends there."""
    for plugin in _BY_PREFERENCE:
        config = read_config(machine, plugin)
        # An encoding that the plugin rejects must not move the dashboard to another server. Repos reports it.
        top = load_setup(machine, plugin, config=File(config.path, data=config.data))
        setups: dict[SectionPath, Setup] = {(): top}
        for where, section in sections(config.data) if plugin is UNIFIED else ():
            setups[where] = setups[where[:-2]].over(section, SettingSource(top.config_name, where))
        for where, setup in setups.items():
            url, source = setup.values.get(plugin.url_key), SettingSource(top.config_name, where)
            is_set_here = source in (setup.source(plugin.url_key), setup.sources.get(plugin.token_key))
            # Daemon mode ignores the URL, and the daemon runs only now and then.
            if is_set_here and url and isinstance(url, str) and not setup.uses_daemon:
                yield ConfiguredServer(plugin, source, url, setup.token)


def same_server(one: str, other: str) -> bool:
    return _identity(one) == _identity(other)


def wrong_suffix(url: str, ours: str) -> str:
    """What a base URL wrongly ends in, if anything: a part of the API's own paths, or any path on our server."""
    _, slash, path = url.partition("://")[2].partition("/")
    if ours and path and same_server(url.removesuffix(slash + path), ours):
        return slash + path
    match = API_SUFFIX.search(slash + path)
    return match[0] if match and not same_server(url, ours) else ""


def _identity(url: str) -> object:
    try:
        parts = urlsplit(url.strip())
        port = parts.port or (443 if parts.scheme == "https" else 80)
    except ValueError:
        return url
    host = parts.hostname or ""
    return "localhost" if is_loopback(host) else host, port, parts.path.rstrip("/")
