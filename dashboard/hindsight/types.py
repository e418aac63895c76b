"""Every value that the client takes or returns. Each is defined beside the calls that use it."""

from .abilities import Abilities
from .archive_format import ArchiveDocument, ArchiveFact, ArchiveFolder, ArchivePage
from .audit import AuditRow, AuditState, Exchange
from .backups import BackupManifest
from .banks import Bank, BankConfig, Stats, Tag, TemplateResult
from .directives import Directive
from .documents import Chunk, Document
from .entities import Entity, Neighbour
from .knowledge import CreatedPage, Hit, Node, Page
from .memories import Citation, Memory, MemoryChange, Note, Reflection, Usage
from .models import Model, Preview, Revision
from .operations import Operation
from .replies import Listing
from .traces import Trace

__all__ = [
    "Abilities",
    "ArchiveDocument",
    "ArchiveFact",
    "ArchiveFolder",
    "ArchivePage",
    "AuditRow",
    "AuditState",
    "BackupManifest",
    "Bank",
    "BankConfig",
    "Chunk",
    "Citation",
    "CreatedPage",
    "Directive",
    "Document",
    "Entity",
    "Exchange",
    "Hit",
    "Listing",
    "Memory",
    "MemoryChange",
    "Model",
    "Neighbour",
    "Node",
    "Note",
    "Operation",
    "Page",
    "Preview",
    "Reflection",
    "Revision",
    "Stats",
    "Tag",
    "TemplateResult",
    "Trace",
    "Usage",
]
