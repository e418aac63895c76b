"""Network addresses: which are this machine's own, and where the dashboard is published. Settings import this."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

Address = ipaddress.IPv4Address | ipaddress.IPv6Address
Network = ipaddress.IPv4Network | ipaddress.IPv6Network


@dataclass(frozen=True)
class PublicUrl:
    """Every part is empty when the setting is."""

    scheme: str = ""
    host: str = ""
    authority: str = ""
    prefix: str = ""

    @property
    def origin(self) -> str:
        return self.scheme and f"{self.scheme}://{self.authority}"


def public_url(text: str) -> PublicUrl:
    if not text:
        return PublicUrl()
    try:
        parts = urlsplit(text)
        host, port, prefix = parts.hostname or "", parts.port, parts.path.rstrip("/")
        valid = (
            parts.scheme in {"http", "https"}
            and re.fullmatch(r"[a-z0-9.:-]+", host)
            and re.fullmatch(r"(/[\w~-][\w.~-]*)*", prefix, re.ASCII)
            and not ("@" in parts.netloc or parts.query or parts.fragment)
        )
    except ValueError:
        valid = False
    if not valid:
        raise ImproperlyConfigured("DASHBOARD_PUBLIC_URL must look like https://HOST or https://HOST:PORT/PREFIX.")
    host = f"[{host}]" if ":" in host else host
    # Browsers leave the default port out of the Origin header.
    authority = host if port in {None, 443 if parts.scheme == "https" else 80} else f"{host}:{port}"
    return PublicUrl(parts.scheme, host, authority, prefix)


def networks(items: list[str]) -> list[Network]:
    try:
        return [ipaddress.ip_network(item, strict=False) for item in items]
    except ValueError as error:
        raise ImproperlyConfigured(f"DASHBOARD_TRUSTED_PROXIES must list addresses or networks: {error}.") from None


def parse(text: str) -> Address | None:
    try:
        address = ipaddress.ip_address(text.strip().strip("[]"))
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def is_loopback(host: str) -> bool:
    address = parse(host)
    return address.is_loopback if address else host.lower() == "localhost" or host.lower().endswith(".localhost")
