"""The `hindsight-dashboard` command: runs one of our management commands, by default `serve`."""

import argparse
import ast
import io
import os
import signal
import sys
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import get_commands, load_command_class

from dashboard import PROGRAM, __version__


def main(argv: list[str] | None = None) -> int:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "dashboard.settings")
    # Ends like Ctrl-C, so that a service manager's stop cleans up in the same way.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A name that the terminal's encoding lacks must not turn the report of a finished write into a crash.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        name, arguments = _split(sys.argv[1:] if argv is None else argv)
        django.setup()
        load_command_class(get_commands()[name], name).run_from_argv([PROGRAM, name, *arguments])
    except SystemExit as leaving:
        return int(leaving.code or 0)
    except ImproperlyConfigured as error:
        print(f"{PROGRAM}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return 0


def commands() -> dict[str, Path]:
    """Our commands, found without the settings. Django's own, and the development server, are left to manage.py."""
    root = Path(__file__).parents[1]
    apps = [app for package in ("dashboard", "pages", "explorer") for app in (package, f"{package}/*")]
    files = (file for app in apps for file in root.glob(f"{app}/management/commands/[!_]*.py"))
    return {file.stem: file for file in files if file.stem != "runserver"}


def _split(argv: list[str]) -> tuple[str, list[str]]:
    """The command's name and its arguments. --api-url may come before the name."""
    at = 2 if argv[:1] == ["--api-url"] else 1 if argv and argv[0].startswith("--api-url=") else 0
    first = argv[at] if at < len(argv) else ""
    if first in commands():
        return first, argv[:at] + argv[at + 1 :]
    if first in {"-h", "--help", "--version"} or (first and not first.startswith("-")):
        _overview().parse_args(argv[at:])
    return "serve", argv


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(PROGRAM, epilog=f"Run '{PROGRAM} COMMAND --help' for a command's options.")
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    names = parser.add_subparsers(metavar="COMMAND")
    for name, file in sorted(commands().items()):
        names.add_parser(name, help=ast.get_docstring(ast.parse(file.read_bytes())))
    return parser
