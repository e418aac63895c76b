"""Exporting and then importing keeps every link."""

import re
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard import markdown
from pages.editing import writing
from pages.seeding import capturing
from pages.seeding.formats import building, links, markdown_files, reading
from pages.seeding.formats.markdown_files import MarkdownFiles
from pages.seeding.formats.template import Template, TemplatePage

TREE = Template(
    folders=(("Ops",), ("Ops", "I/O (a)")),
    pages=(
        TemplatePage(("Ops", "index"), "q", "", id="kp-1"),
        TemplatePage(("Ops", "I/O (a)", "A|B [c] 100%?"), "q", "", id="kp-2"),
    ),
    folder_ids={"kf-1": ("Ops",), "kf-2": ("Ops", "I/O (a)")},
)
IDS = ["kp-1", "kp-2", "kf-1", "kf-2"]

labels = st.text("ab *_<&!\\(é", min_size=1, max_size=6).map(lambda text: f"a{text}z") | st.just("index")
#: How a link is written, with BAR for a bar that a table needs escaped.
spellings = st.sampled_from(
    [
        "[[page:{id}]]",
        "[[page:{id}BAR{label}]]",
        "http://127.0.0.1:8000/banks/my%20shop/pages/{id}/ ",
        "<https://team.test/memory/banks/shop/folders/{id}/#s-top>",
        " [here](/banks/shop/pages/{id}/)",
    ]
)
written_links = st.builds(
    lambda form, i, label: form.format(id=i, label=label), spellings, st.sampled_from(IDS), labels
)
neighbours = st.sampled_from([" ", "Wow!", "\\!", "[x] ", " (y) ", "`[[page:kp-1]]` ", "[[index]] ", "[z](index) "])
lines = st.lists(st.tuples(neighbours, written_links).map("".join), min_size=1, max_size=3).map("".join)
blocks = st.builds(
    lambda form, line: form.replace("LINE", line.replace("BAR", "\\|" if "|" in form else "|")),
    st.sampled_from(["A LINE", "## A LINE", "> - A LINE", "```\nLINE\n```", "| h | i |\n|---|---|\n| LINE | j |"]),
    lines,
)


def linked(template, text):
    """The text with each link naming its target's path, which two banks have in common."""
    paths = {page.id: page.path for page in template.pages} | template.folder_ids
    return re.sub(r"(?<=page:)[\w-]+", lambda found: str(paths[found[0]]), text)


@settings(max_examples=300)
@given(st.lists(blocks, min_size=1, max_size=3).map("\n\n".join), st.sampled_from([(), *TREE.folders]))
def test_any_link_in_any_place_survives_the_round_trip(text, folder):
    text = links.without_addresses(text, IDS)
    prose = re.sub(r"(?s)```\n.*?\n```", "", text)
    assert "/banks/" not in prose
    tree = replace(TREE, pages=(*TREE.pages, TemplatePage((*folder, "Start"), "q", text, id="kp-3")))
    files = markdown_files.write("shop", tree)
    file = next(content.decode() for path, content in files.contents.items() if path.endswith("Start.md"))
    assert markdown.page_references(file) == []

    back = building.build(reading.check(markdown_files.read(files)), {})
    back = replace(back, folder_ids=back.folder_ids | tree.folder_ids)
    assert linked(back, next(page.text for page in back.pages if page.name == "Start")) == linked(tree, text)


def test_an_export_of_the_first_release_imports_as_it_did():
    front = "---\ntitle: {}\nid: kp-{}\nquestion: Why?\n---\n\n"
    text = "# Heading\n\n[[Deploy]] [a](Deploy) {0}\n\n    {0}\n\n[b]\n\n[b]: Deploy.md"
    contents = {
        "Start.md": (front.format("Start", "1" * 32) + text.format("[Deploy](Deploy.md)")).encode(),
        "Deploy.md": front.format("Deploy", "2" * 32).encode(),
    }
    source = markdown_files.read(MarkdownFiles("wiki", contents))
    deploy, start = building.build(reading.check(source), {}).pages
    assert (start.name, start.text, start.trigger) == ("Start", text.format(f"[[page:{deploy.id}]]"), {})
    assert source.notes == []


def test_links_lead_into_the_new_bank_and_the_old_one_sees_no_change(seeding, new_bank):
    def text(tree, address):
        page, folder = tree["Ops/Deploy"].id, tree["Ops/"].id
        return f"| a |\n|---|\n| [[page:{page}\\|ship]] |\n\nGo![[page:{page}]] in [[page:{folder}]], or {address}."

    bank = new_bank()
    pages = [{"name": "Start", "text": "x"}, {"folder": "Ops", "pages": [{"name": "Deploy", "text": "y"}]}]
    seeding.apply(bank, {"pages": pages})
    tree = seeding.tree(bank)
    edit = writing.Edit(tree["Start"].id, text(tree, f"http://localhost:8000/banks/{bank}/pages/{tree['Start'].id}/"))
    writing.replace(seeding.connection, bank, [edit], author=writing.Author.PERSON)

    files = capturing.as_files(seeding.connection, bank)
    again = seeding.preview(bank, markdown_files.read(files))
    assert again["created"] == again["conflicts"] == []
    for source in (
        markdown_files.read(files),
        capturing.as_template(seeding.connection, bank, title="t", text=True)[0],
    ):
        seeding.apply(copy := new_bank(), source)
        tree = seeding.tree(copy)
        assert seeding.text(copy, "Start") == text(tree, f"[[page:{tree['Start'].id}]]")
