"""News of our copies, sent once they are stored."""

from django.dispatch import Signal

#: With `connection`, `bank` and `tree`. The tree is None when the bank is gone.
tree_changed = Signal()
#: With `connection` and `copy`, and the `previous` text and `previous_stamp`, which are None for a first copy.
page_changed = Signal()
