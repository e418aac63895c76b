import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard import text

MARKS = {
    "utf-8": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
    "utf-32-le": codecs.BOM_UTF32_LE,
    "utf-32-be": codecs.BOM_UTF32_BE,
}
prose = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"))


@pytest.mark.parametrize("encoding", MARKS)
@given(prose)
def test_any_text_is_decoded_with_a_mark_and_a_usual_one_without(encoding, words):
    assert text.decode(MARKS[encoding] + words.encode(encoding)) == words
    assert text.decode(f"# {words}".encode(encoding)) == f"# {words}"


def test_another_encoding_is_refused_and_not_guessed():
    with pytest.raises(UnicodeDecodeError):
        text.decode("café au lait".encode("cp1252"))
    assert text.decode("café au lait".encode("cp1252"), "replace") == "caf\ufffd au lait"


@given(st.text(st.characters()))
def test_printable_text_can_be_stored_and_keeps_its_length(anything):
    line = text.printable(anything)
    assert len(line) == len(anything)
    assert not {*line.encode()} & {*range(32), 127}


def test_only_multiline_text_keeps_its_layout():
    assert text.printable("a\tb\n\x1b[2J\ud800", "?") == "a?b??[2J?"
    assert text.printable("a\tb\n\x1b[2J\ud800", "?", multiline=True) == "a\tb\n?[2J?"


def test_plurals():
    assert [text.count(number, "page") for number in (0, 1, 1200)] == ["0 pages", "1 page", "1,200 pages"]
    assert [text.count(number, "memory", "memories") for number in (1, 2)] == ["1 memory", "2 memories"]


@pytest.mark.parametrize(
    ("amount", "shown"), [(0, "$0.00"), (0.0567, "$0.0567"), (0.05, "$0.05"), (0.567, "$0.57"), (1234.5, "$1,234.50")]
)
def test_dollars(amount, shown):
    assert text.dollars(amount) == shown
