"""Making the data folder ready for this version of the code."""

import hashlib
from importlib.metadata import version

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

#: An arbitrary number that names our migrations among PostgreSQL's advisory locks.
_MIGRATION_LOCK = 0x68696E64


def _behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate() -> None:
    """Processes that start together take turns, on one machine or several."""
    with FileLock(settings.DATA_DIR / "startup.lock"):
        if not _behind():
            return
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        else:
            # The file can hold a server's token, and the user may have made the data folder open to others.
            connection.close()
            for file in settings.DATA_DIR.glob("dashboard.sqlite3*"):
                file.chmod(0o600)
        try:
            call_command("migrate", interactive=False, verbosity=0)
        finally:
            connection.close()


def collect_static() -> None:
    """Hash and compress the static files, unless that was done for exactly these."""
    digest = hashlib.sha256(version("django-htmx").encode())
    for file in sorted((settings.ASSETS_DIR / "static").rglob("*.*")):
        digest.update(file.name.encode() + file.read_bytes())
    marker = settings.STATIC_ROOT / ".collected"
    with FileLock(settings.DATA_DIR / "startup.lock"):
        if marker.exists() and marker.read_text() == digest.hexdigest():
            return
        unused = ["ext", "htmax-*", "htmx-4*", "htmx-2.js", "django-htmx.js"]
        call_command("collectstatic", interactive=False, verbosity=0, ignore_patterns=unused, clear=True)
        marker.write_text(digest.hexdigest())
