"""How long to leave the server alone after a call, and which failures concern every bank."""

from datetime import timedelta

from dashboard.hindsight import errors

#: A call is not repeated for this many times as long as it took, so that nothing large keeps the server busy.
FACTOR = 100
MAX_SECONDS = 300
#: Errors that the next bank would meet too.
SERVER_ERRORS = (errors.Unreachable, errors.Unauthorized, errors.Overloaded)


def after(took: float, at_least: float) -> timedelta:
    return timedelta(seconds=min(max(took * FACTOR, at_least), MAX_SECONDS))
