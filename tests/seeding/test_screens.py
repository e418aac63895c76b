"""The gallery, the preview and a bank's actions."""

import io
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from dashboard.jobs.models import Job
from tests.support.browser import assert_accessible
from tests.support.waiting import eventually

GALLERY = "/templates/"


def test_the_gallery_needs_no_server_and_passes_the_bank_on(client, connect, proxy):
    connect(proxy)
    proxy.down()
    html = client.get(GALLERY, {"bank": "a&b"}).text
    assert html.count("seed-card") == 5
    assert 'href="/templates/coding-repo/?bank=a%26b"' in html


@pytest.mark.parametrize("as_file", [False, True])
def test_a_refused_template_keeps_what_was_typed(client, connection, as_file):
    text = "pages:\n- nam: </textarea><script>"
    sent = {"file": SimpleUploadedFile("t.yaml", text.encode("utf-16"))} if as_file else {"text": text}
    response = client.post(GALLERY, sent)
    assert response.status_code == 400
    assert "line 2, pages[0].nam: unknown key “nam”. Did you mean “name”?" in response.text
    assert "- nam: &lt;/textarea&gt;&lt;script&gt;</textarea>" in response.text


def test_a_server_that_is_down_keeps_what_was_typed_too(client, connect, proxy):
    connect(proxy)
    proxy.down()
    html = client.post(GALLERY, {"text": "pages: [] # mine"}).text
    assert "# mine</textarea>" in html and proxy.url in html


def test_one_run_seeds_many_banks_and_names_the_one_that_failed(client, connect, proxy, hindsight, new_bank, run_jobs):
    connect(proxy)
    banks = [new_bank("first"), new_bank("broken"), new_bank("last")]
    url = reverse("seeding:template", args=["library"], query={"bank": banks})
    assert "Apply to 3 banks" in client.get(url).text
    outcome = client.post(url).url
    proxy.status(500, path=banks[1])
    run_jobs()
    html = client.get(outcome).text
    assert "1 of 3 banks failed" in html and "The proxy answered 500" in html
    assert [hindsight.client.banks.exists(bank) for bank in banks] == [True, False, True]
    assert "This bank is left out" in client.get(url).text


def test_a_bank_is_exported_imported_and_saved(client, seeding, new_bank, run_jobs):
    bank, copy, third = new_bank("my café"), new_bank(), new_bank()
    seeding.apply(bank, "service")
    assert reverse("seeding:export", args=[bank]) in client.get(reverse("pages:all", args=[bank])).text
    packed = client.get(reverse("seeding:export", args=[bank])).content
    assert "Runbooks/Deploy.md" in zipfile.ZipFile(io.BytesIO(packed)).namelist()

    upload = reverse("seeding:import", args=[copy])
    assert "not a ZIP archive" in client.post(upload, {"files": SimpleUploadedFile("b.zip", b"no")}).text
    preview = client.post(upload, {"files": SimpleUploadedFile("b.zip", packed)}).url
    assert not seeding.client.banks.exists(copy)
    client.post(preview)
    assert [job.status for job in run_jobs()] == ["done"]
    assert set(seeding.tree(copy)) == set(seeding.tree(bank))

    save = reverse("seeding:save", args=[bank])
    assert client.post(save, {"title": "Our service", "project": bank}).url == GALLERY
    again = client.post(save, {"title": "Our service", "description": "kept"}).text
    assert "already have a template" in again and 'value="kept"' in again
    assert "{{ project }}" in client.get("/templates/our-service/download/").text
    seeding.apply(third, "our-service")
    assert set(seeding.tree(third)) == set(seeding.tree(bank))
    client.post("/templates/our-service/delete/")
    assert client.get("/templates/our-service/").status_code == 404


def test_pasting_previewing_and_ticking_a_conflict_without_javascript(site, seeding, bank, new_page):
    seeding.apply(bank, {"bank": {"reflect_mission": "Mine", "retain_mission": "Mine"}})
    page = new_page(java_script_enabled=False, viewport={"width": 390, "height": 800})
    page.goto(f"{site}{GALLERY}?bank={bank}")
    model = "{id: a, name: <b>Mood</b>, source_query: q}"
    page.get_by_label("Paste").fill(f"bank: {{reflect_mission: New, retain_mission: New}}\nmental_models: [{model}]")
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Place the mental models").check()
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Overwrite the setting retain_mission").check()
    page.get_by_role("button", name="Apply", exact=True).press("Enter")
    page.wait_for_url(re.compile("/runs/"))
    while page.get_by_role("link", name="Reload").count():
        page.wait_for_timeout(200)
        page.reload()
    expect(page.locator("main")).to_contain_text("1 created, 0 already there, 1 overwritten, 1 in conflict")
    assert seeding.client.banks.config(bank).overrides == {"reflect_mission": "Mine", "retain_mission": "New"}
    assert set(seeding.tree(bank)) == {"<b>Mood</b>"}


def test_the_preview_follows_the_form_and_every_screen_is_accessible(site, seeding, bank, browser_page):
    page = browser_page
    seeding.apply(bank, {"bank": {"retain_mission": "Mine"}, "pages": [{"name": "On call", "text": "Ring me"}]})
    for path in (reverse("seeding:import", args=[bank]), reverse("seeding:save", args=[bank]), GALLERY):
        page.goto(site + path)
        assert_accessible(page)
    page.get_by_role("link", name="Service with runbooks", exact=True).click()
    page.get_by_label(bank).check()
    page.get_by_label("Project", exact=True).fill("checkout")
    expect(page.locator("#plan")).to_contain_text("What is checkout made of")
    page.reload()
    expect(page.locator("#plan del").first).to_contain_text("Ring")
    assert_accessible(page)
    page.get_by_role("button", name="Apply and overwrite all 3").click()
    expect(page.get_by_role("status")).to_contain_text("Done")
    assert_accessible(page)
    assert seeding.text(bank, "On call").startswith("# On call for checkout")


def test_an_uploaded_template_is_saved_to_the_gallery_with_its_variables(client, seeding, bank):
    text = (
        "name: Team\nvariables: {owner: {description: Who}}  # ask\npages: [{name: Start, text: '{{ owner }} runs it'}]"
    )
    preview = client.post(GALLERY, {"file": SimpleUploadedFile("t.yaml", text.encode())}).url
    save = re.search(r'href="([^"]+/save/)"', client.get(preview).text)[1]
    assert 'value="Team"' in client.get(save).text
    assert "name of a built-in template" in client.post(save, {"title": "Library"}).text
    assert client.post(save, {"title": "Our team"}).url == GALLERY
    assert client.get("/templates/our-team/download/").text == text
    seeding.apply(bank, "our-team", variables={"owner": "Ops"})
    assert seeding.text(bank, "Start") == "Ops runs it"


def test_the_preview_lists_skipped_files_and_lost_links(client, connection, bank):
    files = [SimpleUploadedFile("a.mdx", b"[[<b>Gone]]"), SimpleUploadedFile("b.md", b"caf\xe9!")]
    html = client.post(reverse("seeding:import", args=[bank]), {"files": files}, follow=True).text
    assert "a.mdx: [[&lt;b&gt;Gone]]</li>" in html and "b.md, line 1: this is not UTF-8" in html


@pytest.mark.parametrize("scripts", [True, False])
def test_apply_never_uses_a_bank_name_that_has_since_been_changed(site, seeding, new_bank, new_page, scripts):
    shown, typed = new_bank(), new_bank()
    page = new_page(java_script_enabled=scripts)
    page.goto(site + reverse("seeding:template", args=["library"], query={"new_bank": shown}))
    # The live preview gets no answer, as when Apply is pressed before it arrives.
    page.route("**/*", lambda route: route.abort() if "hx-request" in route.request.headers else route.fallback())
    page.get_by_label("New bank").fill(typed)
    page.get_by_role("button", name="Apply", exact=True).press("Enter")
    expect(page.get_by_text("Nothing was applied")).to_be_visible()
    expect(page.locator("#plan h2")).to_have_text(typed)
    assert not Job.objects.filter(kind="seed").exists()
    page.get_by_role("button", name="Apply", exact=True).press("Enter")
    page.wait_for_url(re.compile("/runs/"))
    assert Job.objects.get(kind="seed").args["banks"] == [typed]
    eventually(lambda: not Job.objects.get(kind="seed").active, 120, "the run to end")
