# Commands load no middleware, and their jobs must reach the log too.
from dashboard.access import audit  # noqa: F401
