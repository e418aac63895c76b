"""Read or write a page's text."""

import argparse
import re
import sys
from difflib import get_close_matches
from typing import Any

from django.core.exceptions import ValidationError

from dashboard import terminal
from dashboard.hindsight import bank_id_problem, errors
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import Node, Page
from dashboard.management.base import DashboardCommand
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from dashboard.text import decode, printable
from pages.editing import validation, writing
from pages.editing.forms import SettingsForm
from pages.editing.page_settings import PageSettings
from pages.editing.writing import rivals
from pages.editing.writing.paths import PathResolver, split

_MAX_BYTES = 4 * validation.MAX_TEXT + 4


class Command(DashboardCommand):
    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", metavar="{get,put}", required=True)
        get = actions.add_parser("get", help="print a page's text")
        put = actions.add_parser("put", help="create a page, or replace its text, from standard input")
        for action in (get, put):
            action.add_argument("bank", metavar="BANK")
            action.add_argument("path", metavar="PATH", help='such as "Runbooks/Deploy", or the id of a page')
            action.add_argument("--json", action="store_true", help="print the result as JSON")
            action.add_argument("--api-url", default=argparse.SUPPRESS, metavar="URL", help="the Hindsight server")
        put.add_argument("--question", default="", help="for a new page: have Hindsight keep it answering this")
        put.add_argument("--tag", action="append", default=[], dest="tags", metavar="TAG", help="for a new page")
        put.add_argument("--no-correction", action="store_true", help="do not retain the change as a memory")
        put.add_argument("--allow-empty", action="store_true", help="accept empty input, which clears the page")

    def run(self, options: argparse.Namespace) -> int:
        return _get(options) if options.action == "get" else _put(options)


def _connect() -> Connection:
    connection = terminal.connect()
    # No dashboard may be running to finish a save that was stopped halfway.
    writing.recover(connection)
    return connection


def _get(options: argparse.Namespace) -> int:
    connection = _connect()
    try:
        path, node, page = _read(connection, options.bank, options.path)
    except errors.NotFound:
        # A page is gone for a moment while another process saves it.
        with writing.locked(connection, options.bank):
            path, node, page = _read(connection, options.bank, options.path)
    if options.json:
        about = {"bank": options.bank, "id": page.id, "path": path, "name": page.name}
        terminal.print_json(about | {"question": node.own_question, "tags": node.tags, "markdown": page.body})
    elif sys.stdout.isatty():
        print(printable(page.body, "\ufffd", multiline=True).rstrip("\n"))
    else:
        sys.stdout.buffer.write(page.body.encode())
        sys.stdout.buffer.flush()
    return 0


def _read(connection: Connection, bank: str, path: str) -> tuple[str, Node, Page]:
    resolver = PathResolver(connection.client.knowledge.tree(bank), bank)
    node = _find(resolver, path)
    if node is None:
        raise errors.NotFound(_not_found(resolver, bank, path))
    return resolver.path_of(node), node, connection.client.knowledge.page(bank, node.id)


def _put(options: argparse.Namespace) -> int:
    bank, text = options.bank, _read_input()
    if not text.strip() and not options.allow_empty:
        raise Problem("Standard input is empty, so nothing was written. To clear the page, add --allow-empty.")
    connection = _connect()
    # Under the lock, so that a page that someone is replacing right now is not taken for missing.
    with writing.locked(connection, bank):
        exists = connection.client.banks.exists(bank)
        resolver = PathResolver(connection.client.knowledge.tree(bank) if exists else [], bank)
    if node := _find(resolver, options.path):
        if options.question or options.tags:
            terminal.note("The page exists, so its question and tags stay as they are.")
        edit = writing.Edit(node.id, text)
        correct = not options.no_correction
        written = writing.replace(connection, bank, [edit], author=writing.Author.PERSON, correct=correct)
        page_id, status = node.id, "replaced" if written else "unchanged"
    else:
        if not exists and (problem := bank_id_problem(bank)):
            raise Problem(problem)
        page_id, status = _create(connection, resolver, options, text), "created"
        if not exists:
            terminal.note(f"There was no bank “{bank}”, so it was created.")
    if options.json:
        terminal.print_json({"status": status, "bank": bank, "id": page_id, "path": options.path})
    else:
        print(printable(f"{status.capitalize()}: {options.path} ({page_id})", "\ufffd"))
    return 0


def _settings(options: argparse.Namespace) -> PageSettings:
    """For a new page, checked as the form checks them."""
    fields = SettingsForm(None, PageSettings()).fields

    def clean(name: str, flag: str) -> Any:
        try:
            return fields[name].clean(getattr(options, name))
        except ValidationError as error:
            raise Problem(f"{flag}: {' '.join(error.messages)}") from None

    question, tags = clean("question", "--question"), clean("tags", "--tag")
    return PageSettings(question=question, tags=tags, when="memories" if question else "manual")


def _read_input() -> str:
    if sys.stdin.isatty():
        terminal.note("Type the page's text, then press Ctrl-D.")
    data = sys.stdin.buffer.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise Problem(f"A page can hold at most {validation.MAX_TEXT:,} characters; the input has more.")
    try:
        return validation.clean_text(decode(data))
    except UnicodeDecodeError as error:
        line = validation.undecodable_line(error)
        raise Problem(f"Line {line} of the input is not {error.encoding.upper()}. Save the file as UTF-8.") from None


def _find(resolver: PathResolver, path: str) -> Node | None:
    found = resolver.find("page", path)
    if len(found) > 1:
        raise Problem(f"{len(found)} pages are at “{path}”. Give one's id instead: {', '.join(p.id for p in found)}.")
    return found[0] if found else None


def _not_found(resolver: PathResolver, bank: str, path: str) -> str:
    if resolver.find("folder", path):
        return f"“{path}” is a folder. Name a page in it."
    names = {resolver.path_of(node): node.name for node in resolver.nodes.values() if node.kind == "page"}
    near = [each for each, name in names.items() if validation.name_key(name) == validation.name_key(split(path)[-1])]
    near = near or get_close_matches(path, names, n=1)
    return f"The bank “{bank}” has no page “{path}”." + (f" Did you mean “{near[0]}”?" if near else "")


def _create(connection: Connection, resolver: PathResolver, options: argparse.Namespace, text: str) -> str:
    """Missing folders are made on the way. Ids follow from the path, so that two puts at once share them."""
    if re.fullmatch(r"kp-[0-9a-f]{32}", options.path):
        raise errors.NotFound(f"The bank has no page with the id {options.path}.")
    parts = [validation.clean_name(part) for part in split(options.path)]
    if {".", ".."} & set(parts):
        raise Problem("PATH names a page and its folders in the bank, so it cannot hold . or .. as a part.")
    validation.check_depth(len(parts), parts[-1])
    parent_id = None
    for name in parts[:-1]:
        own_id = new_id("kf", options.bank, parent_id or "", validation.name_key(name))
        # The page belongs at the path as typed, not in a folder that was made here and has since been renamed or moved.
        parent_id = resolver.folder(parent_id, name, new_id("kf") if own_id in resolver.nodes else own_id)
    rivals.check_name(connection, options.bank, resolver.nodes.values(), parent_id, parts[-1])
    page = _settings(options).new_page(parts[-1], parent_id, text)
    folders = resolver.folders_to_import([parent_id])
    writing.create(connection, options.bank, [page], folders=folders, author=writing.Author.PERSON)
    return page.id
