"""Everything that the client raises.

HindsightError           str() is a sentence for users, and never holds the token
  Unreachable            no connection, or it broke before the answer was complete
  Timeout                no answer in time; a write may still take effect
  Unauthorized           401, 403
  NotFound               no such bank or item
  Conflict               a name or id is taken, or an operation is in the wrong state
  Rejected               the request itself is not acceptable
  Overloaded             429, 503
  ServerFault            500, or an operation that failed
  NotHindsight           the answer is not what Hindsight sends
  Unsupported            this server lacks the ability, or has it switched off
  WriteNotConfirmed      the server reported a write that cannot be read back
"""


class HindsightError(Exception):
    def __init__(self, message: str, *, status: int | None = None, detail: str = "") -> None:
        super().__init__(message)
        self.status = status
        self.detail = detail  # The server's own words, where it gave any.


class Unreachable(HindsightError):
    pass


class Timeout(HindsightError):
    pass


class Unauthorized(HindsightError):
    pass


class NotFound(HindsightError):
    pass


class Conflict(HindsightError):
    pass


class Rejected(HindsightError):
    pass


class Overloaded(HindsightError):
    pass


class ServerFault(HindsightError):
    pass


class NotHindsight(HindsightError):
    pass


class Unsupported(HindsightError):
    pass


class WriteNotConfirmed(HindsightError):
    pass
