import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dashboard.git.snapshot import Snapshot
from explorer.survey.docs import prose
from explorer.survey.pages import markup
from tests.explorer.agents import TOOLS
from tests.explorer.repos import SHOP

LEGACY = {
    "README.md": "# Shop\n\n買い物かごの値段を計算する小さなライブラリです。\n",
    "docs/adr/0001-yen.md": "# 円で数える\n\n## Decision\n\n金額は整数にする。\n",
    "shop/till.py": '"""レジです。\n\n二段落目です。"""\n\n'
    'class Till:\n    """お金を数えます。"""\n\ndef greet(word="挨拶"): ...\n',
}


def everything(result):
    return "".join([*(page.markdown for page in result.pages), *(one.text for one in result.documents), result.summary])


def test_a_file_that_does_not_decode_is_named_and_outlined_but_not_quoted(make_repo, surveyed, tmp_path):
    repo = make_repo({path: source.encode("cp932") for path, source in LEGACY.items()})
    result = surveyed(repo, cache_dir=tmp_path / "cache")
    assert "\ufffd" not in everything(result)
    assert all(path in result.coverage.notes[0] and path in result.pages[0].markdown for path in LEGACY)
    assert "class Till" in everything(result)
    assert surveyed(repo, cache_dir=tmp_path / "cache") == result


def test_a_valid_file_that_holds_the_replacement_character_is_not_called_invalid(make_repo, surveyed):
    assert surveyed(make_repo(SHOP | {"shop/marks.py": 'UNKNOWN = "\ufffd"\n'})).coverage.notes == ()


@pytest.mark.parametrize("message", ["Café prices", "Round prices\n\nWe round because the café has no small coins."])
def test_a_commit_message_that_does_not_decode_is_named_but_not_quoted(make_repo, surveyed, message):
    repo = make_repo(SHOP)
    saved = message.encode("cp1252")
    stream = b"commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata %d\n%s\n" % (len(saved), saved)
    stream += b"from refs/heads/main^0\nD shop/orders.py\n"
    subprocess.run([TOOLS["git"], "fast-import", "--quiet"], cwd=repo.path, input=stream, check=True)
    result = surveyed(repo)
    assert f"not valid UTF-8: `{repo.head[:8]}`" in result.pages[3].markdown
    assert "caf" not in everything(result).lower()


def test_a_repo_with_cr_line_ends_gives_the_same_pages(make_repo, pages_of):
    files = SHOP | {"CONTRIBUTING.md": "# Rules\n\n- Every fix must come with a test.\n"}
    plain, old = (make_repo({path: text.replace("\n", end) for path, text in files.items()}) for end in "\n\r")
    keys = ("components", "concepts", "conventions")
    assert list(map(pages_of(old).get, keys)) == list(map(pages_of(plain).get, keys))


def test_a_stray_cr_moves_no_line(make_repo):
    with Snapshot(make_repo({"a.txt": "one\rtwo\nthree\n"}).path) as snapshot:
        assert snapshot.lines("a.txt") == ["one\rtwo", "three"]


@settings(derandomize=True)
@given(st.text('ab \ufffd`*"(', max_size=12))
def test_no_markup_lets_a_replacement_character_through(value):
    assert not any("\ufffd" in write(value) for write in (markup.code, markup.text, markup.quoted, markup.fence))


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("Till - _**means drawer🔥**_ - counts", "Till - means drawer🔥 - counts"),
        ("**very *very* fast** and __quite small__", "very very fast and quite small"),
        ("这是**重点**内容", "这是重点内容"),
        ("`*a*`, __init__, *args, **kwargs, 2*3*4 and src/*/x/*.py", None),
    ],
)
def test_emphasis_is_taken_out_of_prose_but_not_out_of_code(source, plain):
    assert prose.plain(source) == (plain or source)
