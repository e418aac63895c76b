"""Moved to `dashboard.plugins.machine`."""

from dashboard.plugins.machine import Machine

__all__ = ["Machine"]
