"""Reading the API page back."""

import re


def api_text(pages):
    return "\n".join(text for key, text in pages.items() if key.partition("--")[0] == "api")


def rows(pages, columns=3):
    """The first cells of each row, without their markup and without the citation."""
    lines = (line for line in api_text(pages).splitlines() if line.startswith("| `"))
    cells = (re.split(r"(?<!\\)\|", line.replace("`", ""))[1:-2][:columns] for line in lines)
    return sorted(" | ".join(cell.strip() for cell in row).rstrip(" |") for row in cells)


def lines(text):
    return sorted(line.strip() for line in text.strip().splitlines())
