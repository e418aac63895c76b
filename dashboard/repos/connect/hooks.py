"""What connecting needs from the explorer, which it may not import."""

from pathlib import Path

from dashboard.hooks import Hook
from dashboard.server.connection import Connection

#: A repo's folder or URL, and a bank that holds its pages. Newest first.
page_banks: Hook[[Connection], tuple[str, str]] = Hook()
#: Given a repo's folder and a number of commits: its git log as text, with secrets masked.
git_log: Hook[[Connection, Path, int], str] = Hook()
