"""The bank that a plugin gives a repo, and the repo that a bank's id names."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from dashboard.git.checkouts import Checkout
from dashboard.plugins import catalog
from dashboard.plugins.catalog import UNIFIED
from dashboard.plugins.files import mapping_of, strings_of, text_of
from dashboard.plugins.settings import Setup

DEFAULT_TEMPLATE = "coding-agent::{gitProject}"

_OF_PROJECT = ("project", "gitProject")
_PLACEHOLDER = re.compile(r"\{([a-zA-Z_]+)\}")
_ANY_DEFAULT = re.compile(
    "(?:[^:]+-)??(coding-agent|" + "|".join(plugin.agent for plugin in catalog.PER_AGENT) + ")::([^:]+)"
)


def bank_for(setup: Setup, checkout: Checkout) -> str:
    if setup.plugin is UNIFIED:
        resolved = _unified_id(setup, checkout)
        return setup.for_bank(resolved).text("bank") or resolved
    if mapped := _mapped_bank(setup, checkout):
        return _prefixed(setup, mapped)
    if not is_dynamic(setup):
        return static_bank(setup)
    project, git_project = checkout.folder.name, checkout.main_worktree.name
    if setup.plugin is catalog.CLAUDE_CODE and checkout.common_dir and _resolves_worktrees(setup):
        project = checkout.common_dir.parent.name
    if setup.plugin is catalog.CURSOR_CLI:
        git_project = project
    return _prefixed(setup, "::".join(_segments(setup, project, git_project)))


def setup_in(setup: Setup, checkout: Checkout | None, bank: str) -> Setup:
    """The settings in force in one repo, or, where its folder is not known, in one bank."""
    if setup.plugin is not UNIFIED:
        return setup
    checkout = checkout or next((c for c in map(Checkout, setup.path_sections) if _is_named_for(setup, c, bank)), None)
    local = setup.for_folders(_lookup_folders(setup, checkout)) if checkout else setup
    if checkout and bank in ("", bank_for(setup, checkout)):
        return local.for_bank(_unified_id(setup, checkout))
    return local.for_bank(_before_renaming(setup, bank))


def id_by_name(setup: Setup, checkout: Checkout) -> str:
    """The id that a repo gets from its folder's name, before any renaming; "" when the config picks its bank."""
    if setup.plugin is UNIFIED:
        resolved = _unified_id(setup, checkout)
        has_name = bool(fill_of(_template(setup), resolved))
    else:
        resolved = bank_for(setup, checkout)
        has_name = any(name in _OF_PROJECT and name in setup.plugin.bank_fields for name in _fields(setup))
    return resolved if has_name and is_dynamic(setup) and not _mapped_bank(setup, checkout) else ""


def _is_named_for(setup: Setup, checkout: Checkout, bank: str) -> bool:
    return bool(id_by_name(setup, checkout)) and bank_for(setup, checkout) == bank


def _mapped_bank(setup: Setup, checkout: Checkout) -> str:
    mapped = mapped_folders(setup)
    if setup.plugin is not UNIFIED:
        folder = os.path.realpath(checkout.folder) if mapped else ""
        return next((bank for path, bank in mapped.items() if os.path.realpath(path) == folder), "")
    for start in _lookup_folders(setup, checkout):
        if prefixes := [path for path in mapped if start.is_relative_to(path)]:
            return mapped[max(prefixes, key=lambda path: len(path.parts))]
    return ""


def is_dynamic(setup: Setup) -> bool:
    return bool(setup.values.get("dynamicBankId", not setup.text("bankId")))


def static_bank(setup: Setup) -> str:
    """The one bank of all repos that no path map names; "" when each repo has its own."""
    if is_dynamic(setup):
        return ""
    if setup.plugin is UNIFIED:
        resolved = setup.text("bankId") or "coding"
        return setup.for_bank(resolved).text("bank") or resolved
    return _prefixed(setup, setup.text("bankId") or setup.plugin.agent)


def is_opted_in(setup: Setup, checkout: Checkout) -> bool:
    if setup.plugin is not UNIFIED or not setup.values.get("optInOnly"):
        return True
    allowed = [*map(setup.machine.locate, strings_of(setup.values.get("optInPaths"))), *mapped_folders(setup)]
    return any(folder.is_relative_to(path) for folder in _lookup_folders(setup, checkout) for path in allowed)


def mapped_folders(setup: Setup) -> dict[Path, str]:
    key = {UNIFIED: "mapPathToBank", catalog.CLAUDE_CODE: "directoryBankMap"}.get(setup.plugin, "")
    entries = mapping_of(setup.values.get(key)).items()
    return {setup.machine.locate(text_of(path, 4096)): text_of(bank) for path, bank in entries if text_of(bank)}


def project_named(bank: str, setup: Setup | None = None) -> str:
    """The folder name inside a bank's id, by this set-up's pattern or a default one; "" when it holds none."""
    name = ""
    if setup and is_dynamic(setup):
        if setup.plugin is UNIFIED:
            name = fill_of(_template(setup), _before_renaming(setup, bank))
        else:
            name = fill_of(_prefixed(setup, "::".join(_segments(setup, None, None))), bank)
            name = unquote(name) if setup.plugin is catalog.CURSOR else name
    if not name and (match := _ANY_DEFAULT.fullmatch(bank)) and not (setup and bank == static_bank(setup)):
        name = unquote(match[2]) if match[1] == "cursor" else match[2]
    return "" if name == "unknown" else text_of(name)


def fill_of(template: str, text: str) -> str:
    """What stands in `text` where `template` has its project placeholder."""
    parts = _PLACEHOLDER.split(template)
    names = parts[1::2]
    if len(names) > 6 or set(names).isdisjoint(_OF_PROJECT):  # More would make matching slow.
        return ""
    wanted = names.index("gitProject" if "gitProject" in names else "project")
    gaps = ["(.+)" if index == wanted else "[^:]+?" for index in range(len(names))]
    pattern = "".join(re.escape(literal) + gap for literal, gap in zip(parts[::2], [*gaps, ""], strict=True))
    match = re.fullmatch(pattern, text)
    return match[1] if match else ""


def _unified_id(setup: Setup, checkout: Checkout) -> str:
    if mapped := _mapped_bank(setup, checkout):
        return mapped
    if not is_dynamic(setup):
        return setup.text("bankId") or "coding"
    values = {
        "project": checkout.folder.name,
        "gitProject": (checkout.main_worktree if _resolves_worktrees(setup) else checkout.folder).name,
        "channel": setup.text("channelId") or "default",
        "user": setup.text("userId") or "anonymous",
    }
    return _PLACEHOLDER.sub(lambda match: values.get(match[1]) or "unknown", _template(setup))


def _template(setup: Setup) -> str:
    return (setup.text("bankIdTemplate") or DEFAULT_TEMPLATE).replace("{harness}", setup.agent or "{harness}")


def _before_renaming(setup: Setup, bank: str) -> str:
    sections = mapping_of(setup.values.get("banks"))
    origins = [origin for origin, section in sections.items() if mapping_of(section).get("bank") == bank]
    return origins[0] if len(origins) == 1 else bank


def _segments(setup: Setup, project: str | None, git_project: str | None) -> list[str]:
    """The parts of a dynamic id. Without a project, the parts that vary are left as placeholders."""
    values = {
        "agent": setup.text("agentName"),
        "project": project,
        "gitProject": git_project,
        "session": None if project is None else "unknown",
        "channel": setup.text("channelId") or "default",
        "user": setup.text("userId") or "anonymous",
    }
    segments = []
    for name in _fields(setup):
        value = values[name] if name in setup.plugin.bank_fields else "unknown"
        if value is None:
            segments.append(f"{{{name}}}")
        else:
            encoded = quote(value, safe="", errors="replace") if setup.plugin is catalog.CURSOR else value
            segments.append(encoded or "unknown")
    return segments


def _fields(setup: Setup) -> tuple[str, ...]:
    return strings_of(setup.values.get("dynamicBankGranularity")) or ("agent", "project")


def _prefixed(setup: Setup, bank: str) -> str:
    return f"{prefix}-{bank}" if (prefix := setup.text("bankIdPrefix")) else bank


def _resolves_worktrees(setup: Setup) -> bool:
    return bool(setup.values.get("resolveWorktrees", True))


def _lookup_folders(setup: Setup, checkout: Checkout) -> list[Path]:
    return [checkout.folder, checkout.main_worktree] if _resolves_worktrees(setup) else [checkout.folder]
