"""Apply a template to a bank."""

import argparse
import sys

from dashboard import terminal
from dashboard.management.base import DashboardCommand
from dashboard.problems import Problem
from pages.seeding import gallery
from pages.seeding.formats import decoding, limits, reading
from pages.seeding.formats.source import ParsedFile, shorten
from pages.seeding.management import base, paths
from pages.seeding.seeder import Seeder, SeedOptions


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("bank", metavar="BANK", help="the bank's id; it is created if need be")
        parser.add_argument(
            "template",
            metavar="TEMPLATE",
            help=f"{', '.join(gallery.BUILT_IN)}, a saved template, a JSON or YAML file, or - for standard input",
        )
        parser.add_argument("--also", action="append", default=[], metavar="BANK", help="another bank; may be repeated")
        parser.add_argument(
            "--var", action="append", default=[], metavar="NAME=VALUE", help="a variable; may be repeated"
        )
        parser.add_argument(
            "--project", metavar="NAME", help="in a bank that holds several projects: name, scope and tag for this one"
        )
        parser.add_argument("--as-pages", action="store_true", help="place the template's mental models in the tree")
        base.add_arguments(parser)

    def run(self, options: argparse.Namespace) -> int:
        values = {}
        for pair in options.var:
            name, equals, values[name.strip()] = pair.partition("=")
            if not equals:
                raise Problem(f"--var takes NAME=VALUE, not “{shorten(pair)}”.")
        if options.project is not None:
            if not options.project.strip():
                raise Problem("--project needs the project's name.")
            values["project"] = options.project
        source = _source(options.template)
        seeder = Seeder(terminal.connect(), source)
        if seeder.outline.data.get("mental_models") and not options.as_pages:
            source.notes.append("Mental models do not show in the tree of pages. With --as-pages they become pages.")
        choices = SeedOptions(values, options.as_pages, shared=options.project is not None)
        return base.run(seeder, list(dict.fromkeys([options.bank, *options.also])), choices, options)


def _source(name: str) -> ParsedFile:
    if name == "-":
        name = "Standard input"
        return reading.parse(decoding.decode(sys.stdin.buffer.read(limits.MAX_BYTES + 1), name), name)
    if text := gallery.text_of(name):
        return reading.parse(text, name)
    with paths.using(name, "read") as path:
        if path.is_dir():
            if not (path := path / ".devin" / "wiki.json").exists():
                raise Problem(f"{name} is a folder without .devin/wiki.json. For Markdown files, use `import`.")
        elif not path.exists():
            raise Problem(f"There is no file or template “{name}”. The templates are {', '.join(gallery.slugs())}.")
        with path.open("rb") as file:
            return reading.parse(decoding.decode(file.read(limits.MAX_BYTES + 1), path.name), path.name)
