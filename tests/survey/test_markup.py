import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from explorer.citations import syntax
from explorer.survey import link_pages
from explorer.survey.pages import markup

PIECES = [*"*_`[]()<>#|!\\&~-:. \n", "a", "word", "1", "a.py:3", "deadbeef", "[[page:x]]", "*“Core concepts”*", "```"]
HOSTILE = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(max_examples=600)
@given(HOSTILE)
@example("`*“Core concepts”*`")
def test_a_repos_text_stays_text(value):
    written = markup.text(value)
    blocks = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(written)
    assert [block.type for block in blocks] in ([], ["paragraph_open", "inline", "paragraph_close"])
    spans = [span for block in blocks for span in block.children or ()]
    assert not {span.type for span in spans} & {"link_open", "image", "html_inline", "s_open"}
    assert re.sub(r"[\W_]", "", "".join(span.content for span in spans)) == re.sub(r"[\W_]", "", value)
    assert syntax.find_all(written) == []
    assert link_pages(written, {"Core concepts": "id"}) == written


@pytest.mark.parametrize(
    "value", ["MAX_ATTEMPTS = 7", '="00042"', "__init__", "List<T>", "a * b < c", "C:\\temp", "2**n"]
)
def test_a_literal_value_is_copied_without_escapes(value):
    assert value in markup.text(f"Keep {value} as it is")


def test_terminal_colours_are_dropped_whole():
    assert markup.text("\x1b[1;32mAll green\x1b[0m") == "All green"


def test_a_mention_becomes_a_link_once_the_page_has_an_id():
    page = f"{markup.mention('my_lib decisions')} and {markup.mention('Other decisions')}"
    assert link_pages(page, {"my_lib decisions": "p1"}) == "[[page:p1]] and *“Other decisions”*"


def test_a_title_in_bold_is_no_mention_of_the_page_of_that_name():
    assert link_pages("**“API”** and *“API”*", {"API": "kp-1"}) == "**“API”** and [[page:kp-1]]"
