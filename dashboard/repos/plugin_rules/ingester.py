"""What the unified plugin does to a bank as each session begins, going by its release and settings."""

from dashboard.plugins.catalog import UNIFIED
from dashboard.plugins.files import mapping_of
from dashboard.plugins.settings import Setup
from dashboard.repos.plugin_rules.recommended import PAGE_NAMES
from dashboard.server.extraction import CHUNKS

#: The retain strategy of its conversations.
STRATEGY = "conversation"
_MODES = ("concise", "verbose", "verbatim", CHUNKS)


def runs(setup: Setup) -> bool:
    return setup.plugin is UNIFIED and setup.values.get("autoSeed") is not False


def ingests_git(setup: Setup) -> bool:
    return runs(setup) and setup.values.get("gitIngest") != "none"


def deletes_documents(setup: Setup) -> bool:
    """Untagged ones, and other repos' git logs. An unknown release may be one that does."""
    return ingests_git(setup) and (setup.is_early or setup.version is None)


def starts_survey(setup: Setup) -> bool:
    return runs(setup) and setup.values.get("codebaseSurvey") is not False


def extraction_mode(setup: Setup) -> str:
    """The mode that it puts into the bank's strategies; "" when it leaves them alone."""
    if not runs(setup) or setup.values.get("manageBankConfig") is False:
        return ""
    if setup.is_early:
        return "verbose"
    return mode if (mode := setup.text("retainExtractionMode")) in _MODES else "concise"


def managed_pages(setup: Setup) -> list[str]:
    """The pages that it creates, or whose question it replaces with its own."""
    left = {name.strip().casefold() for name, value in mapping_of(setup.values.get("pages")).items() if value is False}
    return [name for name in PAGE_NAMES if name.casefold() not in left] if runs(setup) else []
