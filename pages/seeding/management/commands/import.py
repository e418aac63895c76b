"""Read such a folder into a bank."""

import argparse

from dashboard import terminal
from dashboard.management.base import DashboardCommand
from pages.seeding.formats import directories, limits, markdown_files, zips
from pages.seeding.management import base, paths
from pages.seeding.seeder import Seeder, SeedOptions


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("bank", metavar="BANK", help="the bank's id; it is created if need be")
        parser.add_argument("folder", metavar="DIR", help="a folder or ZIP of Markdown files, or one such file")
        base.add_arguments(parser)

    def run(self, options: argparse.Namespace) -> int:
        reading = terminal.Progress(f"Reading {options.folder}", quiet=terminal.QUIET_SECONDS)
        with paths.using(options.folder, "read") as path, reading:
            if path.is_dir():
                files = directories.read(path)
            else:
                with path.open("rb") as file:
                    if markdown_files.is_wanted(path.name):
                        files = markdown_files.MarkdownFiles(path.name, {path.name: file.read(limits.MAX_BYTES + 1)})
                    else:
                        files = zips.unpack(file, path.name)
        connection = terminal.connect()
        connection.client.archive.require()
        source = markdown_files.read(files, connection.client.banks.template_schema())
        return base.run(Seeder(connection, source), [options.bank], SeedOptions(), options)
