"""CPU time in user and kernel mode, of processes with all their children, living or ended."""

import contextlib
import time
from urllib.parse import urlsplit

import psutil


def seconds(*roots):
    total = 0
    for process in {each for root in roots for each in (root, *root.children(recursive=True))}:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def processes_of(server):
    """Hindsight and PostgreSQL of an embedded server: the children of its supervisor."""
    port = urlsplit(server.url).port
    for process in psutil.process_iter(["cmdline"]):
        if "hindsight_api.main" in " ".join(process.info["cmdline"] or []):
            with contextlib.suppress(psutil.Error):
                if any(each.laddr.port == port and each.status == "LISTEN" for each in process.net_connections()):
                    return process.parent().children()
    raise AssertionError(f"No Hindsight process listens at {server.url}.")


class Meter:
    """Each `lap` gives the CPU seconds since the last one, less what the processes use when idle for as long."""

    def __init__(self, *roots):
        self.roots, self.idle_share = roots, 0
        self._last = seconds(*roots), time.monotonic()

    def lap(self):
        (used, began), self._last = self._last, (seconds(*self.roots), time.monotonic())
        return self._last[0] - used - self.idle_share * (self._last[1] - began)


def calibrate(meters, duration):
    """Take the coming seconds as idle."""
    for meter in meters:
        meter.idle_share = 0
        meter.lap()
    time.sleep(duration)
    for meter in meters:
        meter.idle_share = meter.lap() / duration
