"""Write a bank's pages to a folder of Markdown files."""

import argparse
from pathlib import Path

from dashboard import terminal
from dashboard.management.base import DashboardCommand
from dashboard.problems import Problem
from dashboard.text import count, printable
from pages.seeding import capturing
from pages.seeding.formats import directories, markdown_files, zips
from pages.seeding.management import paths


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        parser.add_argument("bank", metavar="BANK", help="the bank's id")
        parser.add_argument("folder", metavar="DIR", help="a folder, or a file that ends in .zip")
        parser.add_argument("--force", action="store_true", help="replace files that were edited or are not ours")
        parser.add_argument("--template", action="store_true", help="write a YAML template to DIR instead")
        parser.add_argument("--with-text", action="store_true", help="with --template: include the pages' text")
        parser.add_argument("--project", default="", metavar="NAME", help="with --template: make this word a variable")
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def run(self, options: argparse.Namespace) -> int:
        if (options.with_text or options.project) and not options.template:
            raise Problem("--with-text and --project go with --template.")
        server, bank = terminal.connect(), options.bank
        progress = terminal.Progress(f"Reading the pages of {bank}", quiet=terminal.QUIET_SECONDS)
        with paths.using(options.folder, "write") as path, progress:
            if options.template:
                text, template = capturing.as_template(
                    server, bank, title=bank, text=options.with_text, project=options.project
                )
                pages, result = len(template.pages), _write(path, text.encode(), options.force)
            else:
                files = capturing.as_files(server, bank)
                pages = len(files.contents.keys() - {markdown_files.MANIFEST})
                progress.step(f"Writing {count(pages, 'page')}")
                if path.suffix.lower() == ".zip" and not path.is_dir():
                    result = _write(path, zips.pack(files), options.force)
                else:
                    result = directories.write(path, files, force=options.force)
        if options.json:
            terminal.print_json({"status": "done", "bank": bank, "path": str(path), "pages": pages, **result})
        else:
            counts = ", ".join(f"{len(files)} {word}" for word, files in result.items() if files)
            summary = f"Exported {count(pages, 'page')} to {path}" + (f" (files: {counts})" if counts else "")
            print(printable(summary, "\ufffd"))
        return 0


def _write(file: Path, content: bytes, force: bool) -> dict[str, list[str]]:
    if file.is_dir():
        raise Problem(f"{file} is a folder. Name a file, such as {file / 'template.yaml'}.")
    if file.exists() and not (force and file.is_file()):
        raise Problem(f"{file} already exists. Choose another name, or add --force.")
    file.parent.mkdir(parents=True, exist_ok=True)
    directories.replace(file, content)
    return {"written": [file.name], "unchanged": [], "removed": []}
