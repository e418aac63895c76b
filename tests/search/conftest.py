import pytest

from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchiveFolder, ArchivePage
from dashboard.mirror import backoff
from pages.search import bank_names
from pages.search import search as searching
from pages.search.index import indexing


class Library:
    """Writes pages behind the dashboard's back. Through the proxy, the server seems to have only these banks."""

    def __init__(self, server, proxy, new_bank):
        self.server, self.proxy, self.new_bank = server, proxy, new_bank
        self.client = server.client
        self.banks = []
        self.heal()

    def heal(self):
        self.proxy.heal()
        self.proxy.rewrite(self._only_ours, path="/banks$")

    def _only_ours(self, listing):
        banks = [bank for bank in listing["banks"] if bank["bank_id"] in self.banks]
        return {**listing, "banks": banks, "total": len(banks)}

    def bank(self, pages=None, prefix="search"):
        self.banks.append(bank := self.new_bank(prefix))
        if pages:
            self.write(bank, pages)
        else:
            self.client.banks.create(bank)
        return bank

    def write(self, bank, pages, tags=()):
        """`pages` maps "Name" or "Folder/Name" to text."""
        folders, made = {}, []
        for path, text in pages.items():
            *names, name = path.split("/")
            parent = None
            for depth, folder in enumerate(names, 1):
                key = new_id("kf", bank, *names[:depth])
                folders[key], parent = ArchiveFolder(key, folder, parent), key
            made.append(ArchivePage(self.id(bank, path), new_id("mm"), name, "What is known?", text, parent, tags))
        self.client.archive.write(bank, folders=[*folders.values()], pages=made)

    def id(self, bank, path):
        return new_id("kp", bank, path)

    def texts_read(self):
        return len(self.proxy.seen("/knowledge-base/(pages/|export)|/mental-models", "GET"))


@pytest.fixture
def library(hindsight, proxy, new_bank, connect, settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    # No outcome here may depend on how busy the machine is.
    settings.SEARCH_SECONDS = 120
    monkeypatch.setattr(searching, "QUICK_SECONDS", 60)
    monkeypatch.setattr(indexing, "_indexes", {})
    monkeypatch.setattr(backoff, "FACTOR", 0)
    monkeypatch.setattr(bank_names, "KEEP_SECONDS", 0)
    made = Library(hindsight, proxy, new_bank)
    made.connection = connect(proxy)
    return made


@pytest.fixture
def search(client, library):
    def get(query, **more):
        response = client.get("/search/", {"q": query, **more}, headers={"accept": "application/json"})
        assert response.status_code == 200, response.content
        return response.json()

    return get


def by_words(answer):
    return [hit["title"] for hit in answer["results"] if hit["kind"] == "page" and "words" in hit["match"]]
