"""The base of our management commands. `hindsight-dashboard NAME` and `manage.py NAME` run the same class."""

import argparse
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from dashboard import PROGRAM, startup, terminal
from dashboard.problems import explain
from dashboard.server import connection


class DashboardCommand(BaseCommand):
    """Adds --api-url, migrates first, and shows an expected error as a sentence, with --json also as JSON.

    The module's docstring is the command's help, which `hindsight-dashboard --help` reads without loading Django.
    """

    requires_system_checks = []

    def run(self, options: argparse.Namespace) -> int:
        """Does the work, and returns the exit status."""
        raise NotImplementedError

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        self.help = sys.modules[self.__module__].__doc__ or ""
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument(
            "--api-url", default="", metavar="URL", help="the Hindsight server; beats HINDSIGHT_API_URL"
        )
        if not parser._subparsers:
            # So that a flag may stand between the words of a query.
            parser.parse_args = parser.parse_intermixed_args  # type: ignore[method-assign]
        return parser

    def add_base_argument(self, parser: CommandParser, *flags: str, **kwargs: Any) -> None:
        """Django's own flags get their defaults only. As flags, they would make abbreviations of ours ambiguous."""
        parser.set_defaults(**{flags[-1].removeprefix("--").replace("-", "_"): kwargs.get("default")})

    def handle(self, **options: Any) -> None:
        connection.reset(options["api_url"])
        try:
            startup.migrate()
            status = self.run(argparse.Namespace(**options))
        except Exception as error:
            if (message := explain(error) or _undecodable(error, options)) is None:
                raise
            if options.get("json"):
                terminal.print_json({"status": "failed", "error": message})
            terminal.note(f"{PROGRAM}: {message}")
            status = 1
        finally:
            connection.release()
        if status:
            sys.exit(status)


def _undecodable(error: Exception, options: dict[str, Any]) -> str | None:
    """Bytes of another encoding may name a file, so they are refused only once something has to store them."""
    if isinstance(error, UnicodeEncodeError):
        for value in options.values():
            for argument in map(str, value if isinstance(value, list) else [value]):
                if any("\udc80" <= character <= "\udcff" for character in argument):
                    return f"The argument “{argument}” is not valid UTF-8."
    return None
