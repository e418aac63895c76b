"""The server's port. Agents' configs name it, so it stays the same for as long as it can be had."""

import contextlib
import hashlib
import random
import socket
import time
from collections.abc import Callable
from pathlib import Path

from dashboard.server.embedded import children
from dashboard.server.embedded.state import ServerFolder

HOST = "127.0.0.1"
#: Below the ports that Linux and macOS hand out to outgoing connections, and above those of most programs.
QUIET = range(20000, 30000)
EPHEMERAL_FILE = Path("/proc/sys/net/ipv4/ip_local_port_range")
#: How long to wait for a process that listens on the port, and for a closed connection that still blocks it.
LISTENER_SECONDS = 5
LINGER_SECONDS = 70


def remembered(folder: ServerFolder) -> int:
    """0 before the first start, and in a folder that cannot be read."""
    try:
        return next(iter(_numbers(folder.read("port"))), 0)
    except OSError:
        return 0


def former(folder: ServerFolder) -> list[int]:
    """The ports that it had to leave, oldest first."""
    present = remembered(folder)
    return [port for port in _numbers(folder.read("former-ports")) if port != present] if present else []


def claim(folder: ServerFolder, pause: Callable[[], None]) -> int:
    """The port to listen on: the remembered one if it is free or comes free, and else a new one."""
    old, began = remembered(folder), time.monotonic()
    while old:
        if _is_free(old):
            return old
        if time.monotonic() - began > (LISTENER_SECONDS if _is_listening(HOST, old) else LINGER_SECONDS):
            folder.write("former-ports", " ".join(map(str, [*former(folder), old])))
            break
        pause()
    new = _quiet_port()
    folder.write("port", str(new))
    return new


def is_ours(folder: ServerFolder, host: str, port: int, token: str) -> bool:
    """Whether this loopback address, named with a token that is not the server's, still means the server."""
    if port != remembered(folder):
        return False
    # Asked before and after, since the server may start or stop in between.
    was_running = children.is_running(folder, "hindsight")
    taken = _is_listening(host, port)
    if was_running or children.is_running(folder, "hindsight"):
        # It listens on one address only, which leaves this port on [::1] to others.
        return not taken or host in (HOST, "0.0.0.0") or "localhost" in host
    # A server that was once seen there is still itself while it is down.
    stranger = hashlib.sha256(f"{port} {token}".encode(errors="replace")).hexdigest()
    if taken and token:
        with contextlib.suppress(OSError):
            folder.write("stranger", stranger)
    return not taken and folder.read("stranger") != stranger


def _quiet_port() -> int:
    try:
        low, high = _numbers(EPHEMERAL_FILE.read_text())
    except (OSError, ValueError):
        low, high = 32768, 65535
    choices = [port for port in QUIET if not low <= port <= high]
    choices = choices or [port for port in range(1024, 65536) if not low <= port <= high] or list(QUIET)
    random.shuffle(choices)
    if port := next(filter(_is_free, choices), 0):
        return port
    raise OSError("no port is free")


def _numbers(text: str) -> list[int]:
    return [int(word) for word in text.split() if word.isdecimal() and len(word) <= 5 and 0 < int(word) < 65536]


def _is_free(port: int) -> bool:
    """It does not listen, or another of our processes could take it for a stranger on the port."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except OSError:
            return False
    return True


def _is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except (OSError, UnicodeError) as error:
        return isinstance(error, TimeoutError)
    return True
