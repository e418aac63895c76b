"""Reading the Data model page back, in a form that is short to write down."""

import re


def data_page(pages):
    return "\n".join(text for key, text in pages.items() if key.partition("--")[0] == "data")


def tables_on(pages):
    """Each table, with its model in brackets, and its columns and relations.

    After a column, `*` is a primary key, `!` unique, `?` nullable and `>` a foreign key. A relation has a `~`.
    """
    tables = {}
    for name, section in re.findall(r"^## `(.+?)`\n(.*?)(?=^## |\Z)", data_page(pages), re.MULTILINE | re.DOTALL):
        model = re.search(r"Model `(.+?)`", section)
        head, _, *rows = [line[2:-2].split(" | ") for line in section.splitlines() if line.startswith("| ")]
        said = [_column(dict(zip(head, row, strict=True))) for row in rows]
        said += [f"{one}~{target}" for one, target in re.findall(r"^- `(\w+)`: [a-z ]+ `(\w+)`", section, re.MULTILINE)]
        tables[f"{name} ({model[1]})" if model else name] = " ".join(said)
    return tables


def _column(cells):
    key = cells.get("Key", "")
    marks = "*" * ("primary" in key) + "!" * ("unique" in key) + "?" * (cells.get("Null") == "yes")
    return cells["Column"].strip("`") + marks + "".join(f">{name}" for name in re.findall(r"→ `(.+?)`", key))
