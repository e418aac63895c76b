"""Waiting for something to become true, without a fixed sleep."""

import time


def eventually(check, seconds=120, what=None):
    """Call `check` until it returns something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Still waiting after {seconds} s for {what or check.__qualname__}; last: {result!r}")
        time.sleep(0.1)
    return result
