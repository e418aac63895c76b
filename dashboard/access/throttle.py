"""A limit on password guesses, counted in the database so that it holds across processes and restarts."""

import ipaddress
import math
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils import timezone

from dashboard.access import accounts, addresses
from dashboard.access.models import Attempt
from dashboard.problems import Problem
from dashboard.text import count

WINDOW = timedelta(minutes=15)
PER_NAME_AND_ADDRESS = 5
PER_ADDRESS = 30
#: Above PER_ADDRESS, so that no single address can lock somebody else out.
PER_NAME = 100


class Throttled(Problem):
    status = 429

    def __init__(self, seconds: float) -> None:
        self.seconds = max(1, math.ceil(seconds))
        super().__init__(f"Too many wrong passwords. Try again in {count(math.ceil(self.seconds / 60), 'minute')}.")


def check_password(name: str, password: str, address: str) -> User | None:
    """The account, if the password is its own. Unknown names are counted and timed like known ones."""
    user = accounts.find(name)
    name, address = user.username if user else User.normalize_username(name).lower()[:150], _network_of(address)
    # Counted before it is checked, so that guesses sent all at once do not slip past together.
    attempt = Attempt.objects.create(name=name, address=address)
    others = Attempt.objects.filter(at__gt=timezone.now() - WINDOW).exclude(pk=attempt.pk).order_by("-at")
    for which, limit in (
        (Q(name=name, address=address), PER_NAME_AND_ADDRESS),
        (Q(address=address), PER_ADDRESS),
        (Q(name=name), PER_NAME),
    ):
        if oldest := others.filter(which)[limit - 1 : limit].first():
            attempt.delete()
            raise Throttled((oldest.at + WINDOW - timezone.now()).total_seconds())
    if user is None or not user.has_usable_password():
        User().set_password(password)
    elif user.check_password(password) and user.is_active:
        Attempt.objects.filter(name=name, address=address).delete()
        return user
    return None


def reset(user: User) -> None:
    Attempt.objects.filter(name=user.username).delete()


def _network_of(address: str) -> str:
    """One IPv6 customer holds a whole /64."""
    parsed = addresses.parse(address)
    return str(ipaddress.ip_network((parsed, 64), strict=False)) if parsed and parsed.version == 6 else address
