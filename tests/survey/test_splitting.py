"""Long pages are divided into parts, and nothing is lost."""

import re

from hypothesis import given
from hypothesis import strategies as st

from explorer.survey.pages import splitting, topics
from explorer.survey.pages.builder import PageBuilder


@given(
    st.lists(st.tuples(st.sampled_from([2, 3]), st.sampled_from(["table", "list"]), st.integers(1, 400)), max_size=8)
)
def test_every_row_is_kept_in_order_under_its_heading_and_no_part_is_long(sections):
    builder, rows = PageBuilder("shop", topics.API), []
    builder.paragraph("What it answers.")
    for number, (level, kind, length) in enumerate(sections):
        builder.heading(f"Section {number}", level)
        own = [f"row-{number}-{at} {'x' * 50}" for at in range(length)]
        rows += [row.split()[0] for row in own]
        builder.table(["Route"], [[row] for row in own if kind == "table"])
        for row in own if kind == "list" else ():
            builder.bullet(row)

    pages = builder.pages()

    assert [row for page in pages for row in re.findall(r"row-[\d-]+", page.markdown)] == rows
    assert max(len(page.markdown) for page in pages) <= splitting.MAX_CHARACTERS + splitting.SLACK
    assert len({page.key for page in pages}) == len({page.name for page in pages}) == len(pages)
    for page in pages:
        assert all(f"# Section {number}\n" in page.markdown for number in re.findall(r"row-(\d+)", page.markdown))
        assert page is pages[0] or (f"*“{page.name}”*" in pages[0].markdown and "*“API”*" in page.markdown)
        assert not re.search(r"\n\n\| row", page.markdown)
