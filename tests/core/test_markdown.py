import base64
import re
from html import unescape
from html.parser import HTMLParser

import pytest
from django.utils.html import strip_tags
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dashboard import markdown
from dashboard.markdown import citations, parsing, tables

PIECES = [
    *("# ", "### ", "\n", "\n\n", "> ", "- ", "| a | b |\n|:-|-:|\n", "`", "```", "```python\n", "*", "word", "\0"),
    *("[", "](", ")", "![", "]", '"', "<", ">", "\\", "&#x3c;", "[[page:kp-1]]", "[[page:kp-1|", "]]", "\r\n"),
    *("<script>alert(1)</script>", "<img src=x onerror=alert(1)>", "javascript:alert(1)", "https://example.com/a"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def elements(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


@given(texts)
@settings(max_examples=400)
def test_no_text_becomes_a_script_a_handler_or_a_remote_load(text):
    html = markdown.render(text, page_link=lambda _: ('"><script>', "/page/"), code_link=lambda code: code).html
    for tag, attributes in elements(html):
        assert tag not in {"script", "img", "iframe", "style", "form", "h1"}
        assert set(attributes) <= {"href", "title", "rel", "class", "id", "start", "tabindex"}
        assert not attributes.get("href", "").lower().startswith(("javascript:", "data:"))


@given(texts)
@settings(max_examples=200)
def test_sections_have_the_anchors_that_the_page_has(text):
    drawn = [
        attributes["id"] for _, attributes in elements(markdown.render(text, title="?").html) if "id" in attributes
    ]
    assert [section.anchor for section in markdown.sections(text) if section.level] == drawn
    assert len(set(drawn)) == len(drawn)


def test_heading_levels_have_no_gaps_and_the_title_is_not_repeated():
    page = markdown.render("# Deploy\n\n### Steps\n\n##### Detail\n\n### Steps\n", title="deploy")
    assert re.findall(r"<(h\d) id=\"([^\"]+)", page.html) == [
        ("h2", "s-steps"),
        ("h3", "s-detail"),
        ("h2", "s-steps-1"),
    ]
    assert [(heading.depth, heading.title) for heading in page.outline] == [(1, "Steps"), (2, "Detail"), (1, "Steps")]


def test_page_links_follow_a_rename_and_stay_text_in_code():
    text = "[[page:kp-1]] [[page:kp-2]] `[[page:kp-3]]`"
    for name in ("Old", "New"):
        html = markdown.render(text, page_link={"kp-1": (name, "/one/")}.get).html
        assert f'<a href="/one/">{name}</a>' in html
    assert "kp-2 (no such page)" in html
    assert markdown.page_references(text) == ["kp-1", "kp-2"]


def test_code_is_highlighted_and_tables_keep_their_alignment():
    html = markdown.render("```python\ndef f(): pass\n```\n\n| a |\n|--:|\n| 1 |").html
    assert '<span class="k">def</span>' in html
    assert '<td class="right">1</td>' in html


def test_a_valid_diagram_is_drawn_and_an_unclosed_one_shows_its_source():
    html = markdown.render(
        "```mermaid\nflowchart LR\n api --> core\n```\n\nAfter.\n\n```mermaid\nflowchart LR\n a[b\n```"
    ).html
    (image,) = (attributes for tag, attributes in elements(html) if tag == "img")
    assert b"core" in base64.b64decode(image["src"].removeprefix("data:image/svg+xml;base64,"))
    assert all(words in html for words in ("After.", "cannot be drawn", "a[b"))


@pytest.mark.parametrize("text", ["> " * 5000 + "deep", "[" * 20_000, "*a" * 20_000, "[[page:" * 5000])
def test_pathological_text_renders(text):
    assert markdown.render(text).html


def test_text_past_the_limit_is_shown_unformatted():
    html = markdown.render("**<b>** " * (parsing.MAX_CHARACTERS // 8 + 1)).html
    assert "shown unformatted" in html
    assert "**&lt;b&gt;**" in html


def table(columns, rows):
    return "|a" * columns + "|\n" + "|-" * columns + "|\n" + "x\n" * rows


def test_a_table_past_the_limit_on_cells_is_refused_before_they_are_made():
    text = table(250, 250) + "## After\n\n" + table(2, 1)
    assert len(parsing.PARSER.parse(text)) < 50
    html = markdown.render(text).html
    assert "20,000 cells" in html and "|a|a|a" in html
    assert (html.count("<td>"), [section.title for section in markdown.sections(text)]) == (2, ["", "After"])


def test_the_limit_on_cells_is_for_all_tables_together_wherever_they_are(monkeypatch):
    monkeypatch.setattr(tables, "MAX_CELLS", 20)
    quoted = "".join(f"> {line}\n" for line in table(5, 1).splitlines())
    assert [token.type for token in parsing.PARSER.parse(f"{quoted}\n" * 3)].count("table_open") == 2


@given(st.lists(st.sampled_from(["a|b\n", "-|-\n", "x\n", "\n", "# h\n", "- ", "> ", "  ", "    ", "```\n"])))
@settings(max_examples=300)
def test_a_table_under_the_limit_is_parsed_as_markdown_it_does(pieces):
    text = "a|b\n-|-\n" + "".join(pieces)
    ours, theirs = parsing.PARSER.parse(text), MarkdownIt("commonmark").enable("table").parse(text)
    assert [(token.type, token.map) for token in ours] == [(token.type, token.map) for token in theirs]


def test_tasks_get_boxes_that_cannot_be_ticked():
    html = markdown.render("- [x] Ship\n- [ ] Tell\n- [x](https://example.com)\n\n`- [ ] code`").html
    boxes = [attributes for tag, attributes in elements(html) if tag == "input"]
    assert [("checked" in box, "disabled" in box) for box in boxes] == [(True, True), (False, True)]
    assert "[x]" not in html and "[ ] code" in html


def test_a_bare_url_is_a_link_and_a_file_name_is_not():
    text = "See https://example.com/a_b_c?x=1. Not main.py, README.md, //host.com, git@host.com or `http://a.com`."
    links = [attributes for tag, attributes in elements(markdown.render(text).html) if tag == "a"]
    assert links == [{"href": "https://example.com/a_b_c?x=1", "rel": "nofollow noreferrer"}]


def test_a_citation_shows_as_much_of_its_path_as_tells_it_from_the_others():
    codes = ["src/app/money.py:4", "src/api/types.ts:1-9", "src/db/types.ts:2", "src/jsx/index.ts:3", "abc1234", "a/b"]
    html = markdown.render(" ".join(f"`{code}`" for code in codes), code_link=lambda code: "/code/").html
    shown = re.findall(r"<code>(?:<span>.*?</span>)?(.*?)</code>", html)
    assert shown == ["money.py:4", "api/types.ts:1-9", "db/types.ts:2", "jsx/index.ts:3", "abc1234", "a/b"]
    assert strip_tags(html).split() == codes
    assert [heading.title for heading in markdown.render("## `src/app/money.py:1`").outline] == ["money.py:1"]


@given(st.sets(st.lists(st.sampled_from(["a", "b", "ab", "index.ts", ""]), min_size=1, max_size=11).map("/".join)))
def test_two_files_never_look_alike_when_cited(paths):
    spare = citations.spare_folders(f"{path}:1" for path in paths)
    assert all(code.startswith(folders) for code, folders in spare.items())
    assert len({code.removeprefix(folders) for code, folders in spare.items()}) == len(spare)


@given(
    st.lists(st.text(alphabet="ab \"'#<>&\r\f\ufeff\u2028\t/*", max_size=8), max_size=8),
    st.sampled_from(["a.py", "a.ts", "a.html", "a.md", "a.unknown"]),
    st.integers(1, 9),
    st.integers(0, 9),
)
@settings(max_examples=200, deadline=None)
def test_highlighting_keeps_each_line_of_a_file_in_its_place(lines, path, first, more):
    def plain(text):
        return text.replace("\r", " ").replace("\ufeff", "")

    html = markdown.highlighted_lines(path, lines, first, first + more)
    assert [plain(unescape(strip_tags(line))) for line in html] == list(map(plain, lines[first - 1 : first + more]))


def test_lines_inside_a_string_are_highlighted_as_a_string():
    (line,) = markdown.highlighted_lines("a.py", ['x = """', "def f(): pass", '"""'], 2, 2)
    assert line == '<span class="s2">def f(): pass</span>'


def test_the_same_diagram_twice_has_two_popovers_and_one_with_its_own_colours_keeps_them():
    plain, red = (f"```mermaid\nflowchart LR\n a --> b\n{more}```\n\n" for more in ("", " style a fill:#f00\n"))
    found = elements(markdown.render(plain * 2 + red).html)
    assert len({attributes["id"] for _, attributes in found if "popover" in attributes}) == 3
    images = [base64.b64decode(attributes["src"].partition(",")[2]) for tag, attributes in found if tag == "img"]
    assert [(b"prefers-color-scheme" in svg, b"#f00" in svg) for svg in images] == [(True, False)] * 2 + [(False, True)]
    assert len(images[0]) < 4000
