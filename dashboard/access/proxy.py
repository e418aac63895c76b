"""Running behind a reverse proxy: the path prefix, TLS, and the client's real address."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from dashboard.access import addresses
from dashboard.web.middleware import Handler


def public_address(get_response: Handler) -> Handler:
    """Makes a request look the same whether or not the proxy strips the prefix, and whether or not it names TLS."""

    def middleware(request: HttpRequest) -> HttpResponse:
        public = settings.PUBLIC_URL
        if public.prefix and f"{request.path_info}/".startswith(f"{public.prefix}/"):
            request.path_info = request.path_info.removeprefix(public.prefix) or "/"
            request.path = public.prefix + request.path_info
        if public.scheme == "https" and request.META.get("HTTP_HOST") == public.authority:
            request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return middleware


def client_address(request: HttpRequest) -> str:
    """The nearest address that is not a trusted proxy. What lies beyond it in X-Forwarded-For is the client's claim."""
    client = addresses.parse(request.META.get("REMOTE_ADDR", ""))
    for hop in reversed(request.headers.get("X-Forwarded-For", "").split(",")):
        # A peer without an address came through a Unix socket, which only a local proxy can reach.
        trusted = client is None or any(client in network for network in settings.TRUSTED_PROXIES)
        if not trusted or not (previous := addresses.parse(hop)):
            break
        client = previous
    return str(client or "").partition("%")[0]
