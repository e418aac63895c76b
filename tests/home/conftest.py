import pytest

from dashboard.repos.scan import scanner
from tests.banks.conftest import Screen
from tests.repos.conftest import computer, connection, tenant  # noqa: F401


@pytest.fixture
def look(client, connection):  # noqa: F811
    """Opens a screen after a scan that has read everything again."""

    def at(url="/", **query):
        scanner.clear_caches(connection)
        scanner.scan(connection)
        return Screen(client.get(url, query, follow=True))

    return at
