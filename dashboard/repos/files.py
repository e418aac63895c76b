"""Moved to `dashboard.plugins.files`."""

from dashboard.plugins.files import read_text

__all__ = ["read_text"]
