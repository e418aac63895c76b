"""The `hindsight-dashboard` command.

Each command is a module with `add_arguments(parser)` and `run(options) -> int`, imported only when it is called.
"""

import argparse
import io
import os
import signal
import sys
from importlib import import_module

import django
from django.core.exceptions import ImproperlyConfigured

from dashboard import __version__

PROGRAM = "hindsight-dashboard"
COMMANDS = {
    "serve": ("dashboard.management.commands.serve", "run the dashboard (the default)"),
    "explore": ("explorer.management.commands.explore", "survey a repo and publish its first pages"),
    "connect": ("dashboard.repos.management.commands.connect", "point a coding agent at this server"),
    "seed": ("pages.seeding.management.commands.seed", "apply a template to a bank"),
    "page": ("pages.editing.management.commands.page", "read or write a page's text"),
    "export": ("pages.seeding.management.commands.export", "write a bank's pages to a folder of Markdown files"),
    "import": ("pages.seeding.management.commands.import", "read such a folder into a bank"),
    "sync": ("pages.search.management.commands.sync", "bring our copy of the pages and the search index up to date"),
    "search": ("pages.search.management.commands.search", "search pages and memories"),
    "status": ("dashboard.repos.management.commands.status", "say for each repo and agent whether memory works"),
    "service": ("dashboard.management.commands.service", "keep the dashboard and its server running from login"),
    "worker": ("dashboard.management.commands.worker", "run jobs from the broker in CELERY_BROKER_URL"),
    "user": ("dashboard.access.management.commands.user", "manage accounts"),
}


def main(argv: list[str] | None = None) -> int:
    name, arguments = _split(sys.argv[1:] if argv is None else argv)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
    # Ends like Ctrl-C, so that a service manager's stop cleans up in the same way.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A name that the terminal's encoding lacks must not turn the report of a finished write into a crash.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        django.setup()
        return _run(name, arguments)
    except ImproperlyConfigured as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1


def _split(argv: list[str]) -> tuple[str, list[str]]:
    """The command's name and its arguments. --api-url may come before the name."""
    at = 2 if argv[:1] == ["--api-url"] else 1 if argv and argv[0].startswith("--api-url=") else 0
    first = argv[at] if at < len(argv) else ""
    if first in COMMANDS:
        return first, argv[at + 1 :] + argv[:at]
    if first in {"-h", "--help", "--version"} or (first and not first.startswith("-")):
        _overview().parse_args(argv[at:])
    return "serve", argv


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(PROGRAM, epilog=f"Run '{PROGRAM} COMMAND --help' for a command's options.")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND")
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _run(name: str, arguments: list[str]) -> int:
    from dashboard import startup, terminal
    from dashboard.problems import explain
    from dashboard.server import connection

    module_name, summary = COMMANDS[name]
    module = import_module(module_name)
    parser = argparse.ArgumentParser(f"{PROGRAM} {name}", description=f"{summary[0].upper()}{summary[1:]}.")
    parser.add_argument("--api-url", default="", metavar="URL", help="the Hindsight server; beats HINDSIGHT_API_URL")
    module.add_arguments(parser)
    options = parser.parse_intermixed_args(arguments) if not parser._subparsers else parser.parse_args(arguments)
    connection.reset(options.api_url)
    try:
        startup.migrate()
        return int(module.run(options))
    except Exception as error:
        if (message := explain(error) or _undecodable(error, arguments)) is None:
            raise
        if getattr(options, "json", False):
            terminal.print_json({"status": "failed", "error": message})
        return _fail(terminal.plain(message))
    finally:
        connection.release()


def _undecodable(error: Exception, arguments: list[str]) -> str | None:
    """Bytes of another encoding may name a file, so they are refused only once something has to store them."""
    if isinstance(error, UnicodeEncodeError):
        for argument in arguments:
            if any("\udc80" <= character <= "\udcff" for character in argument):
                return f"The argument “{argument}” is not valid UTF-8."
    return None


def _fail(message: str) -> int:
    print(f"{PROGRAM}: {message}", file=sys.stderr)
    return 1
