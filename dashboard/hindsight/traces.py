"""The server's record of its calls to models. Prompts and answers are dropped here, and go no further."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from pydantic_core import from_json

from . import errors
from .addresses import bank_path
from .replies import Listing, Record
from .resource import Resource, walk

#: Of a question's characters. The server keeps the first 50,000 of a prompt, which begins with its instructions.
MAX_OPENING = 4000


@dataclass(frozen=True, slots=True)
class Trace:
    id: str
    run_id: str  # Shared by the calls of one retain, reflect or refresh.
    operation: str
    scope: str
    provider: str
    model: str
    failed: bool
    started_at: datetime | None
    ended_at: datetime | None
    input_tokens: int
    output_tokens: int  # With the tokens that the model spent thinking.
    cached_tokens: int
    model_id: str | None  # The mental model that the call was for, where the server says.
    # Most calls of a refresh do not name their model, but they open with its question. See `question_digest`.
    question_digest: str = ""


class Traces(Resource):
    def list(
        self,
        bank: str,
        *,
        since: datetime | None = None,
        until: datetime | None = None,
        limit: int = 100,
        offset: int = 0,
    ) -> Listing[Trace]:
        """Calls to language models, newest first."""
        if not self._client.abilities().traces:
            raise errors.Unsupported(
                "The server keeps no record of its model calls. Set HINDSIGHT_API_LLM_TRACE_ENABLED=true there."
            )
        window: dict[str, Any] = {"start_date": since and since.isoformat(), "end_date": until and until.isoformat()}
        path = bank_path(bank, "llm-requests")
        return self._listing(bank, path, _trace, call_type="llm", limit=limit, offset=offset, **window)

    def all(self, bank: str, **window: Any) -> Iterator[Trace]:
        return walk(lambda offset: self.list(bank, offset=offset, **window), lambda trace: trace.id)

    def kept_for(self, bank: str) -> timedelta | None:
        """How long the server keeps a trace; None if for ever."""
        reply = self._get(bank_path(bank, "llm-requests"), limit=1, status="none")
        days = reply.count("retention_days") if "retention_days" in reply.data else 1
        return timedelta(days=days) if days > 0 else None


def question_digest(question: str) -> str:
    """Of the first paragraph alone, because the server appends others, such as the bank's mission."""
    opening = question.strip().partition("\n\n")[0][:MAX_OPENING].strip()
    return hashlib.sha256(opening.encode(errors="replace")).hexdigest()[:16] if opening else ""


def _asked(prompt: object) -> str:
    if isinstance(prompt, dict) and prompt.get("_truncated"):
        with contextlib.suppress(ValueError):
            prompt = from_json(str(prompt.get("preview")), allow_partial="trailing-strings")
    for message in prompt if isinstance(prompt, list) else ():
        if isinstance(message, dict) and message.get("role") == "user":
            return str(message.get("content"))
    return ""


def _trace(row: Record) -> Trace:
    return Trace(
        id=row.need("id", str),
        run_id=row.text("trace_id"),
        operation=row.text("operation"),
        scope=row.text("scope"),
        provider=row.text("provider"),
        model=row.text("model"),
        failed=row.need("status", str) != "success",
        started_at=row.time("started_at"),
        ended_at=row.time("ended_at"),
        input_tokens=row.count("input_tokens"),
        output_tokens=row.count("output_tokens") + row.count("thoughts_tokens"),
        cached_tokens=row.count("cached_tokens"),
        model_id=row.child("metadata").text("mental_model_id") or None,
        question_digest=question_digest(_asked(row.data.get("input"))),
    )
