"""The client's contract with a real server. TEST_HINDSIGHT_VERSION picks an older one; see tests.support.releases."""

import pytest

from dashboard.hindsight import Client


@pytest.fixture
def api(hindsight):
    return hindsight.client


@pytest.fixture
def llm_api(hindsight_llm):
    return hindsight_llm.client


@pytest.fixture
def proxied(proxy):
    with Client(proxy.url, proxy.token) as client:
        yield client


@pytest.fixture
def writes_text(api):
    if not api.abilities().import_text:
        pytest.skip(f"Hindsight {api.abilities().version} cannot import page text.")
