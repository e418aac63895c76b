"""A limit on table cells. Short rows are filled up with empty cells, so a small text can ask for very many."""

from markdown_it.rules_block import StateBlock, table

#: In all the tables of one text.
MAX_CELLS = 20_000
#: The `info` of the code block that stands for a table past the limit.
TOO_LARGE = "table past the limit"


def limited_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """markdown-it's rule for tables, with the cells counted before any is made."""
    if not table(state, start, end, True):
        return False
    if silent:
        return True
    ruler = state.src[state.bMarks[start + 1] : state.eMarks[start + 1]]
    after = _line_after(state, start, end)
    cells = state.env.get("table cells", 0) + sum("-" in cell for cell in ruler.split("|")) * (after - start - 1)
    if cells <= MAX_CELLS:
        state.env["table cells"] = cells
        return table(state, start, after, False)
    token = state.push("code_block", "code", 0)
    token.info, token.map = TOO_LARGE, [start, after]
    token.content = state.getLines(start, after, state.blkIndent, True)
    state.line = after
    return True


def _line_after(state: StateBlock, start: int, end: int) -> int:
    """A table ends at an empty line, or where another block begins."""
    others = state.md.block.ruler.getRules("blockquote")
    for line in range(start + 2, end):
        outside = state.sCount[line] < state.blkIndent or state.is_code_block(line)
        if state.isEmpty(line) or outside or any(begins(state, line, end, True) for begins in others):
            return line
    return end
