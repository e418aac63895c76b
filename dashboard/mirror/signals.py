"""What the mirror tells the apps that derive data from it. Each signal carries `connection`."""

from django.dispatch import Signal

#: With `bank`, which we are about to delete from the server.
deleting_bank = Signal()
#: With `bank`, which we deleted from the server.
bank_deleted = Signal()
#: With the stored `copy`, and the `previous` text and `previous_stamp`, which are None for a first copy.
page_changed = Signal()
