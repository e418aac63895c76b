"""Ports that stay free between being chosen and being listened on."""

import contextlib
import random
import socket

#: Below those that the system hands out by itself, and those that the embedded server picks from.
RANGE = range(12000, 20000)
_for_good = contextlib.ExitStack()


@contextlib.contextmanager
def reserved():
    """A free TCP port. Holding the UDP port of that number keeps other tests, in any process, from choosing it too."""
    for port in random.SystemRandom().sample(RANGE, 200):
        with socket.socket(type=socket.SOCK_DGRAM) as claim:
            try:
                claim.bind(("127.0.0.1", port))
                with socket.socket() as probe:
                    probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            yield port
            return
    raise OSError(f"No port in {RANGE} is free.")


def free_port():
    """A port that is reserved until this process ends."""
    return _for_good.enter_context(reserved())
