"""Citations follow a file that was renamed."""

import pytest

from dashboard.git.snapshot import Snapshot
from explorer.citations.drift import Drift, drifted
from explorer.citations.syntax import LineRange

OLD = "".join(f"rate_{number} = {number * 7}\n" for number in range(1, 21))
CITED = LineRange("rates.py", 5, 6)


@pytest.mark.parametrize(
    ("text", "exclude", "expected"),
    [
        (OLD, (), Drift(CITED, "moved", LineRange("tax/table.py", 5, 6))),
        (f"{OLD}more = 1\n", (), Drift(CITED, "moved", LineRange("tax/table.py", 5, 6))),
        (f"import os\n\n{OLD}", (), Drift(CITED, "moved", LineRange("tax/table.py", 7, 8))),
        (OLD.replace("rate_5 = 35", "rate_5 = 36"), (), Drift(CITED, "changed")),
        ("nothing = 'like it'\n", (), Drift(CITED, "gone")),
        (f"import os\n\n{OLD}", ("tax/",), Drift(CITED, "gone")),
    ],
    ids=["as it was", "edited below", "edited above", "edited there", "another file", "to an excluded place"],
)
def test_cited_lines_are_followed_into_the_renamed_file(make_repo, text, exclude, expected):
    repo = make_repo({"rates.py": OLD})
    before = repo.head
    repo.commit({"rates.py": None, "tax/table.py": text})
    with Snapshot(str(repo), commit=before) as then, Snapshot(str(repo), exclude=exclude) as now:
        assert drifted([CITED], then, now) == [expected]
