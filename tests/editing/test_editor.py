import pytest

from pages.editing.models import Replacement
from tests.editing.wiki import said, typed


def opened(wiki, page):
    return wiki.get("edit", page.id)


@pytest.mark.parametrize("bank", ["a::b", "my café", "cursor::my%20app", "x#1?"], indirect=True)
def test_port_8080_edited_to_9090_is_what_the_api_returns(wiki):
    page = wiki.add(tags=["type:runbook"])

    response = wiki.submit(opened(wiki, page), "Save", text="The API listens on port 9090.\r\n", note="Moved")

    assert wiki.text(page) == "The API listens on port 9090.\n"
    assert "read back from Hindsight" in said(response) and "port 9090" in said(response)
    [correction] = wiki.corrections()
    assert correction.tags == ("type:runbook",) and "port 9090" in correction.text


def test_success_is_not_claimed_while_the_old_text_reads_back(faulty, proxy):
    page = faulty.add()
    form = opened(faulty, page)
    proxy.rewrite(lambda reply: reply | {"body": page.body}, path=f"/pages/{page.id}$")

    response = faulty.submit(form, "Save", text="Port 9090")

    assert response.status_code == 503
    assert "Saved" not in said(response) and "The text is safe here" in said(response)


def test_the_correction_is_optional_and_falls_within_tag_groups(wiki):
    groups = [{"and": [{"tags": ["a"]}, {"or": [{"tags": ["b"]}, {"tags": ["c"]}]}, {"not": {"tags": ["d"]}}]}]
    page = wiki.add(tags=["ignored"], trigger={"tag_groups": groups})

    wiki.submit(opened(wiki, page), "Save", text="Quietly", correct=None)
    assert (wiki.text(page), wiki.corrections()) == ("Quietly", [])
    wiki.submit(opened(wiki, page), "Save", text="Aloud")
    assert [set(each.tags) for each in wiki.corrections()] == [{"a", "b"}]


def test_saving_untouched_text_writes_nothing_whatever_its_line_ends(faulty, proxy):
    page = faulty.add(body="\nFirst\r\n</textarea> & <b>\n")
    form = opened(faulty, page)

    response = faulty.submit(form, "Save", text=typed(form, "text").replace("\r\n", "\n").replace("\n", "\r\n"))

    assert "unchanged" in said(response)
    assert not proxy.seen("transfer/import")


def test_a_page_that_changed_meanwhile_shows_both_versions_and_a_merge(wiki):
    page = wiki.add(body="Port 8080.\n\nHost alpha.\n")
    form = opened(wiki, page)
    wiki.rewrite(page, "Port 8080.\n\nHost beta.\n")

    conflict = wiki.submit(form, "Save", text="Port 9090.\n\nHost alpha.\n")

    assert (conflict.status_code, wiki.text(page)) == (409, "Port 8080.\n\nHost beta.\n")
    assert "<ins>9090</ins>" in conflict.text and "<ins>beta</ins>" in conflict.text
    wiki.submit(conflict, "Save the merge")
    assert wiki.text(page) == "Port 9090.\n\nHost beta.\n"


def test_a_clash_must_be_resolved_or_overruled(wiki):
    page = wiki.add(body="Port 8080.\n")
    form = opened(wiki, page)
    wiki.rewrite(page, "Port 7070.\n")
    conflict = wiki.submit(form, "Save", text="Port 9090.\n")

    assert "Line 1 is still a conflict marker" in said(wiki.submit(conflict, "Save the merge"))
    assert wiki.text(page) == "Port 7070.\n"
    wiki.submit(conflict, "Overwrite with my version")
    assert wiki.text(page) == "Port 9090.\n"


def test_a_form_sent_twice_saves_once(wiki):
    page = wiki.add()
    form = opened(wiki, page)
    responses = [wiki.submit(form, "Save", text="Port 9090") for _ in range(2)]
    assert [each.status_code for each in responses] == [200, 200]
    assert len(wiki.corrections()) == 1


@pytest.mark.parametrize(
    ("mishap", "cause"), [("down", "Nothing answers"), ("deleted", "no longer exists"), ("nul", "Line 2")]
)
def test_a_failed_save_names_the_cause_and_keeps_the_text(faulty, proxy, mishap, cause):
    page = faulty.add()
    form = opened(faulty, page)
    text = "My <work>\n" + "\0" * (mishap == "nul")
    if mishap == "down":
        proxy.down()
    elif mishap == "deleted":
        faulty.api.knowledge.delete(faulty.bank, page.id)

    response = faulty.submit(form, "Save", text=text, note="Why")

    assert response.status_code >= 400 and cause in said(response)
    assert (typed(response, "text"), typed(response, "note"), typed(response, "base")) == (
        text,
        "Why",
        typed(form, "base"),
    )


def test_a_server_that_cannot_import_offers_the_correction_alone(faulty, proxy):
    page = faulty.add()
    proxy.rewrite(lambda reply: reply["features"].update(document_import_api=False), path="/version")
    form = opened(faulty, page)
    assert "cannot take a page's text" in said(form)

    response = faulty.submit(form, "Send as a correction", text="The API listens on port 9090.\n")

    assert "The text is unchanged until" in said(response)
    assert faulty.text(page) == page.body
    assert "port 9090" in faulty.corrections()[0].text


def test_the_preview_renders_safely_without_the_server_or_a_save(faulty, proxy):
    page, other = faulty.add(), faulty.add("Other")
    form = opened(faulty, page)
    text = f"**Bold** <script>alert(1)</script> [[page:{other.id}]]"
    proxy.down()

    for response in (faulty.post("render", page.id, text=text), faulty.submit(form, "Preview", text=text)):
        assert "<strong>Bold</strong>" in response.text and ">Other</a>" in response.text
        assert "<script>alert" not in response.text
    assert not Replacement.objects.exists()
