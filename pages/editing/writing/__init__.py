"""The one way in which our apps write page text.

`create` adds pages and `replace` changes their text. Both read back what they wrote and record who wrote it. Each takes
a second or more, and must not be called inside a database transaction.
"""

from pages.editing.models import Author
from pages.editing.writing.creating import create, new_page
from pages.editing.writing.locking import locked, recover
from pages.editing.writing.replacing import Changed, Edit, Unfinished, replace

__all__ = ["Author", "Changed", "Edit", "Unfinished", "create", "locked", "new_page", "recover", "replace"]
