import pytest
from django.test import Client

from dashboard.access import accounts

PASSWORD = "plum-harbour-lantern"


@pytest.fixture
def login_on(settings, connection):
    settings.LOGIN_REQUIRED = True


@pytest.fixture
def as_role(login_on):
    """A client signed in to a new account, which is its `.user` and is named after the role."""

    def sign_in(role, name=None):
        client = Client()
        client.user = accounts.create(name or role, role, PASSWORD)
        client.force_login(client.user)
        return client

    return sign_in
