"""Search stores nothing in the database. Its first migration names `new_revision` here."""

from dashboard.mirror.models import new_revision

__all__ = ["new_revision"]
