"""Writing page text and facts through the transfer archive, and backing a bank up."""

import io
from dataclasses import replace

import pytest

from dashboard.hindsight import errors
from dashboard.hindsight.archive import new_id
from dashboard.hindsight.backups import read_manifest
from dashboard.hindsight.types import ArchiveDocument, ArchiveFact, ArchiveFolder, ArchivePage

BODY = "# Ports\r\n\nThe café listens on `8080`.  \n\n| a | b |\n|---|---|\n| 汇率 | \\u0000 |\n\n"


def a_page(name="Ports", **fields):
    return ArchivePage(new_id("kp"), new_id("mm"), name, "Which ports are used?", BODY, **fields)


def test_a_page_reads_back_byte_for_byte_in_its_folder(api, bank, writes_text):
    outer = ArchiveFolder(new_id("kf"), "Guides")
    inner = ArchiveFolder(new_id("kf"), "Network", outer.id)
    page = a_page(parent_id=inner.id, tags=["type:runbook"], max_tokens=900)
    api.archive.write(bank, folders=[outer, inner], pages=[page])

    tree = api.knowledge.tree(bank)
    assert [(node.id, node.parent_id) for node in tree] == [(outer.id, None), (inner.id, outer.id), (page.id, inner.id)]
    assert (tree[2].tags, tree[2].trigger["mode"]) == (("type:runbook",), "delta")
    assert api.knowledge.page(bank, page.id).body == BODY
    assert api.models.get(bank, page.model_id).max_tokens == 900
    assert [hit.id for hit in api.knowledge.search(bank, "listens")] == [page.id]


def test_a_page_goes_into_a_folder_that_exists_and_leaves_it_in_place(api, bank, writes_text):
    outer = api.knowledge.create_folder(bank, "Guides")
    inner = api.knowledge.create_folder(bank, "Network", outer.id)
    api.archive.write(bank, pages=[a_page(parent_id=inner.id)])
    assert [node.parent_id for node in api.knowledge.tree(bank)] == [None, outer.id, inner.id]
    with pytest.raises(errors.NotFound, match="no longer exists"):
        api.archive.write(bank, pages=[a_page(parent_id=new_id("kf"))])


def test_a_false_success_is_caught(api, bank, writes_text):
    page = a_page()
    api.archive.write(bank, pages=[page])
    with pytest.raises(errors.WriteNotConfirmed, match="does not hold"):
        api.archive.write(bank, pages=[replace(page, body="Port 9090.")])
    with pytest.raises(errors.WriteNotConfirmed, match="is not there"):
        api.archive.write(bank, pages=[a_page("ports")])


def test_text_is_replaced_by_deleting_and_writing_again(api, bank, writes_text):
    page = a_page()
    api.archive.write(bank, pages=[page])
    api.knowledge.delete(bank, page.id)
    api.archive.write(bank, pages=[replace(page, body="Port 9090.")])
    assert api.knowledge.page(bank, page.id).body == "Port 9090."


def test_a_page_cites_facts_from_its_own_archive(api, bank, writes_text):
    if api.abilities().legacy:
        pytest.skip("In this release, an import leaves a page's citations pointing at the old ids.")
    fact = ArchiveFact("The gateway listens on port 8080.", id="11111111-1111-4111-8111-111111111111")
    evidence = {"based_on": {"world": [{"id": fact.id, "text": fact.text, "type": "world"}]}}
    page = a_page(evidence=evidence)
    api.archive.write(bank, pages=[page], documents=[ArchiveDocument("notes", fact.text, [fact])])
    [citation] = api.models.get(bank, page.model_id).citations
    assert api.memories.get(bank, citation.id).document_id == "notes"


def test_facts_are_recalled_and_a_second_write_replaces_them(api, bank):
    def write(text):
        facts = [ArchiveFact(text, entities=["Gateway"])]
        document = ArchiveDocument("notes/a#1", text, facts, tags=["net"], metadata={"harness": "codex"})
        api.archive.write(bank, documents=[document])

    write("The gateway listens on port 8080.")
    write("The gateway listens on port 9090.")
    [found] = api.memories.recall(bank, "gateway port")
    assert (found.text, found.tags, found.document_id) == ("The gateway listens on port 9090.", ("net",), "notes/a#1")
    assert api.documents.get(bank, "notes/a#1").metadata == {"harness": "codex"}


@pytest.mark.parametrize("fields", [{"body": "a\0b"}, {"body": "\ud800"}, {"name": "x" * 257}])
def test_what_the_server_cannot_store_is_refused_before_sending(api, bank, writes_text, fields):
    with pytest.raises(errors.Rejected):
        api.archive.write(bank, pages=[replace(a_page(), **fields)])
    assert not api.banks.exists(bank)


def test_a_server_with_importing_off_says_so(proxy, proxied, bank):
    proxy.rewrite(lambda reply: reply["features"].update(document_import_api=False), path="/version")
    with pytest.raises(errors.Unsupported, match="HINDSIGHT_API_ENABLE_DOCUMENT_IMPORT_API"):
        proxied.archive.write(bank, pages=[a_page()])


def test_an_old_server_says_that_it_cannot_write_text(proxy, proxied, bank):
    proxy.rewrite(lambda reply: reply.update(api_version="0.9.0"), path="/version")
    with pytest.raises(errors.Unsupported, match=r"0\.10 or later"):
        proxied.archive.write(bank, pages=[a_page()])


@pytest.mark.parametrize("older", [False, True])
def test_the_deprecated_route_is_used_only_where_there_is_no_other(api, proxy, proxied, bank, older):
    if older:
        proxy.rewrite(lambda reply: reply.update(api_version="0.10.0"), path="/version")
    for text, on_conflict in [("First.", "skip"), ("Second.", "replace"), ("Third.", "skip")]:
        done = proxied.archive.write(bank, documents=[ArchiveDocument("notes", text)], on_conflict=on_conflict)
    assert (done.kind, api.documents.get(bank, "notes").text) == ("import_documents", "Second.")
    route = "document-transfer" if older or not api.abilities().whole_bank_transfer else "transfer/import"
    assert [sent.path for sent in proxy.seen("transfer")] == [f"/v1/default/banks/{bank}/{route}"] * 3


def test_merging_a_backup_leaves_the_settings_directives_and_documents_of_the_bank(api, bank, new_bank):
    other, backup = new_bank(), io.BytesIO()
    for each, word in [(bank, "Ours"), (other, "Theirs")]:
        api.archive.write(each, documents=[ArchiveDocument("notes", word), ArchiveDocument(word, word)])
        api.banks.update_config(each, {"retain_mission": word})
        api.directives.create(each, word, "Be brief.")
    api.backups.save(other, backup)
    api.operations.complete(bank, api.backups.merge(backup, bank))
    assert api.banks.config(bank).overrides["retain_mission"] == "Ours"
    assert [directive.name for directive in api.directives.list(bank)] == ["Ours"]
    assert [api.documents.get(bank, name).text for name in ("notes", "Theirs")] == ["Ours", "Theirs"]


def test_a_backup_brings_a_deleted_bank_back(api, bank):
    pages = [a_page()] if api.abilities().import_text else []
    api.archive.write(bank, pages=pages, documents=[ArchiveDocument("notes", "Text.", [ArchiveFact("Port 8080.")])])
    backup = io.BytesIO()
    manifest = api.backups.save(bank, backup)
    assert (manifest.bank, manifest.documents, manifest.facts, manifest.pages) == (bank, 1, 1, len(pages))

    api.banks.delete(bank)
    api.operations.complete(bank, api.backups.merge(backup, bank))
    assert [memory.text for memory in api.memories.all(bank)] == ["Port 8080."]
    assert [api.knowledge.page(bank, node.id).body for node in api.knowledge.tree(bank)] == [BODY] * len(pages)


def test_a_whole_backup_is_restored_beside_its_bank_with_settings(api, bank, new_bank):
    if not api.abilities().whole_bank_transfer:
        pytest.skip("This version backs up documents and pages only.")
    api.archive.write(bank, pages=[a_page()])
    api.banks.update_config(bank, {"retain_mission": "Keep decisions."})
    api.directives.create(bank, "Brief", "Be brief.")
    backup, twin = io.BytesIO(), new_bank()
    assert api.backups.save(bank, backup).whole_bank

    api.operations.complete(bank, api.backups.restore(backup, twin, via=bank))
    assert api.banks.config(twin).overrides["retain_mission"] == "Keep decisions."
    assert [directive.name for directive in api.directives.list(twin)] == ["Brief"]
    assert [api.knowledge.page(twin, node.id).body for node in api.knowledge.tree(twin)] == [BODY]
    with pytest.raises(errors.Conflict):
        api.backups.restore(backup, twin, via=bank)


@pytest.mark.parametrize("content", [b"", b"plain text", b"PK\x05\x06" + bytes(18)])
def test_another_file_is_not_taken_for_a_backup(content):
    with pytest.raises(errors.Rejected, match="not a Hindsight backup"):
        read_manifest(io.BytesIO(content))
