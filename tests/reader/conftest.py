import pytest

from dashboard.hindsight.archive_format import ArchiveFolder, ArchivePage, new_id


@pytest.fixture
def write(hindsight, bank):
    """Writes pages as another client would, behind the dashboard's back: write({"Folder/Page": "text"}) gives ids."""

    def pages(texts, into=bank, tags=()):
        folders, made = {}, {}
        for path, text in texts.items():
            *above, name = path.split("/")
            parent = None
            for folder in above:
                parent = folders.setdefault((parent, folder), ArchiveFolder(new_id("kf"), folder, parent)).id
            made[path] = ArchivePage(new_id("kp"), new_id("mm"), name, f"What about {name}?", text, parent, tags)
        hindsight.client.archive.write(into, folders=list(folders.values()), pages=list(made.values()))
        return {path: page.id for path, page in made.items()} | {f.name: f.id for f in folders.values()}

    return pages
