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
