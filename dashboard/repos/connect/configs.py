"""A plugin's config as it should be. Every key that does not stand in the way stays."""

import copy
import re
from functools import partial
from itertools import product
from typing import Any

from dashboard.plugins import versions
from dashboard.plugins.catalog import CLINE, CLOUD_URL, OPENCODE, Plugin
from dashboard.plugins.files import count_of, mapping_of, strings_of
from dashboard.plugins.servers import same_server
from dashboard.plugins.settings import Setup, sections
from dashboard.repos.connect.server import TargetServer
from dashboard.repos.plugin_rules import recommended

Config = dict[str, Any]

#: With this name, a per-agent plugin gives a repo the same bank as the unified one does.
SHARED_AGENT_NAME = "coding-agent"
#: Without a model a conversation is stored in chunks, one of which nearly fills the plugins' 1,024 tokens.
RECALL_TOKENS = 4096
#: The user's choices that work without a model.
_MODEL_FREE_INJECTION = ("none", "pages")


def for_unified(old: Config, agent: str, server: TargetServer, version: versions.Version | None) -> Config:
    new = copy.deepcopy(old)
    wanted = recommended.unified_settings(version, server.has_model)
    for key in outdated_keys(old, version, server.has_model):
        del new[key]
    # The plugin lets `autoInject` overrule the older switch, which would undo the user's choice.
    if new.get("autoInject") in _MODEL_FREE_INJECTION or (new.get("autoReflect") is False and "autoInject" not in new):
        wanted.pop("autoInject", None)
    mode = "cloud" if same_server(server.url, CLOUD_URL) else "self-hosted"
    address = {"serverMode": mode, "apiUrl": server.url}

    for where, section in sections(new):
        url, token = section.get("apiUrl", old.get("apiUrl")), section.get("apiToken", old.get("apiToken"))
        if where == ("harnesses", agent) or ("apiUrl" in section and server.is_at(url, token)):
            _merge(section, {key: value for key, value in address.items() if key in section})
            if "apiToken" in section:
                _set_token(section, "apiToken", server, url)
        elif not server.is_at(url, token):
            _pin_address(section, old)
    if isinstance(own := mapping_of(new.get("harnesses")).get(agent), dict):
        _merge(own, {key: value for key, value in wanted.items() if key in own and not _is_choice(key, own[key])})
    _merge(new, address)
    _set_token(new, "apiToken", server, old.get("apiUrl"))
    _merge(new, wanted)
    return new


def for_per_agent(old: Config, plugin: Plugin, server: TargetServer) -> Config:
    new, spelled = copy.deepcopy(old), partial(spelling, old, plugin)

    def now(key: str) -> Any:
        return old.get(spelled(key))

    new[spelled(plugin.url_key)] = server.url
    _set_token(new, spelled(plugin.token_key), server, now(plugin.url_key))
    wanted: Config = {"dynamicBankId": True, "agentName": SHARED_AGENT_NAME}
    if plugin is OPENCODE:
        # It stores nothing when a session ends, and the unified plugin 0.4 deletes documents that have no tag.
        wanted |= {"dynamicBankGranularity": ["agent", "gitProject"], "retainEveryNTurns": 1}
        wanted["retainTags"] = now("retainTags") or [plugin.agent]
    elif now("dynamicBankGranularity") is not None:
        wanted["dynamicBankGranularity"] = ["agent", "project"]
    if not server.has_model:
        wanted["recallMaxTokens"] = count_of(now("recallMaxTokens")) or RECALL_TOKENS
        if types := strings_of(now("recallTypes")):
            wanted["recallTypes"] = [*dict.fromkeys([*types, *recommended.FACT_TYPES])]
    return new | {spelled(key): value for key, value in wanted.items()}


def spelling(config: Config, plugin: Plugin, key: str) -> str:
    """Cline's hooks take snake_case keys too, and the last spelling in the file wins."""
    spellings = (key, re.sub("(?=[A-Z])", "_", key).lower()) if plugin is CLINE else (key,)
    return next((each for each in reversed(config) if each in spellings), key)


def outdated_keys(config: Config, version: versions.Version | None, has_model: bool) -> list[str]:
    """What we set for another version of the unified plugin, or before the server had a model."""
    wanted = recommended.unified_settings(version, has_model)
    profiles = [recommended.unified_settings(*each) for each in product([(0, 4), None], [True, False])]
    ours = {key: value for each in profiles if _includes(config, each) for key, value in each.items()}
    return [key for key, value in ours.items() if key not in wanted and config.get(key) == value]


def shares_banks(setup: Setup) -> bool:
    """Whether a per-agent plugin names its banks as the unified one does."""
    return bool(setup.values.get("dynamicBankId")) and setup.text("agentName") == SHARED_AGENT_NAME


def _is_choice(key: str, value: object) -> bool:
    return key == "autoInject" and value in _MODEL_FREE_INJECTION


def _includes(config: Config, settings: Config) -> bool:
    merged = copy.deepcopy(config)
    _merge(merged, {key: value for key, value in settings.items() if not _is_choice(key, config.get(key))})
    return merged == config


def _merge(config: Config, settings: Config) -> None:
    for key, value in settings.items():
        if isinstance(value, dict) and isinstance(config.get(key), dict):
            _merge(config[key], value)
        elif isinstance(value, list):
            config[key] = [*dict.fromkeys([*strings_of(config.get(key)), *value])]
        else:
            config[key] = copy.deepcopy(value)


def _set_token(config: Config, key: str, server: TargetServer, old_url: object) -> None:
    if server.token:
        config[key] = server.token
    elif config.get(key) and not server.is_at(old_url):
        del config[key]


def _pin_address(section: Config, old: Config) -> None:
    """A section with half an address takes the rest from the top level, and would now send a token astray."""
    if "apiUrl" in section or section.get("serverMode") == "daemon":
        section.setdefault("apiToken", old.get("apiToken") or "")
    elif section.get("apiToken"):
        section["apiUrl"] = old.get("apiUrl") or CLOUD_URL
