"""Settings that Hindsight stores without complaint, and then cannot act on. Each check raises Problem."""

from collections.abc import Mapping
from typing import Any

from croniter import CroniterBadDateError, croniter

from dashboard.problems import Problem

SCHEDULES = ("refresh_cron", "full_refresh_cron")
EXTRACTION_MODE = "retain_extraction_mode"
EXTRACTION_MODES = ("concise", "verbose", "custom", "verbatim", "chunks")


def check_schedule(cron: Any) -> None:
    if not isinstance(cron, str) or not croniter.is_valid(cron):
        raise Problem("That is not a schedule. It takes five fields, such as 0 3 * * *.")
    try:
        croniter(cron).get_next()
    except CroniterBadDateError:
        raise Problem("That schedule names a date that never comes, so nothing would be refreshed.") from None


def check_trigger(trigger: Mapping[str, Any]) -> None:
    for name in SCHEDULES:
        if trigger.get(name):
            check_schedule(trigger[name])


def check_bank_setting(key: str, value: Any) -> None:
    if key == EXTRACTION_MODE and value not in (None, *EXTRACTION_MODES):
        raise Problem(f"The extraction mode must be one of: {', '.join(EXTRACTION_MODES)}.")
    if key == "knowledge_page_default_trigger" and isinstance(value, Mapping):
        check_trigger(value)
    if key == "retain_strategies" and isinstance(value, Mapping):
        for strategy in value.values():
            if isinstance(strategy, Mapping):
                check_bank_setting(EXTRACTION_MODE, strategy.get(EXTRACTION_MODE))
