"""Names in a bank id's pattern that the plugin does not know. It says so only on a stream that nobody reads."""

import difflib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dashboard.plugins.catalog import UNIFIED
from dashboard.plugins.files import strings_of
from dashboard.plugins.settings import Setup
from dashboard.repos.plugin_rules import bank_ids

PLACEHOLDERS = ("gitProject", "project", "harness", "channel", "user")

_BRACES = re.compile(r"\{([^{}]*)\}")


class Typo(NamedTuple):
    key: str
    problem: str
    advice: str


def typos_of(setup: Setup) -> Iterator[Typo]:
    if not bank_ids.is_dynamic(setup):
        if found := _BRACES.search(setup.text("bankId")):
            key = "bankIdTemplate" if setup.plugin is UNIFIED else "dynamicBankGranularity"
            problem = f"`bankId` takes no placeholder, so `{found[0]}` stays as it is written"
            yield Typo("bankId", problem, f'Use `{key}` with `"dynamicBankId": true` instead')
    elif setup.plugin is UNIFIED:
        valid = [f"{{{name}}}" for name in PLACEHOLDERS]
        for found in _BRACES.finditer(setup.text("bankIdTemplate")):
            if found[0] not in valid:
                result = "becomes `unknown`" if re.fullmatch(r"[a-zA-Z_]+", found[1]) else "stays as it is written"
                problem = f"`{found[0]}` in `bankIdTemplate` is no placeholder, so it {result}"
                yield Typo("bankIdTemplate", problem, _advice(found[0], valid, valid[0]))
    else:
        key, fields = "dynamicBankGranularity", setup.plugin.bank_fields
        if isinstance(setup.values.get(key), str) and setup.text(key):
            yield Typo(key, f"`{key}` is text, and the plugin needs a list", 'Write it as `["agent", "project"]`')
        for name in strings_of(setup.values.get(key)):
            if name not in fields:
                problem = f"`{name}` in `{key}` is no field of the {setup.plugin.label}, so it becomes `unknown`"
                yield Typo(key, problem, _advice(name, fields, "project"))


def _advice(wrong: str, valid: Sequence[str], usual: str) -> str:
    by_case = {name.casefold(): name for name in valid}
    close = difflib.get_close_matches(wrong.casefold(), by_case, 1, 0.7)
    names = ", ".join(f"`{name}`" for name in valid)
    return f"Of {names}, put `{by_case[close[0]] if close else usual}` in the place of `{wrong}`"
