"""A backup's pages, models and documents: fitting them to a bank before an import, and finding each one afterwards.

Left to itself the server skips a page whose name is taken but keeps its model, gives a page whose id is in use a new
one but leaves the links to it, and reports success.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any, Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter

from dashboard.access import accounts
from dashboard.hindsight import Client, audit, errors
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.backups import read_entries, read_entry, replace_entries
from dashboard.hindsight.models import built_text
from dashboard.hindsight.types import Node
from dashboard.markdown import PAGE_LINK
from dashboard.mirror.tree import Tree

NODES, MODELS, HISTORY = "knowledge_pages.json", "mental_models.json", "mental_model_history.json"
BANKS = "banks.json"


class Expected(BaseModel):
    """What an import should leave in the bank."""

    pages: dict[str, str] = {}  # Paths, by the id of the model.
    models: dict[str, str] = {}  # The names of those that are not pages, by id.
    documents: dict[str, str] = {}  # Digests of the text, by id.
    skipped: list[str] = []  # What was left out for something else of its name or id, in words.


class _NodeRow(BaseModel):
    model_config = ConfigDict(extra="allow")
    id: str
    kind: Literal["page", "folder"]
    name: str
    parent_id: str | None = None
    mental_model_id: str | None = None


class _ModelRow(BaseModel):
    model_config = ConfigDict(extra="allow")
    id: str
    name: str
    content: str | None = None


class _DocumentRow(BaseModel):
    id: str
    original_text: str | None = None


_NODE_ROWS, _MODEL_ROWS = TypeAdapter(list[_NodeRow]), TypeAdapter(list[_ModelRow])


def fit(client: Client, archive: IO[bytes], bank: str, *, exists: bool, keep_ids: bool, whole: bool) -> Expected:
    """Rewrites the archive to hold only the pages and models that the bank lacks, with links that work there.

    `whole` is for the restoring of a whole bank, as against a merge.
    """
    rows = read_entry(archive, NODES, _NODE_ROWS.validate_json) or []
    models = {row.id: row for row in read_entry(archive, MODELS, _MODEL_ROWS.validate_json) or []}
    theirs = Tree("", [Node(row.id, row.kind, row.name, row.parent_id, row.mental_model_id) for row in rows])
    ours = Tree(bank, client.knowledge.tree(bank) if exists else [])
    texts = {model.id: model.body for model in client.models.list(bank, content=True)} if exists else {}
    ids = _ids_in(ours, theirs, keep_ids)
    expected = Expected(documents=_documents(archive))

    def lacks(model_id: str, ours_id: str | None, what: str) -> bool:
        if ours_id not in texts:
            return True
        if (row := models.pop(model_id, None)) and built_text(_relinked(row.content or "", ids)) != texts[ours_id]:
            expected.skipped.append(what)
        return False

    for model_id in sorted(models.keys() - {node.model_id for node in theirs.pages}):
        if lacks(model_id, model_id, f"the model “{(name := models[model_id].name)}”"):
            expected.models[model_id] = name
    for node in theirs.pages:
        found, path = ours.nodes.get(ids[node.id]), theirs.path(node.id)
        if node.model_id and lacks(node.model_id, found.model_id if found else None, f"the page “{path}”"):
            expected.pages[node.model_id] = path

    # A folder that exists comes too, or the server puts its new pages at the root. It refuses a merge of folders alone.
    rows = [row for row in rows if row.mental_model_id in expected.pages or row.kind == "folder"]
    for row in rows:
        row.id, row.parent_id = ids.get(row.id, row.id), ids.get(row.parent_id or "")
    entries = {
        NODES: _NODE_ROWS.dump_json(rows if models or whole else []).decode(),
        MODELS: _relinked(json.dumps([row.model_dump() for row in models.values()], ensure_ascii=False), ids),
    }
    if whole and accounts.has_admin() and (banks := read_entry(archive, BANKS, _without_audit_log)):
        entries[BANKS] = banks
    if whole and not keep_ids:
        with suppress(errors.Rejected):  # Earlier texts can run to gigabytes, and then keep their links.
            entries[HISTORY] = _relinked(read_entry(archive, HISTORY, bytes.decode) or "[]", ids)
    replace_entries(archive, entries)
    return expected


def _without_audit_log(content: bytes) -> str:
    """Where there are accounts, an editor can restore any file, and only an admin may switch the audit log."""
    rows = TypeAdapter(list[dict[str, Any]]).validate_json(content)
    for row in rows:
        if config := row.get("config"):
            settings = TypeAdapter(dict[str, Any]).validate_json(
                config if isinstance(config, str) else json.dumps(config)
            )
            kept = {key: value for key, value in settings.items() if not audit.is_switch(key)}
            row["config"] = json.dumps(kept) if isinstance(config, str) else kept
    return json.dumps(rows)


def _ids_in(ours: Tree, theirs: Tree, keep_ids: bool) -> dict[str, str]:
    """Each node's id in the bank: that of the same node, else of one in its place, else its own or a new one."""
    by_model = ours.pages_by_model()
    by_place = {(node.parent_id, node.kind, node.name.lower()): node for node in ours.nodes.values()}
    ids: dict[str, str] = {}
    for node in theirs.descendants(None):
        own = node.id if keep_ids else new_id("kp" if node.kind == "page" else "kf", ours.bank, node.id)
        place = ids.get(node.parent_id or ""), node.kind, node.name.lower()
        found = ours.nodes.get(node.id) or ours.nodes.get(own) or by_model.get(node.model_id) or by_place.get(place)
        ids[node.id] = found.id if found else own
    return ids


def _relinked(text: str, ids: Mapping[str, str]) -> str:
    def relink(link: re.Match[str]) -> str:
        return (
            text[link.start() : link.start("id")] + ids.get(link["id"], link["id"]) + text[link.end("id") : link.end()]
        )

    return PAGE_LINK.sub(relink, text)


def _documents(archive: IO[bytes]) -> dict[str, str]:
    rows = read_entries(archive, "documents/", _DocumentRow.model_validate_json)
    return {row.id: _digest(row.original_text) for row in rows}


def _digest(text: str | None) -> str:
    """As the server's `content_hash` mostly is."""
    return hashlib.sha256(text.encode()).hexdigest() if text else ""


def check(client: Client, tree: Tree, expected: Expected) -> tuple[list[str], list[str]]:
    """In words, what the bank had otherwise and what did not arrive. Deletes the model of a page that did not."""
    bank, skipped = tree.bank, [*expected.skipped]
    loose = {model.id for model in client.models.list(bank, pages=False)}
    placed = {node.model_id for node in tree.pages}
    missing = [f"the page “{path}”" for model_id, path in expected.pages.items() if model_id not in placed]
    missing += [f"the model “{name}”" for model_id, name in expected.models.items() if model_id not in loose]
    for orphan in loose.intersection(expected.pages) - placed:
        with suppress(errors.NotFound):
            client.models.delete(bank, orphan)
    hashes = {document.id: document.content_hash for document in client.documents.all(bank)}
    for document_id, digest in expected.documents.items():
        if document_id not in hashes:
            missing.append(f"the document “{document_id}”")
        elif digest not in ("", hashes[document_id]) and _differs(client, bank, document_id, digest):
            skipped.append(f"the document “{document_id}”")
    return skipped, missing


def _differs(client: Client, bank: str, document_id: str, digest: str) -> bool:
    try:
        return _digest(client.documents.get(bank, document_id).text) not in ("", digest)
    except (errors.NotFound, errors.Unsupported):
        return True
