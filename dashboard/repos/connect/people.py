"""Naming the person in what a plugin stores.

The name goes into metadata and never into a tag: the server consolidates only facts with the same tags, so a tag
for each person would keep one person's facts from updating another's observations.
"""

import copy
from collections.abc import Iterator

from dashboard.plugins.catalog import KITSONK, UNIFIED, Plugin
from dashboard.plugins.files import mapping_of, strings_of, text_of
from dashboard.plugins.machine import host_name
from dashboard.plugins.settings import sections
from dashboard.problems import Problem
from dashboard.repos.connect.config_file import UnusableConfig
from dashboard.repos.connect.configs import Config, spelling
from dashboard.repos.connect.targets import TargetAgent

#: As long as an account's name may be.
MAX_LENGTH = 150
#: Invisible, but part of how Persian and Indic names are spelled.
_JOINERS = "\u200c\u200d"


def clean_name(text: str) -> str:
    name = text.strip()
    if not 0 < len(name) <= MAX_LENGTH:
        raise Problem(f"A person's name has 1 to {MAX_LENGTH} characters.")
    if not all(letter.isprintable() or letter in _JOINERS for letter in name):
        raise Problem("A person's name cannot hold control characters or invisible ones.")
    if {"{", "}"} & set(name):
        raise Problem("A person's name cannot hold { or }, which the plugins read as a placeholder.")
    return name


def named_in(config: Config, plugin: Plugin) -> str:
    return text_of(mapping_of(config.get(spelling(config, plugin, "retainMetadata"))).get("user"))


def with_person(old: Config, target: TargetAgent, name: str) -> Config:
    """An empty name takes the person and the machine out."""
    new, key = copy.deepcopy(old), spelling(old, target.plugin, "retainMetadata")
    # A home that is mounted or copied here belongs to another host.
    stamp = {"user": name} | ({} if target.machine.is_copy else {"machine": host_name()})
    # A section's own metadata replaces that of the top level whole.
    for section in [new, *(each for each in _sections(new, target.plugin) if each.get(key) is not None)]:
        metadata = section.get(key)
        if name and not isinstance(metadata, dict | None):
            raise UnusableConfig(f"{key} in {target.machine.show(target.config_path)} is not a JSON object. Fix it.")
        if name:
            section[key] = (metadata or {}) | stamp
        elif isinstance(metadata, dict) and "user" in metadata:
            section[key] = {each: value for each, value in metadata.items() if each not in ("user", "machine")}
            if section is new and not new[key]:
                del new[key]
    return new


def notes(config: Config, target: TargetAgent, name: str) -> Iterator[str]:
    if name and any(install.plugin is KITSONK for install in target.installs):
        yield f"The {KITSONK.label} is not known to read `retainMetadata`, so its conversations may name nobody."
    key = spelling(config, target.plugin, "retainTags")
    tags = {text_of(tag) for each in [config, *_sections(config, target.plugin)] for tag in strings_of(each.get(key))}
    if others := sorted(tag for tag in tags if tag.startswith("user:") and tag != f"user:{name}"):
        named = ", ".join(f"`{tag}`" for tag in others)
        yield f"`{key}` still names a person: {named}. A recall or a page may filter by it, so take it out yourself."


def _sections(config: Config, plugin: Plugin) -> list[Config]:
    return [section for _, section in sections(config)] if plugin is UNIFIED else []
