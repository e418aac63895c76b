"""Selecting rows by server and bank. Nearly every table is keyed by them, so switching servers mixes nothing."""

from typing import TYPE_CHECKING, Self, TypeVar

from django.db import models

if TYPE_CHECKING:
    from dashboard.server.connection import Connection

M = TypeVar("M", bound=models.Model, covariant=True)


class BankQuerySet(models.QuerySet[M]):
    def on(self, connection: "Connection", bank: str | None = None) -> Self:
        """The rows of this server, or of one bank on it."""
        rows = self.filter(server=connection.key)
        return rows if bank is None else rows.filter(bank=bank)
