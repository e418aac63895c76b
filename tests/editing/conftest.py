import pytest

from tests.editing.wiki import Wiki


@pytest.fixture
def wiki(connection, hindsight, bank, client):
    """A bank on the server without a model."""
    with Wiki(connection, hindsight, bank, client) as it:
        yield it


@pytest.fixture
def faulty(connect, proxy, hindsight, bank, client):
    """The same through the fault proxy. `api` still reaches the server directly."""
    with Wiki(connect(proxy), hindsight, bank, client) as it:
        yield it


@pytest.fixture
def llm_proxy(proxy_for, hindsight_llm):
    return proxy_for(hindsight_llm)


@pytest.fixture
def living(connect, llm_proxy, hindsight_llm, bank, client, model):
    """A bank on the server with a scripted model."""
    with Wiki(connect(llm_proxy), hindsight_llm, bank, client) as it:
        yield it


@pytest.fixture
def bank(new_bank, request):
    return new_bank(getattr(request, "param", "test"))
