"""What a server can do, worked out once."""

import re
import threading
from dataclasses import dataclass

from . import errors
from .addresses import bank_path
from .replies import Record
from .transport import Transport


@dataclass(frozen=True, slots=True)
class Abilities:
    version: str
    import_text: bool  # Page text can be written, through the transfer archive.
    llm: bool | None  # None when the server would not say.
    import_documents: bool = True
    export: bool = True
    whole_bank_transfer: bool = True  # A backup carries settings and directives too.
    queued_export: bool = True  # Else a backup is packed while its download waits.
    file_upload: bool = True
    bank_config: bool = True
    traces: bool = True
    observations: bool = True
    document_text: bool = True
    date_filter: bool = True
    legacy: bool = False  # Before 1.0, where the client has to make up for the server.
    aliases: bool = True  # A bank can answer to further ids.
    reads_bank_config: bool = True  # Even where it cannot be changed.
    audit_by_default: bool = False  # For the banks that do not say otherwise.


class Detector:
    """Shared by a client and its copies. A failed attempt is not remembered."""

    def __init__(self) -> None:
        self._found: Abilities | None = None
        self._lock = threading.Lock()

    def abilities(self, transport: Transport) -> Abilities:
        if self._found is not None:
            return self._found
        # Asked outside the lock, so that a hanging server holds each caller only for that caller's own deadline.
        found = _detect(transport)
        with self._lock:
            self._found = self._found or found
            return self._found


def _detect(transport: Transport) -> Abilities:
    reply = Record(transport.json("GET", "/version"))
    version = reply.need("api_version", str)
    release = tuple(int(part) for part in re.findall(r"\d{1,6}", version)[:3])
    features = reply.child("features")

    def on(name: str) -> bool:
        return bool(features.data.get(name))

    return Abilities(
        version=version,
        import_text=on("document_import_api") and release >= (0, 10),
        # A server without a model switches observations off.
        llm=on("observations") or _has_model(transport),
        import_documents=on("document_import_api"),
        export=on("document_export_api"),
        whole_bank_transfer=release >= (0, 10, 1),
        queued_export=release >= (0, 9, 1),
        file_upload=on("file_upload_api"),
        bank_config=on("bank_config_api"),
        traces=on("llm_trace"),
        observations=on("observations"),
        document_text=features.data.get("store_document_text") is not False,
        date_filter=release >= (0, 10, 1),
        legacy=release < (1, 0),
        aliases=release >= (1, 0),
        reads_bank_config=on("bank_config_api") or release >= (0, 10),
        audit_by_default=on("audit_log"),
    )


def _has_model(transport: Transport) -> bool | None:
    """Refreshing a model that does not exist costs and creates nothing, and the refusal tells which it is."""
    try:
        transport.json("POST", bank_path("_dashboard-probe", "mental-models", "none", "refresh"), repeatable=True)
    except errors.Unsupported:
        return False
    except errors.NotFound:
        return True
    except (errors.Rejected, errors.Unauthorized):
        pass
    return None
