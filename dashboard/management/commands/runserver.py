"""Django's development server, made to do what `serve` does: migrate, and start the workers and Hindsight."""

from typing import Any

from django.conf import settings
from django.core.management.commands import runserver

from dashboard import startup
from dashboard.access import exposure, links
from dashboard.management.commands.serve import shut_down, start_background


class Command(runserver.Command):
    addr: str
    port: str
    has_workers = False

    def run(self, **options: Any) -> None:
        """Ends as `serve` does, on Ctrl-C and on a reload. Left to a normal exit, the workers crash or hold it up."""
        try:
            super().run(**options)
        except SystemExit as leaving:
            if not self.has_workers:
                raise
            shut_down(leaving.code if isinstance(leaving.code, int) else 1)
        if self.has_workers:
            shut_down()

    def inner_run(self, *args: Any, **options: Any) -> None:
        serve_sources()
        exposure.listening_on(self.addr)
        startup.migrate()
        links.announce_first_run(f"http://localhost:{self.port}")
        start_background()
        self.has_workers = True
        super().inner_run(*args, **options)


def serve_sources() -> None:
    """Serve static files from where they are edited, without collecting them."""
    settings.STORAGES["staticfiles"]["BACKEND"] = "django.contrib.staticfiles.storage.StaticFilesStorage"
    settings.WHITENOISE_USE_FINDERS = settings.WHITENOISE_AUTOREFRESH = True
    settings.STATIC_ROOT = None
