"""`page get` and `page put`: a page's text on standard output and standard input."""

import argparse
import codecs
import re
import sys
from difflib import get_close_matches

from dashboard import terminal
from dashboard.hindsight import bank_id_problem, errors
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveFolder, Node, Page
from dashboard.management.base import DashboardCommand
from dashboard.problems import Problem
from dashboard.server.connection import Connection
from pages.editing import tree_edits, validation, writing
from pages.editing.page_settings import Options

_MAX_BYTES = 4 * validation.MAX_TEXT + 4


class Command(DashboardCommand):
    help = "Read or write a page's text."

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
        terminal.print_json(about | {"question": page.question, "tags": node.tags, "markdown": page.body})
    elif sys.stdout.isatty():
        print(terminal.plain(page.body).rstrip("\n"))
    else:
        sys.stdout.buffer.write(page.body.encode())
        sys.stdout.buffer.flush()
    return 0


def _read(connection: Connection, bank: str, path: str) -> tuple[str, Node, Page]:
    nodes = connection.client.knowledge.tree(bank)
    node = _find(nodes, path)
    if node is None:
        raise errors.NotFound(_not_found(nodes, bank, path))
    return _paths(nodes)[node.id], node, connection.client.knowledge.page(bank, node.id)


def _put(options: argparse.Namespace) -> int:
    bank, text = options.bank, _read_input()
    if not text.strip() and not options.allow_empty:
        raise Problem("Standard input is empty, so nothing was written. To clear the page, add --allow-empty.")
    connection = _connect()
    # Under the lock, so that a page that someone is replacing right now is not taken for missing.
    with writing.locked(connection, bank):
        exists = connection.client.banks.exists(bank)
        nodes = connection.client.knowledge.tree(bank) if exists else []
    if node := _find(nodes, options.path):
        if options.question or options.tags:
            terminal.note("The page exists, so its question and tags stay as they are.")
        edit = writing.Edit(node.id, text)
        correct = not options.no_correction
        written = writing.replace(connection, bank, [edit], author=writing.Author.PERSON, correct=correct)
        page_id, status = node.id, "replaced" if written else "unchanged"
    else:
        if not exists and (problem := bank_id_problem(bank)):
            raise Problem(problem)
        page_id, status = _create(connection, nodes, options, text), "created"
        if not exists:
            terminal.note(f"There was no bank “{bank}”, so it was created.")
    if options.json:
        terminal.print_json({"status": status, "bank": bank, "id": page_id, "path": options.path})
    else:
        print(terminal.plain(f"{status.capitalize()}: {options.path} ({page_id})"))
    return 0


def _read_input() -> str:
    if sys.stdin.isatty():
        terminal.note("Type the page's text, then press Ctrl-D.")
    data = sys.stdin.buffer.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise Problem(f"A page can hold at most {validation.MAX_TEXT:,} characters; the input has more.")
    # Windows PowerShell writes UTF-16 when it redirects to a file.
    encoding = "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    try:
        return validation.clean_text(data.decode(encoding))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Problem(f"Line {line} of the input is not {encoding.upper()}. Save the file as UTF-8.") from None


def _paths(nodes: list[Node]) -> dict[str, str]:
    paths: dict[str, str] = {}
    for node in nodes:  # Parents come first.
        paths[node.id] = f"{paths[node.parent_id]}/{node.name}" if node.parent_id in paths else node.name
    return paths


def _key(path: str) -> list[str]:
    return [validation.name_key(part) for part in path.strip("/").split("/")]


def _find(nodes: list[Node], path: str) -> Node | None:
    paths = _paths(nodes)
    pages = [node for node in nodes if node.kind == "page"]
    found = [page for page in pages if path in (page.id, paths[page.id])]
    found = found or [page for page in pages if _key(paths[page.id]) == _key(path)]
    if len(found) > 1:
        raise Problem(f"{len(found)} pages are at “{path}”. Give one's id instead: {', '.join(p.id for p in found)}.")
    return found[0] if found else None


def _not_found(nodes: list[Node], bank: str, path: str) -> str:
    paths = _paths(nodes)
    if any(_key(paths[node.id]) == _key(path) for node in nodes):
        return f"“{path}” is a folder. Name a page in it."
    pages = [node for node in nodes if node.kind == "page"]
    near = [paths[page.id] for page in pages if validation.name_key(page.name) == _key(path)[-1]]
    near = near or get_close_matches(path, [paths[page.id] for page in pages], n=1)
    return f"The bank “{bank}” has no page “{path}”." + (f" Did you mean “{near[0]}”?" if near else "")


def _create(connection: Connection, nodes: list[Node], options: argparse.Namespace, text: str) -> str:
    """Missing folders are made on the way. Ids follow from the path, so that two puts at once share them."""
    if re.fullmatch(r"kp-[0-9a-f]{32}", options.path):
        raise errors.NotFound(f"The bank has no page with the id {options.path}.")
    parts = [validation.clean_name(part) for part in options.path.strip("/").split("/")]
    if {".", ".."} & set(parts):
        raise Problem("PATH names a page and its folders in the bank, so it cannot hold . or .. as a part.")
    validation.check_depth(len(parts), parts[-1])
    folders, parent_id = [], None
    taken = {node.id for node in nodes}
    for part in parts[:-1]:
        key = validation.name_key(part)
        inside = (node for node in nodes if node.kind == "folder" and node.parent_id == parent_id)
        folder_id = next((node.id for node in inside if validation.name_key(node.name) == key), None)
        if folder_id is None:
            folder_id = new_id("kf", options.bank, parent_id or "", key)
            if folder_id in taken:  # By a folder that was made here and has since been renamed or moved.
                folder_id = new_id("kf")
        folders.append(ArchiveFolder(folder_id, part, parent_id))
        parent_id = folder_id
    question = options.question.strip()
    settings = Options(question=question, tags=tuple(options.tags), when="memories" if question else "manual")
    page = tree_edits.new_page(parts[-1], parent_id, settings, text)
    writing.create(connection, options.bank, [page], folders=folders, author=writing.Author.PERSON)
    return page.id
