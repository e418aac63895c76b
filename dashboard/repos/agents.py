"""What other parts of the dashboard ask about the user's agents. Reads a few small files; needs no server."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from dashboard.git.checkouts import Checkout, checkout_of
from dashboard.plugins.catalog import KITSONK, PER_AGENT, UNIFIED, agent_label
from dashboard.plugins.files import count_of, mapping_of, strings_of, text_of
from dashboard.plugins.installs import folder_installs, machine_installs
from dashboard.plugins.machine import Machine
from dashboard.plugins.settings import Setup, load_setup
from dashboard.repos.plugin_rules import bank_ids


@dataclass(frozen=True)
class BankChoice:
    bank: str
    agents: tuple[str, ...]
    """Those that read it, by name; none when this is only where the unified plugin would look."""


@dataclass(frozen=True)
class RecallSettings:
    plugin: str
    label: str
    uses_reflect: bool
    """Unless told to recall, the unified plugin asks reflect or searches pages; the other fields then do not apply."""
    enabled: bool
    types: tuple[str, ...]
    budget: str
    max_tokens: int
    max_query_chars: int
    tags: tuple[str, ...]
    tags_match: str
    source: str


def banks_for(repo: Path | str, machine: Machine | None = None) -> list[BankChoice]:
    """The banks that a repo's agents read, the likeliest first. Never empty.

    `repo` is a folder, or just the name that a clone would have.
    """
    machine = machine or Machine.at()
    if isinstance(repo, str):
        checkout, installs = Checkout(Path(repo)), machine_installs(machine)
    else:
        checkout = checkout_of(repo.absolute(), machine)
        installs = machine_installs(machine) + folder_installs(machine, checkout.folder)
    setups = [load_setup(machine, install.plugin, install.agent, install) for install in installs]
    return bank_choices(setups, load_setup(machine, UNIFIED), checkout)


def bank_choices(setups: Iterable[Setup], default: Setup, checkout: Checkout) -> list[BankChoice]:
    readers: dict[str, dict[str, None]] = {}
    for setup in setups:
        if bank_ids.is_opted_in(setup, checkout) and not bank_ids.setup_in(setup, checkout, "").values.get("disabled"):
            readers.setdefault(bank_ids.bank_for(setup, checkout), {})[agent_label(setup.agent)] = None
    readers.setdefault(bank_ids.bank_for(default, checkout), {})
    return [BankChoice(bank, tuple(agents)) for bank, agents in readers.items()]


def recall_settings(machine: Machine | None = None) -> list[RecallSettings]:
    """How each plugin that is installed or configured here recalls."""
    machine = machine or Machine.at()
    installs = {install.plugin: install for install in reversed(machine_installs(machine))}
    setups = [load_setup(machine, plugin, install=installs.get(plugin)) for plugin in (UNIFIED, *PER_AGENT)]
    used = [setup for setup in setups if setup.install or (setup.config.exists and setup.plugin is not KITSONK)]
    return [*map(recall_settings_of, used)]


def recall_settings_of(setup: Setup) -> RecallSettings:
    if setup.plugin is UNIFIED:  # It sends these as they are, in the API's own words.
        sent = {"budget": "low", "max_tokens": 2000, **mapping_of(setup.values.get("recallOptions"))}
    else:
        names = {"budget": "Budget", "max_tokens": "MaxTokens", "tags": "Tags", "tags_match": "TagsMatch"}
        sent = {name: setup.values.get(f"recall{key}") for name, key in names.items()}
    return RecallSettings(
        plugin=setup.plugin.id,
        label=setup.plugin.label,
        uses_reflect=setup.plugin is UNIFIED and setup.injects != "recall",
        enabled=setup.injects != "none" and not setup.values.get("disabled"),
        types=setup.recall_types,
        budget=text_of(sent["budget"]) or "mid",
        max_tokens=count_of(sent["max_tokens"]) or 1024,
        max_query_chars=count_of(setup.values.get("recallMaxQueryChars")) or 800,
        tags=strings_of(sent.get("tags")),
        tags_match=text_of(sent.get("tags_match")) or "any",
        source=setup.config_name,
    )
