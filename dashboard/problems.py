"""The error that any part raises to have a sentence shown to the user, on a screen or in the terminal."""

import errno

from django.db import Error as DatabaseError

from dashboard.hindsight import errors


class Problem(Exception):
    """Something the user can mend. The message names the cause."""

    status = 400
    heading = "That cannot be done"


def explain(error: BaseException) -> str | None:
    """A sentence for an error that we expect, or None for a bug."""
    if isinstance(error, Problem | errors.HindsightError):
        return str(error)
    if _is_disk_full(error):
        return "The disk that holds the dashboard's data is full. Free some space and try again."
    if isinstance(error, DatabaseError) and type(error).__name__ in {"OperationalError", "DatabaseError"}:
        cause = str(error).strip().partition("\n")[0]
        return f"The dashboard's own database failed: {cause}. Check DATABASE_URL or DASHBOARD_DATA_DIR and its disk."
    return None


def _is_disk_full(error: BaseException) -> bool:
    if isinstance(error, DatabaseError):
        driver = error.__cause__
        return getattr(driver, "sqlite_errorname", "") == "SQLITE_FULL" or getattr(driver, "sqlstate", "") == "53100"
    return isinstance(error, OSError) and error.errno in {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
