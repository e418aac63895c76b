import pytest

from tests.reports.people import Person
from tests.repos.conftest import computer, connection, tenant  # noqa: F401


@pytest.fixture
def person(settings, transactional_db, computer):  # noqa: F811
    """Makes an account with a reporter token, on a dashboard with login on: person("dev-1")."""
    settings.LOGIN_REQUIRED = True
    return Person
