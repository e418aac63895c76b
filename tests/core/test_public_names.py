"""The Python names that release 0.1.0 offered. Everything else is internal."""

import json
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pytest

RELEASED = json.loads((Path(__file__).parent / "public_names.json").read_text())


@pytest.mark.parametrize("module", RELEASED)
def test_every_released_name_is_still_there(module):
    def exists(name):
        try:
            attrgetter(name)(import_module(module))
        except AttributeError:
            return False
        return True

    assert [name for name in RELEASED[module].split() if not exists(name)] == []
