"""Signed links that work once: one makes the first admin, the other sets an account's password."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.urls import reverse

from dashboard import terminal
from dashboard.access import accounts

FIRST_RUN_AGE = timedelta(days=1)
_SALT = "dashboard.access.first-run"


def first_run() -> str:
    return reverse("access:first_run", args=[signing.TimestampSigner(salt=_SALT).sign("admin")])


def announce_first_run(own_origin: str) -> None:
    """Print the link at start-up, while login is on and nobody can sign in."""
    if settings.LOGIN_REQUIRED and not accounts.has_admin():
        link = (settings.PUBLIC_URL.origin or own_origin) + first_run()
        terminal.note(f"Login is on, and there is no admin yet. Make one within a day at:\n  {link}")


def opens_first_run(key: str) -> bool:
    try:
        signing.TimestampSigner(salt=_SALT).unsign(key, max_age=FIRST_RUN_AGE)
    except signing.BadSignature:
        return False
    return not accounts.has_admin()


def set_password(user: User) -> str:
    return reverse("access:set_password", args=[f"{user.pk}-{default_token_generator.make_token(user)}"])


def owner(key: str) -> User | None:
    """The account whose password this key may set."""
    number, _, token = key.partition("-")
    user = User.objects.filter(pk=number, is_active=True).first() if number.isdecimal() and len(number) < 10 else None
    return user if default_token_generator.check_token(user, token) else None
