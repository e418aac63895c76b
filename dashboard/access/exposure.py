"""Whether a request needs login. It does unless everything says that only this machine can have sent it."""

import ipaddress
import socket

import psutil
from django.conf import settings
from django.http import HttpRequest

from dashboard.access.addresses import is_loopback

PROXY_HEADERS = ("Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP")

_listener_known = False


def listening_on(host: str) -> None:
    """Called by whatever opens the socket. Beyond loopback, login goes on and the machine's own names are allowed."""
    global _listener_known
    _listener_known = True
    if not is_loopback(host):
        settings.LOGIN_REQUIRED = True
        names = _own_names() if host in {"", "0", "0.0.0.0", "::"} else [host]
        settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *(f"[{n}]" if ":" in n else n for n in names)]


def listening_anywhere() -> None:
    """Another WSGI server does not tell us where it listens, so assume the worst."""
    if not _listener_known:
        settings.LOGIN_REQUIRED = True


def needs_login(request: HttpRequest) -> bool:
    return bool(
        settings.LOGIN_REQUIRED
        or not is_loopback(request.META.get("REMOTE_ADDR", ""))
        or any(header in request.headers for header in PROXY_HEADERS)
        # Left to its defaults nginx adds no header, but unlike any browser it speaks HTTP/1.0.
        or request.META.get("SERVER_PROTOCOL") == "HTTP/1.0"
    )


def _own_names() -> list[str]:
    found = [each for card in psutil.net_if_addrs().values() for each in card]
    numbers = [each.address.partition("%")[0] for each in found if each.family in {socket.AF_INET, socket.AF_INET6}]
    name = socket.gethostname()
    return [name, f"{name}.local", *(str(ipaddress.ip_address(number)) for number in numbers)]
