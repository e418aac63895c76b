"""Run the dashboard (the default)."""

import argparse
import contextlib
import errno
import os
import signal
import socket
import sys
import threading
import time
import webbrowser
from typing import NoReturn

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from dashboard import startup, terminal
from dashboard.access import exposure, links
from dashboard.jobs import scheduler, workers
from dashboard.management import listening
from dashboard.management.base import DashboardCommand
from dashboard.problems import Problem
from dashboard.server import connection

MAX_REQUEST_BYTES = 2**30


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
        parser.add_argument(
            "--port", type=int, default=listening.DEFAULT_PORT, help="the port; 0 picks a free one (default: 8000)"
        )
        parser.add_argument("--no-browser", action="store_true", help="do not open the dashboard in a browser")

    def run(self, options: argparse.Namespace) -> NoReturn:
        listener = _listen(options.host, options.port)
        exposure.listening_on(options.host)
        startup.collect_static()
        web = create_server(
            get_wsgi_application(),
            sockets=[listener],
            threads=settings.WEB_THREADS,
            max_request_body_size=MAX_REQUEST_BYTES,
            connection_limit=500,
            asyncore_use_poll=True,
            # dashboard.access reads these, and knows whom to believe.
            clear_untrusted_proxy_headers=False,
            ident="hindsight-dashboard",
        )
        server = start_background()
        host = "localhost" if options.host in {"127.0.0.1", "0.0.0.0", "::"} else options.host
        url = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        terminal.note(f"Hindsight: {server.label} ({server.candidate.reason})\nDashboard: {url}  (Ctrl-C stops it)")
        listening.record(url.rstrip("/"))
        links.announce_first_run(url.rstrip("/"))
        if server.is_embedded and connection.embedded().status().phase != "ready":
            terminal.note(f"While Hindsight starts, you can add a repo and read its pages: {url}explore/")
        if not options.no_browser and _has_display():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        with contextlib.suppress(KeyboardInterrupt):
            web.run()
        shut_down()


def start_background() -> connection.Connection:
    server = connection.current()
    threading.Thread(target=_tell_news, args=[connection.embedded().port], name="embedded-news", daemon=True).start()
    server.start()
    scheduler.recover(starting=True)
    workers.start()
    return server


def _tell_news(port: int) -> None:
    """Show each start of the embedded server, and then say whether it moved and what the user has to do."""
    embedded, told, failure_is_told = connection.embedded(), "", False
    while True:
        time.sleep(1)
        # A start can fail between two looks.
        phase = embedded.status().phase if embedded.is_held else ""
        if phase in ("installing", "starting") or (phase == "failed" and not failure_is_told):
            try:
                terminal.wait_for_embedded()
                terminal.note("Hindsight is ready.")
                failure_is_told = False
            except Problem as problem:
                failure_is_told = True
                if embedded.is_held:
                    terminal.note(f"Hindsight could not start. {problem} You can try again in the dashboard.")
        if embedded.is_held and (status := embedded.status()).phase == "ready" and status.run != told:
            if port not in (0, embedded.port):
                terminal.note(f"Port {port} is taken, so the embedded server is now at {status.url}.")
            port, told = embedded.port, status.run
            for line in embedded.advice():
                terminal.note(line)


def shut_down(status: int = 0) -> NoReturn:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    try:
        workers.stop()
    finally:
        connection.release()
    # A normal exit would wait for each pool thread, and one may sit in a long call to the server.
    os._exit(status)


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise Problem(f"--port must be between 0 and 65535, not {port}.")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Problem(f"Port {port} is already in use. Stop what uses it, or pick another with --port.") from None
        raise Problem(f"Cannot listen on {host}:{port}: {error.strerror}. Check --host and --port.") from None


def _has_display() -> bool:
    """Without one, `webbrowser` would start a text browser in the terminal that we log to."""
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
