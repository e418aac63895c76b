"""How much a template or an imported folder may hold. docs/templates.md lists these."""

from dashboard.problems import Problem

MEGABYTE = 2**20
#: A template file, or all the Markdown files of a folder or ZIP together.
MAX_BYTES = 32 * MEGABYTE
#: Pages and folders; and, each on its own, mental models and directives.
MAX_ITEMS = 5000
#: Keys and values, counting what each YAML alias stands for.
MAX_VALUES = 500_000
MAX_NESTING = 100
#: Files of any kind in a folder or ZIP.
MAX_ENTRIES = 50_000
MAX_VARIABLES = 100
MAX_VARIABLE = 200
MAX_QUESTION = 20_000
MAX_TAG = 256


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise Problem(f"{name} is too large: the limit is {MAX_BYTES // MEGABYTE} MB.")


def check_entries(count: int, name: str) -> None:
    if count > MAX_ENTRIES:
        raise Problem(f"{name} holds too many files: the limit is {MAX_ENTRIES:,}.")
