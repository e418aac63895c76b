"""The pages beyond the five never cost a survey those five, and never show a secret."""

from dashboard.git.snapshot import Snapshot
from explorer.survey import run, survey
from explorer.survey.progress import ProgressTracker
from tests.explorer.repos import SHOP

SETTINGS = {
    "shop/conf.py": 'import os\n\nFALLBACK = "plum"\nMAIL = os.getenv("MAIL_PASS", FALLBACK)\n'
    'OPTIONS = os.getenv("OPTIONS", "pwd=quince")\n',
}


def test_a_fault_in_one_reader_costs_only_its_page_and_is_named(make_repo, monkeypatch):
    monkeypatch.setattr(run, "read_settings", lambda code: [][0])
    with Snapshot(str(make_repo(SHOP | SETTINGS))) as snapshot:
        result = survey(snapshot)
    note = "The survey met code that it cannot handle, so these pages are missing: Configuration."
    assert note in result.coverage.notes and note in result.pages[0].markdown
    assert [page.key for page in result.pages][5:] == ["files"]


def test_pages_that_time_ran_out_for_are_named(make_repo, surveyed, monkeypatch):
    monkeypatch.setattr(ProgressTracker, "time_is_up", lambda tracker, share: 0.6 < share < 1)
    result = surveyed(make_repo(SHOP))
    assert result.out_of_time and len(result.pages) == 5
    assert "Time ran out, so these pages are missing: Documentation and File guide." in result.coverage.notes


def test_no_page_shows_a_secret_as_one_of_a_files_words(make_repo, pages_of):
    pages = pages_of(make_repo(SHOP | SETTINGS))
    assert "`MAIL_PASS` | hidden" in pages["configuration"] and "fallback" in pages["files"]
    assert [key for key, text in pages.items() if "plum" in text or "quince" in text] == []


def test_no_page_or_fact_shows_a_secret_from_a_script_a_signature_or_a_typed_setting(make_repo, surveyed):
    files = {
        "package.json": '{"name": "shop", "scripts": {"start": "PORT=80 JWT_SECRET=plum1 node app.js"}}',
        "app.js": "const conf = {port: process.env.PORT ?? 3000, key: process.env.API_KEY ?? 'plum2'}\n",
        "shop/db.py": 'def connect(host="db", password: str = "plum3", token=None):\n    """Opens the books."""\n',
        "shop/conf.py": "from pydantic_settings import BaseSettings\n\n\nclass Settings(BaseSettings):\n"
        '    stripe: SecretStr = "plum4"\n    jwt: str = "plum5"\n',
    }
    result = surveyed(make_repo(files))
    text = "\n".join([*(page.markdown for page in result.pages), *(document.text for document in result.documents)])
    assert "plum" not in text
    assert "PORT=80 JWT_SECRET=[masked] node" in text and "| `PORT` | `3000` |" in text
    assert 'connect(host="db", password: str = [masked], token=None)' in text
