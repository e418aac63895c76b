import itertools

import pytest

from dashboard.git.snapshot import Snapshot
from explorer.citations import checks, syntax
from explorer.survey import survey
from explorer.survey.extras import FAULT
from tests.explorer.repos import Repo


@pytest.fixture
def make_repo(tmp_path):
    numbers = itertools.count()
    return lambda files=None, message="Start": Repo(tmp_path / str(next(numbers)) / "shop", files, message)


@pytest.fixture
def surveyed():
    """Surveys a repo, and fails unless every citation on every page and in every fact exists."""

    def surveyed(repo, exclude=(), limits=None, **options):
        with Snapshot(str(repo), exclude=exclude, limits=limits) as snapshot:
            result = survey(snapshot, **options)
            texts = [page.markdown for page in result.pages] + [document.text for document in result.documents]
            cited = {citation for text in texts for citation in syntax.find_all(text)}
            assert [problem for citation in cited if (problem := checks.check(snapshot, citation))] == []
        assert not any(note.startswith(FAULT) for note in result.coverage.notes)
        return result

    return surveyed


@pytest.fixture
def pages_of(surveyed):
    """The text of each page, by its key."""
    return lambda repo, **options: {page.key: page.markdown for page in surveyed(repo, **options).pages}
