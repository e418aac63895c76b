"""The real Hindsight server, installed into the data folder and run for as long as somebody uses it.

Each user (a dashboard, a worker, a command) holds a shared lock on one file. A detached supervisor runs PostgreSQL and
Hindsight, and stops them once it can take that lock for itself. The kernel drops the lock of a process that dies, so
not even `kill -9` leaves a server behind; and if the supervisor dies, a user starts another. No Django here.
"""

from dashboard.server.embedded.handle import Embedded, Status
from dashboard.server.embedded.state import EmbeddedError

__all__ = ["Embedded", "EmbeddedError", "Status"]
