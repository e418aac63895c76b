"""How a tree is stored: compressed JSON, in which the many pages that share a trigger share one copy of it."""

import hashlib
import json
import zlib
from collections.abc import Iterable
from datetime import datetime

from dashboard.hindsight.knowledge import Node


def digest(*texts: str) -> str:
    return hashlib.blake2b("\0".join(texts).encode(errors="replace"), digest_size=8).hexdigest()


def pack(nodes: Iterable[Node]) -> tuple[bytes, str]:
    """The bytes to store, and their digest."""
    triggers: dict[str, int] = {}
    rows = [
        [
            *(node.id, node.kind, node.name, node.parent_id, node.model_id, node.question, node.tags),
            triggers.setdefault(json.dumps(node.trigger), len(triggers)),
            node.is_stale,
            *(moment and moment.isoformat() for moment in (node.updated_at, node.failed_at)),
        ]
        for node in nodes
    ]
    text = json.dumps([list(triggers), rows])
    return zlib.compress(text.encode(), 1), digest(text)


def unpack(packed: bytes) -> list[Node]:
    texts, rows = json.loads(zlib.decompress(packed))
    triggers = [json.loads(text) for text in texts]
    return [
        Node(
            id=node_id,
            kind=kind,
            name=name,
            parent_id=parent_id,
            model_id=model_id,
            question=question,
            tags=tuple(tags),
            trigger=triggers[trigger],
            is_stale=stale,
            updated_at=updated and datetime.fromisoformat(updated),
            failed_at=failed and datetime.fromisoformat(failed),
        )
        for node_id, kind, name, parent_id, model_id, question, tags, trigger, stale, updated, failed in rows
    ]
