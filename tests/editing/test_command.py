import io
import json
import sys

import pytest

from dashboard import cli
from pages.editing.management.commands import page as command


@pytest.fixture
def page(wiki, monkeypatch, capsysbinary):
    """Runs `page` in this process, and returns its exit status, its output and its messages."""
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)

    def run(action, path, *flags, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = cli.main(["page", action, wiki.bank, path, *flags])
        out, err = capsysbinary.readouterr()
        return status, out, err.decode()

    return run


def test_put_creates_then_replaces_and_get_gives_the_text_back(wiki, hindsight, program):
    program.use(hindsight)

    def put(text):
        return json.loads(program.run("page", "put", wiki.bank, "Ops/Deploy/Café", "--json", input=text).stdout)

    created, replaced, same = put("Port 8080\n"), put("# 外币\n\nPort 9090"), put("# 外币\n\nPort 9090")

    assert [each["status"] for each in (created, replaced, same)] == ["created", "replaced", "unchanged"]
    assert created["id"] == replaced["id"]
    assert wiki.paths() == ["Ops/", "Ops/Deploy/", "Ops/Deploy/Café"]
    assert program.run("page", "get", wiki.bank, "/ops/deploy/CAFÉ").stdout == "# 外币\n\nPort 9090"
    assert len(wiki.corrections()) == 1


def test_put_reuses_folders_and_takes_a_question_and_tags(wiki, page):
    wiki.add(folder="Ops")
    page("put", "ops/New", "--question", "Why?", "--tag", "a", "--tag", 'b, "c"', stdin=b"Text")
    node = next(node for node in wiki.api.knowledge.tree(wiki.bank) if node.name == "New")
    assert wiki.paths() == ["Ops/", "Ops/New", "Ops/Ports"]
    assert (node.question, node.tags, node.trigger["refresh_after_consolidation"]) == ("Why?", ("a", 'b, "c"'), True)


def test_a_page_is_found_by_id_or_by_a_name_with_a_slash(wiki, page):
    target = wiki.add("CI/CD", folder="Ops")
    assert page("put", "Ops/CI/CD", "--no-correction", stdin=b"New")[0] == 0
    assert (page("get", target.id)[1], wiki.paths(), wiki.corrections()) == (b"New", ["Ops/", "Ops/CI/CD"], [])


@pytest.mark.parametrize("saved", ["é\r\nb\r\n".encode("utf-8-sig"), "é\r\nb\r\n".encode("utf-16"), "é\rb\r".encode()])
def test_a_file_as_windows_saves_it_reads_like_a_clean_one(page, saved):
    page("put", "Page", stdin=saved)
    assert page("get", "Page")[1] == "é\nb\n".encode()


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["no mark", "mark"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_input_may_be_in_any_unicode_encoding(monkeypatch, mark, encoding):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{mark}# 外币\r\né".encode(encoding))))
    assert command._read_input() == "# 外币\né"


@pytest.mark.parametrize(
    ("path", "stdin", "cause"),
    [
        ("Ports", b"", "--allow-empty"),
        ("Ports", b"ok\n\xe9", "Line 2 of the input is not UTF-8"),
        ("Ports", b"text\0", "U+0000"),
        ("Ports", b"x" * 3_000_000, "at most 500,000"),
        ("a//b", b"Text", "cannot be empty"),
        ("../b", b"Text", "cannot hold . or .."),
        ("d/" * 32 + "Deep", b"Text", "33 levels"),
        ("kp-" + "0" * 32, b"Text", "no page with the id"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_bad_input_is_named_and_changes_nothing(wiki, page, path, stdin, cause):
    target = wiki.add()
    status, out, message = page("put", path, stdin=stdin)
    assert (status, out, wiki.paths(), wiki.text(target)) == (1, b"", ["Ports"], target.body)
    assert cause in message


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([f"--tag={number}" for number in range(51)], "--tag: Use at most 50 tags"),
        (["--tag", "x" * 257], "at most 256 characters"),
        (["--question", "x" * 10_001], "--question: Ensure this value has at most 10000"),
    ],
)
def test_put_holds_tags_and_questions_to_the_limits_of_the_form(wiki, page, flags, cause):
    status, _, message = page("put", "New", *flags, stdin=b"Text")
    assert (status, cause in message, wiki.api.banks.exists(wiki.bank)) == (1, True, False)


def test_get_says_what_is_missing(wiki, page):
    assert "not found" in page("get", "Ports")[2]
    wiki.add(folder="Ops")
    assert "Did you mean “Ops/Ports”?" in page("get", "Ports")[2]
    assert "is a folder" in page("get", "Ops")[2]
    wiki.add(folder="Ops")
    assert "2 pages are at" in page("get", "Ops/Ports")[2]


def test_an_argument_in_another_encoding_is_named(wiki, page):
    wiki.bank = "caf\udce9"
    status, _, message = page("put", "Page", stdin=b"Text")
    assert (status, "“caf\ufffd” is not valid UTF-8" in message) == (1, True)


def test_a_name_that_the_terminal_cannot_show_is_escaped(wiki, hindsight, program):
    done = program.use(hindsight).run("page", "put", wiki.bank, "汇率", input="Text", PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stdout[:21], wiki.paths()) == (0, r"Created: \u6c47\u7387", ["汇率"])
