"""The pytest plugin: real Hindsight servers, a scripted model, a fault proxy and a browser."""

import contextlib
import os
import time
import uuid
from urllib.parse import quote

import pytest

from tests.support import browser as browsers
from tests.support import keeper, releases
from tests.support.model import Model, ModelServer
from tests.support.older_model import OlderModelServer
from tests.support.proxy import Proxy
from tests.support.servers import Server, private_server

SERVERS = ("hindsight", "hindsight_llm")


def pytest_configure(config):
    config.addinivalue_line("markers", "database: uses the test database (set by itself, for `-m database`)")
    config.addinivalue_line("markers", "one_database: adds no query to those of other tests, so `-m database` skips it")


def pytest_itemcollected(item):
    if item.get_closest_marker("one_database") or "browser" in item.fixturenames:
        return
    if item.get_closest_marker("django_db") or {"db", "transactional_db", "live_server"} & set(item.fixturenames):
        item.add_marker("database")


def _server(name, model_url=None):
    if releases.WANTED:
        return releases.server(model_url)
    if keeper.FOLDER:
        return contextlib.closing(Server(**keeper.addresses()[name]))
    return private_server(model_url)


@pytest.fixture(scope="session")
def hindsight():
    """A real server without a language model. Other tests have banks on it too."""
    with _server("hindsight") as server:
        yield server


@pytest.fixture(scope="session")
def hindsight_llm(model_url):
    """A real server whose language model is scripted; see `model`."""
    with _server("hindsight_llm", model_url) as server:
        yield server


@pytest.fixture(scope="session")
def model_url():
    if keeper.FOLDER and not releases.WANTED:
        yield keeper.addresses()["model"]
    else:
        with contextlib.closing(OlderModelServer() if releases.WANTED else ModelServer()) as server:
            yield server.url


@pytest.fixture
def model(model_url, request):
    # The marker is embedded with the text around it, so a random one would change what recall finds from run to run.
    # Only a kept model, which remembers earlier runs, needs a new one each time.
    with contextlib.closing(Model(model_url, "" if keeper.FOLDER else request.node.nodeid)) as handle:
        yield handle


@pytest.fixture
def new_bank(request):
    """Makes unused bank ids, such as new_bank("my café"). The banks are not created, but are deleted afterwards."""
    made = []
    used = [request.getfixturevalue(name) for name in SERVERS if name in request.fixturenames]

    def make(prefix="test"):
        made.append(f"{prefix}-{uuid.uuid4().hex[:10]}")
        return made[-1]

    yield make
    for server in used:
        for bank_id in made:
            server.http.delete(f"/v1/default/banks/{quote(bank_id, safe='')}")


@pytest.fixture
def bank(new_bank):
    return new_bank()


@pytest.fixture
def still_clock(time_machine):
    """Stops the date and time in this process, so that no copy grows old however long a request takes."""
    time_machine.move_to(time.time(), tick=False)


@pytest.fixture
def proxy_for():
    """Makes a fault proxy in front of any of the servers: proxy_for(hindsight_llm)."""
    with contextlib.ExitStack() as stack:
        yield lambda server: stack.enter_context(contextlib.closing(Proxy(server.url, server.token)))


@pytest.fixture
def proxy(proxy_for, hindsight):
    return proxy_for(hindsight)


@pytest.fixture(scope="module")
def browser():
    if not browsers.chromium_path():
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("There is no chromium on PATH.")
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    with pytest.MonkeyPatch.context() as patch:
        # Playwright runs an event loop in this thread, which Django takes for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        with browsers.chromium() as launched:
            yield launched


@pytest.fixture
def new_page(browser):
    """Opens pages with Playwright's context options, such as new_page(java_script_enabled=False).

    An uncaught script error, or a breach of the content security policy, fails the test.
    """
    errors = []

    def open_page(**options):
        page = stack.enter_context(
            browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **options})
        ).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        return page

    with contextlib.ExitStack() as stack:
        yield open_page
    assert not errors


@pytest.fixture
def browser_page(new_page):
    return new_page()
