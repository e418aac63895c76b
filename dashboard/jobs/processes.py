"""Names for processes, so that the work of one that died on this machine is taken over at once."""

import os
import socket

import psutil


def _machine() -> str:
    # Containers can share a host name and still not see each other's processes.
    try:
        return f"{socket.gethostname()}/{os.readlink('/proc/self/ns/pid')}"
    except OSError:
        return socket.gethostname()


def own_name() -> str:
    return f"{_machine()} {os.getpid()}"


def is_gone(name: str) -> bool:
    """True only when that is certain. A process elsewhere is judged by its heartbeat."""
    machine, _, pid = name.rpartition(" ")
    if machine != _machine():
        return False
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    except psutil.AccessDenied:
        return False
