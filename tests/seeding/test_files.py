"""Pages as Markdown files: in memory, on the disk and in a ZIP."""

import io
import re
import zipfile
from pathlib import PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.problems import Problem
from pages.seeding.formats import building, directories, file_names, limits, links, markdown_files, reading, zips
from pages.seeding.formats.markdown_files import MANIFEST, MarkdownFiles
from pages.seeding.formats.template import Template, TemplatePage

LINKED = "[[page:kp-2]], [[page:kp-2|*this*]], [[page:kp-2|I/O: (a) 100%]], "
LINKED += "[[page:gone]], `[[page:kp-2]]`\n```\n[[page:kp-2]]\n```"
TREE = Template(
    folders=(("../up",), ("../up", "CON"), ("Empty?",)),
    pages=(
        TemplatePage(("Start",), "Why?", LINKED, ("type:guide",), 512, {"mode": "full"}, "kp-1"),
        TemplatePage(
            ("../up", "CON", "I/O: (a) 100%"), "How?\nAnd when?", "---\nback to [[page:kp-1]] {{ project }}", id="kp-2"
        ),
        TemplatePage(("a/b",), "q", "", id="kp-3"),
        TemplatePage(("A:B",), "q", "\n\nspaced\n\n", id="kp-4"),
    ),
)


def imported(files):
    return building.build(reading.check(markdown_files.read(files)), {})


def essence(template):
    pages = {(p.path, p.question, p.text, p.tags, p.max_tokens, str(p.trigger), p.id) for p in template.pages}
    return set(template.folders), pages


def zipped(entries, **options):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content, **options)
    return packed


def test_an_export_mirrors_the_tree_with_safe_names_and_working_links():
    contents = markdown_files.write("b", TREE).contents
    assert set(contents) == {MANIFEST, "Start.md", "up/_CON/I-O- (a) 100%.md", "a-b.md", "A-B (2).md"}
    start = contents["Start.md"].decode()
    assert start.startswith("---\ntitle: Start\nid: kp-1\nquestion: Why?\ntags:\n- type:guide\n")
    assert "\n[I/O: (a) 100%](up/_CON/I-O-%20%28a%29%20100%25.md), " in start
    assert start.endswith("[[page:gone]], `[[page:kp-2]]`\n```\n[[page:kp-2]]\n```")
    assert b"[Start](../../Start.md)" in contents["up/_CON/I-O- (a) 100%.md"]


def test_a_folder_and_a_zip_read_back_as_the_same_tree(tmp_path):
    files = markdown_files.write("b", TREE)
    directories.write(tmp_path, files)
    assert (tmp_path / "Empty-").is_dir()
    assert essence(imported(directories.read(tmp_path))) == essence(TREE)
    assert essence(imported(zips.unpack(io.BytesIO(zips.pack(files)), "b.zip"))) == essence(TREE)


storable = st.characters(exclude_categories=["Cs"], exclude_characters="\0\r\x1a\ufeff")


@given(st.text(storable), st.text(storable, min_size=1).map(str.strip).filter(bool))
def test_any_text_and_question_survive_the_round_trip(text, question):
    tree = Template(pages=(TemplatePage(("P",), question, text, id="kp-1"),))
    assert essence(imported(markdown_files.write("b", tree))) == essence(tree)


@given(st.lists(st.text() | st.sampled_from(["..", "con", "NUL.txt", "a.", "A", "a", ".git", "界" * 256]), max_size=6))
def test_file_names_are_safe_and_distinct_everywhere(names):
    taken = set()
    paths = [file_names.unused("", name, "", taken) for name in names]
    assert len({links.file_key(path) for path in paths}) == len(names)
    for path in paths:
        assert not {*path} & {*'<>:"/\\|?*\0\n'} and path[0] != "." and path[-1] not in ". "
        assert len(path.encode()) < 120 and not PureWindowsPath(path).is_reserved()


def test_notes_written_by_hand_import_too():
    source = markdown_files.read(
        zips.unpack(
            zipped(
                {
                    "notes\\Guide.MD": "\ufeff---\r\nTitle: The guide\r\nlayout: post\r\ntgas: [x]\r\n---\r\nHi\r\n",
                    "notes/sub/Two.md": "---\nA rule, then [`guide`](<../guide.md#top>) and [web](https://x.test/a.md)\n---",
                    "notes/logo.png": "x",
                    "notes/.git/HEAD.md": "x",
                    "__MACOSX/notes/._Guide.MD": "x",
                }
            ),
            "notes.zip",
        )
    )
    guide, two = building.build(reading.check(source), {}).pages
    assert (guide.path, guide.text, guide.question) == (("The guide",), "Hi\n", None)
    assert two.path == ("sub", "Two")
    assert two.text == f"---\nA rule, then [[page:{guide.id}|guide]] and [web](https://x.test/a.md)\n---"
    assert all(word in " ".join(source.notes) for word in ["logo.png", "“layout”", "Did you mean “tags”?"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"---\ntitle: a\nmax_tokens: lots\n---\n", "d/bad.md, line 3, max_tokens: expected a whole number"),
        (b"---\ntitle: a\nquestion: b: c\n---\n", "d/bad.md, line 3: this is not valid YAML"),
        (b"ok\ncaf\xe9", "d/bad.md, line 2: this is not UTF-8"),
        (b"---\ncreated: {{date}} {{time}}\n---\n", "d/bad.md, line 2: a key must be plain text"),
        (b"a\nb\0c", "d/bad.md, text: this holds a NUL"),
        (b"x" * 500_001, "d/bad.md, text: a page can hold at most 500,000"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_bad_file_is_skipped_and_named_with_its_line(content, message):
    files = MarkdownFiles("f", {"d/good.md": b"fine", "d/bad.md": content})
    assert [page.path for page in imported(files).pages] == [("d", "good")]
    assert message in markdown_files.read(files).notes[0]
    with pytest.raises(Problem, match=message):
        imported(MarkdownFiles("f", {"d/bad.md": content}))


@pytest.mark.parametrize("path", ["../out.md", "a/../../out.md", "/abs/out.md", "..\\out.md", "C:\\out.md"])
def test_an_archive_path_that_leaves_the_folder_is_refused(path):
    with pytest.raises(Problem, match="leads out of the folder"):
        zips.unpack(zipped({"fine.md": "x", path: "x"}), "z")


def test_names_in_an_archive_are_utf_8_whether_or_not_it_says_so_and_any_other_is_skipped():
    unflagged = zipped({"Caf__.md": "x"}).getvalue()
    for packed in (zipped({"Café.md": "x"}), io.BytesIO(unflagged.replace(b"Caf__", "Café".encode()))):
        assert set(zips.unpack(packed, "z").contents) == {"Café.md"}
    from_windows = io.BytesIO(unflagged.replace(b"Caf__", "Cafés".encode("cp437")))
    files = zips.unpack(from_windows, "z")
    assert not files.contents
    assert re.fullmatch(r"Caf.s\.md: its name is not UTF-8\. .*", files.unreadable[0].encode().decode())


def test_an_archive_that_is_a_bomb_damaged_or_empty_is_refused():
    with pytest.raises(Problem, match="Unpacked, z is too large"):
        zips.unpack(zipped({"big.md": b" " * (limits.MAX_BYTES + 1)}), "z")
    with pytest.raises(Problem, match="unusual compression"):
        zips.unpack(zipped({"a.md": "x"}, compress_type=zipfile.ZIP_BZIP2), "z")
    with pytest.raises(Problem, match="damaged or cut off"):
        zips.unpack(io.BytesIO(zipped({"a.md": "x"}).getvalue()[:-30]), "z")
    with pytest.raises(Problem, match="holds no Markdown files"):
        markdown_files.read(zips.unpack(zipped({"a.txt": "x"}), "z"))


@given(st.integers(0, 900), st.binary(min_size=1, max_size=4))
def test_a_damaged_archive_never_crashes(at, noise):
    packed = zipped({"a.md": "---\ntitle: A\n---\ntext " * 9, "d/b.md": "[a](../a.md)"}).getvalue()
    at %= len(packed)
    try:
        template = imported(zips.unpack(io.BytesIO(packed[:at] + noise + packed[at + len(noise) :]), "z"))
    except Problem:
        return
    assert 1 <= len(template.pages) <= 2


def test_exporting_again_updates_its_own_files_and_spares_the_users(tmp_path):
    directories.write(tmp_path, markdown_files.write("b", TREE))
    (tmp_path / "mine.md").write_text("mine")
    (tmp_path / "a-b.md").write_text("edited, and its page is about to go")
    smaller = markdown_files.write("b", Template(pages=(TemplatePage(("Start",), "Why?", "New", id="kp-1"),)))
    assert directories.write(tmp_path, smaller)["written"] == ["Start.md"]
    assert {path.name for path in tmp_path.iterdir()} == {MANIFEST, "Start.md", "mine.md", "a-b.md"}

    (tmp_path / "Start.md").write_text("edited")
    with pytest.raises(Problem, match=r"Start\.md in .* would lose text"):
        directories.write(tmp_path, smaller)
    with pytest.raises(Problem, match="export of the bank “b”"):
        directories.write(tmp_path, markdown_files.write("other", Template()))
    assert (tmp_path / "Start.md").read_text() == "edited"
    directories.write(tmp_path, smaller, force=True)
    assert (tmp_path / "Start.md").read_text().endswith("New")


def test_nothing_outside_the_folder_is_read_written_or_removed(tmp_path):
    inside, outside = tmp_path / "in", tmp_path / "out"
    inside.mkdir()
    outside.mkdir()
    (outside / "secret.md").write_text("secret")
    (inside / MANIFEST).write_text(f'{{"files": {{"../out/secret.md": "{markdown_files.digest(b"secret")}"}}}}')
    (inside / "link.md").symlink_to(outside / "secret.md")
    (inside / "up").symlink_to(outside)
    assert set(directories.read(inside).contents) == {MANIFEST}
    with pytest.raises(Problem, match="symbolic link"):
        directories.write(inside, markdown_files.write("b", TREE), force=True)
    directories.write(inside, markdown_files.write("b", Template()))
    assert [path.name for path in outside.iterdir()] == ["secret.md"]
