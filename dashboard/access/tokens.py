"""API tokens. They are long and random, so a plain digest keeps them safe and guessing needs no throttle."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.utils import timezone

from dashboard.access import accounts
from dashboard.access.models import Token
from dashboard.access.permissions import RANKS, Rights
from dashboard.problems import Problem
from dashboard.roles import Role

PREFIX = "hsd_"
#: No token is an admin: one that leaks cannot change the server or make accounts.
ROLES: list[Role] = ["viewer", "editor", "reporter"]
MAX_DAYS = 3650
USED_AT_RESOLUTION = timedelta(minutes=1)


def roles_for(user: User) -> list[Role]:
    """Anybody may report on their own machine."""
    return [role for role in ROLES if role == "reporter" or Rights(accounts.role_of(user)).covers(role)]


def issue(user: User, name: str, role: Role, days: int | None) -> str:
    """Make a token and return its secret, which cannot be read again."""
    name = name.strip()
    if not 0 < len(name) <= 60 or not name.isprintable():
        raise Problem("A token's name is one line of 1 to 60 characters.")
    if days is not None and not 0 < days <= MAX_DAYS:
        raise Problem(f"A token lasts between 1 and {MAX_DAYS} days.")
    if role not in roles_for(user):
        raise Problem("A token cannot do more than its account.")
    secret = PREFIX + secrets.token_urlsafe(32)
    expires_at = timezone.now() + timedelta(days=days) if days else None
    try:
        with transaction.atomic():
            Token.objects.create(user=user, name=name, role=role, digest=_digest(secret), expires_at=expires_at)
    except IntegrityError:
        raise Problem(f"There is already a token named “{name}”.") from None
    return secret


def check(secret: str) -> tuple[User, Rights] | None:
    token = Token.objects.select_related("user").filter(digest=_digest(secret), user__is_active=True).first()
    if token is None or token.expired:
        return None
    now = timezone.now()
    if token.used_at is None or now - token.used_at > USED_AT_RESOLUTION:
        Token.objects.filter(pk=token.pk).update(used_at=now)
    # The account may have been demoted since.
    role = next(role for role in RANKS if role in {token.role, accounts.role_of(token.user)})
    return token.user, Rights(role, token=token.name)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
