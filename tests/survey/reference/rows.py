def rows_of(page):
    """The rows of a page's tables without their markup, with the headings over flags and what is not resolved."""
    lines = (line for line in page.splitlines() if line.startswith(("| `", "| the ", "| a f", "## Flags", "- ")))
    return [line.replace("`", "").strip("| ").removeprefix("## ") for line in lines]
