"""News of what we did to a bank, for the apps that hold copies of it. Each is sent with `connection` and `bank`."""

from django.dispatch import Signal

#: We changed the bank's pages or their settings.
bank_changed = Signal()
#: The bank is gone from the server.
bank_deleted = Signal()
