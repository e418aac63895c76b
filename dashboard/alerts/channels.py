"""Sending to an address, through Apprise. No error from here quotes the address, or anything that Apprise said.

Apprise is imported on first use, because it costs a second and 30 MB.
"""

import logging
import re
import smtplib
import socket
import ssl
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from contextvars import ContextVar
from typing import Any
from urllib.parse import urlsplit

from django.views.decorators.debug import sensitive_variables

from dashboard.alerts import desktop
from dashboard.alerts.wording import Message
from dashboard.problems import Problem

#: For an answer, and for the whole of a send. A target that is slower than this may get a message twice.
READ_SECONDS, SEND_SECONDS = 20, 30
MAX_ROOM = 6000
NO_ANSWER = "It did not answer in time."
_CAUSES: dict[type[BaseException], str] = {
    ssl.SSLCertVerificationError: "Its TLS certificate is not trusted.",
    ssl.SSLError: "No TLS connection could be made. Check the scheme and the port.",
    socket.gaierror: "Its host name was not found.",
    ConnectionRefusedError: "Nothing answers at its address.",
    TimeoutError: NO_ANSWER,
    smtplib.SMTPAuthenticationError: "The mail server rejected the user name or the password.",
    smtplib.SMTPException: "The mail server did not take the message. Check the sender, the recipient and the mode.",
    OSError: "The connection failed.",
}
_clues: ContextVar[list[str]] = ContextVar("why a send failed")


def _listen(record: logging.LogRecord) -> bool:
    """Apprise gives a cause only to its log, with the status or from inside an `except`. No record goes further."""
    if record.levelno >= logging.WARNING:
        status = re.search(r"\berror=([345]\d\d)\b", record.getMessage())
        _clues.get([]).append(f"It answered with the status {status[1]}." if status else _cause(sys.exception()))
    return False


def _cause(error: BaseException | None) -> str:
    chain = []
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return next((said for kind, said in _CAUSES.items() if any(isinstance(each, kind) for each in chain)), "")


# These libraries log URLs, and only alerts use them.
for _name in ("apprise", "urllib3", "requests_oauthlib", "oauthlib"):
    logging.getLogger(_name).propagate = False
    logging.getLogger(_name).addHandler(logging.NullHandler())
for _name in ("apprise", "urllib3.connection", "urllib3.connectionpool"):
    logging.getLogger(_name).addFilter(_listen)


class Channel:
    """Making one checks the address, and sends nothing. Raises Problem."""

    @sensitive_variables()
    def __init__(self, address: str) -> None:
        self._plugin = plugin = _plugin(address)
        self.service = str(plugin.service_name) if plugin else "Desktop"
        #: Read by a program, which makes no link of a URL.
        self.is_webhook = self.service in {"JSON", "XML", "Form"}
        self.service = "Webhook" if self.is_webhook else self.service
        #: The characters that one message can hold, less a title and some escaping.
        self.room = min(int(plugin.body_maxlen * 0.8), MAX_ROOM) if plugin else 500

    def send(self, message: Message) -> None:
        """Returns once the target has taken it. Raises Problem otherwise, within SEND_SECONDS."""
        if not self._plugin:
            desktop.show(message.title, message.body)
            return
        outcome: Future[str] = Future()
        threading.Thread(target=lambda: outcome.set_result(self._notify(message)), name="alert", daemon=True).start()
        try:
            cause = outcome.result(SEND_SECONDS)
        except TimeoutError:
            cause = NO_ANSWER
        if cause:
            raise Problem(cause)

    def _notify(self, message: Message) -> str:
        _clues.set(clues := [])
        self._plugin.socket_read_timeout = READ_SECONDS
        try:
            if self._plugin.notify(
                title=message.title, body=message.body, notify_type=message.tone, body_format="text", overflow="split"
            ):
                return ""
        except Exception as error:
            clues.append(_cause(error))
        return next(filter(None, clues), "It did not take the message. Check the address and its recipients.")


@sensitive_variables()
def _plugin(address: str) -> Any:
    """Apprise's object for the address, or None for our own desktop notifications."""
    if not (found := re.match(r"([a-z][a-z0-9]*)://", address, re.IGNORECASE)):
        raise Problem("An address begins with its kind, such as https://, slack://, mailtos:// or desktop://.")
    if " " in address or not address.isprintable():
        raise Problem("Give one address, without spaces or line breaks. Write a space in it as %20.")
    if plugin := _load(address):
        return plugin
    scheme = found[1].lower()
    if scheme in ("http", "https"):
        return _webhook(address)
    if scheme in desktop.SCHEMES:
        desktop.program()
        return None
    from apprise.plugins import N_MGR

    if scheme not in N_MGR:
        raise Problem("Apprise knows no service of that kind. Check the part before ://.")
    kind = N_MGR[scheme]
    if not kind.enabled:
        raise Problem(f"{kind.service_name} needs a package that is not installed with the dashboard.")
    raise Problem(f"That {kind.service_name} address lacks a part, or has a malformed one. See {kind.setup_url}")


@sensitive_variables()
def _load(address: str) -> Any:
    import apprise

    # After a redirect the POST would become a GET, and its 200 would pass for a delivery.
    asset = apprise.AppriseAsset(app_id="Hindsight dashboard", app_desc="Hindsight dashboard", http_redirects=False)
    with suppress(Exception):  # Its parsers raise on some addresses, and quote them.
        return apprise.Apprise.instantiate(address, asset=asset)
    return None


@sensitive_variables()
def _webhook(address: str) -> Any:
    """A URL of no service that Apprise knows gets JSON. Its path and query are kept, not read as Apprise's options."""
    with suppress(ValueError):
        parts = urlsplit(address)
        scheme = "jsons" if parts.scheme == "https" else "json"
        if parts.hostname and parts.port != 0 and (plugin := _load(f"{scheme}://{parts.netloc}")):
            plugin.fullpath = (parts.path or "/") + (parts.query and f"?{parts.query}")
            return plugin
    raise Problem("That URL has no valid host name, or no valid port.")
