"""A typed client for Hindsight's HTTP API. It knows nothing of Django, and is the only importer of httpx."""

from . import errors, types
from .addresses import bank_id_problem, url_problem
from .client import Client

__all__ = ["Client", "bank_id_problem", "errors", "types", "url_problem"]
