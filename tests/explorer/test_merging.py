"""What becomes of people's and the server's text when the survey writes a page again."""

import random
import re

import pytest

from explorer.merging import outline, sections

BASE = """Shop is 120 lines of Python.

## Types

- `class Ledger` (`shop/money.py:4`) keeps every amount in whole cents.
  - `total` adds up the entries
- `def book(basket)` (`shop/orders.py:6`) turns a basket into an order.

## Diagram

```mermaid
flowchart TD

## not a heading
```

## Recent work

- Keep amounts in cents (`11111111`)
"""
NEW = (
    BASE.replace("120", "150")
    .replace("money.py:4", "money.py:9")
    .replace("- Keep amounts", "- Add tax rates (`22222222`)\n- Keep amounts")
)


def merge(page, new=NEW, base=BASE, **options):
    return sections.merge(sections.fresh(base).base, page, new, **options)


@pytest.mark.parametrize(
    ("old", "edited"),
    [
        ("whole cents.\n", "whole cents.\n  - Ask billing before you touch it.\n"),
        ("the entries\n", "the entries\n- Refunds are negative entries.\n"),
        ("Python.\n", "Python.\n\nIt is owned by billing.\n"),
        ("Shop is", "# Read me first\n\nShop is"),
        ("## Diagram", "## Gotchas\n\nNever round.\n\n### Why\n\nAudits.\n\n## Diagram"),
        ("- `def book", "\n### Ours\n\nA note.\n\n- `def book"),
        ("(`11111111`)\n", "(`11111111`)\n\nAdded at the end.\n"),
        ("(`11111111`)\n", "(`11111111`)\n\n## Contacts\n\nBilling.\n"),
        ("whole cents.", "whole cents. Never floats!"),
        ("keeps every amount in whole cents", "keeps each amount in cents"),
        ("lines of Python", "lines of typed Python"),
        ("## Types", "## Main types"),
        ("  - `total` adds up the entries\n", ""),
        ("flowchart TD", "flowchart LR"),
    ],
)
def test_an_edit_stays_and_the_rest_is_renewed(old, edited):
    merged = merge(BASE.replace(old, edited))
    assert (merged.text, merged.clashes, merged.rebuilt) == (NEW.replace(old, edited), [], False)
    assert sections.merge(merged.base, merged.text, NEW).text == merged.text


def test_what_was_deleted_stays_deleted_though_the_survey_changes_it():
    page = BASE.partition("## Recent work")[0].replace("Shop is 120 lines of Python.\n\n", "")
    merged = merge(page)
    assert (merged.text.strip(), merged.clashes) == (page.replace("py:4", "py:9").strip(), [])


def test_a_clash_holds_up_its_own_section_until_it_is_decided():
    page = BASE.replace("120", "far too many")

    merged = merge(page)

    assert merged.text == NEW.replace("150", "far too many")
    assert merged.clashes == [(("", 0), "Shop is far too many lines of Python.", "Shop is 150 lines of Python.")]
    assert sections.merge(merged.base, merged.text, NEW).clashes == merged.clashes
    assert sections.merge(merged.base, merged.text, NEW, take=[("", 0)]).text == NEW


@pytest.mark.parametrize("reworded", ["Shop is far too many lines of Python.", "Shop is small."])
def test_taking_the_surveyed_text_keeps_what_was_added_beside_the_clash(reworded):
    page = BASE.replace("Shop is 120 lines of Python.", f"Read this first.\n\n{reworded}\n\nAsk billing.")
    assert merge(page).clashes
    taken = merge(page, take=[("", 0)]).text
    assert "Shop is 150 lines of Python." in taken and reworded not in taken
    assert "Read this first." in taken and "Ask billing." in taken


def test_only_an_old_copy_is_merged_from_an_earlier_base():
    assert sections.closest(NEW, ["Other.\n", BASE], f"{BASE}\nA note.\n") == 1
    without_the_new_line = NEW.replace("- Add tax rates (`22222222`)\n", "")
    for page in (f"{NEW}\nA note.\n", without_the_new_line, f"{NEW}\nShop is 120 lines of Python.\n"):
        assert sections.closest(NEW, [without_the_new_line, BASE], page) is None


def test_a_new_exclusion_takes_out_a_section_that_was_only_reformatted():
    new = BASE.partition("## Recent work")[0].rstrip() + "\n"
    merged = merge(BASE.replace("- Keep", "* Keep"), new, purge=True)
    assert (merged.text, merged.clashes) == (new, [])


def test_a_note_follows_its_line_and_its_section_when_the_survey_reorders_them():
    base = "## A\n\n- first one\n- second one\n\n## B\n\nText of b.\n"
    new = "## B\n\nText of b.\n\n## A\n\n- second one\n- first one\n- third one\n"
    page = base.replace("first one\n", "first one\n  - a note\n")
    assert merge(page, new, base).text == new.replace("first one\n", "first one\n  - a note\n")


def test_an_order_that_a_person_chose_stays():
    opening, types, diagram, work = (section.text for section in outline.split(BASE))
    merged = merge(outline.join([opening, work, types, diagram]))
    assert [section.title for section in outline.split(merged.text)] == ["", "recent work", "types", "diagram"]
    assert "Add tax rates" in merged.text


def test_a_dropped_section_leaves_only_what_was_added_to_it_and_can_come_back():
    page, new = f"{BASE}\nOur plans.\n", BASE.partition("## Recent work")[0]
    merged = merge(page, new)
    assert merged.text == f"{new}## Recent work\n\nOur plans.\n"
    assert sections.merge(merged.base, merged.text, NEW).text == f"{NEW}\nOur plans.\n"


def test_a_rebuilt_page_is_left_alone_until_the_surveyed_sections_are_put_beside_it():
    page = "A shop.\n\n## Types\n\nThe ledger holds cents.\n"
    assert (merge(page).rebuilt, merge(page).text) == (True, page)

    both = sections.beside(page, BASE)

    assert sections.merge(both.base, both.text, NEW).text == f"{NEW}\n## Notes\n\n{page}"


def test_a_new_exclusion_takes_its_lines_even_out_of_a_section_that_clashes():
    page = BASE.replace("turns a basket into an order", "makes an order from a basket")
    new = BASE.replace(outline.split(BASE)[1].text, "## Types\n\nNone.")
    assert "Ledger" in merge(page, new).text

    merged = merge(page, new, purge=True)

    assert "Ledger" not in merged.text and "makes an order" in merged.text and len(merged.clashes) == 1


@pytest.mark.parametrize("seed", range(40))
def test_additions_outlast_any_run_of_surveys_and_leave_the_surveyed_text_exact(seed):
    chance = random.Random(seed)

    def survey():
        parts = [f"The repo has {chance.randrange(99)} files."]
        for title in chance.sample(range(6), chance.randint(3, 6)):
            items = [f"- `name{title}x{n}` (`f{title}x{n}.py:{chance.randint(1, 3)}`)" for n in range(8)]
            parts.append(f"{'#' * (2 + title % 2)} Part {title}\n\n" + "\n".join(chance.sample(items, 5)))
        return outline.join(parts)

    def words(text):
        return [line for line in text.splitlines() if line and "note" not in line and not line.startswith("#")]

    merged, notes = sections.fresh(survey()), []
    for turn in range(15):
        page = merged.text.split("\n")
        notes.append(chance.choice(["- note {}.", "  - note {}.", "\nA note {}.\n", "\n## On note {}.\n"]).format(turn))
        page.insert(chance.randrange(len(page) + 1), notes[-1])
        surveyed = survey()

        merged = sections.merge(merged.base, "\n".join(page), surveyed)

        assert not merged.clashes and not merged.rebuilt
        assert [merged.text.count(note.strip()) for note in notes] == [1] * len(notes)
        assert sorted(words(merged.text)) == sorted(words(surveyed))


@pytest.mark.parametrize("seed", range(40))
def test_however_a_page_is_mangled_no_written_word_is_lost_or_doubled(seed):
    chance = random.Random(seed)
    for _ in range(10):
        lines = BASE.split("\n")
        for turn in range(chance.randint(1, 5)):
            at, word = chance.randrange(len(lines)), f"word{turn}"
            taken = lines.pop(at)
            written = [taken, f"{taken} {word}", "", f"## {word}", f"### {word}", f"## Types\n{word}", "```"]
            lines.insert(chance.choice([at, chance.randrange(len(lines))]), chance.choice(written))
        page = "\n".join(lines)

        assert merge(page, BASE).text == page
        merged = merge(page)
        assert sorted(re.findall(r"word\d", merged.text)) == sorted(re.findall(r"word\d", page)), page
