"""What explorations keep as JSON. The keys and shapes are those that 0.1.0 wrote."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from explorer.agents.findings import AgentFindings
from explorer.citations.syntax import CommitRef, LineRange
from explorer.runs.budget import Spend
from explorer.runs.drafts import ExplorationDraft
from explorer.runs.options import Options
from explorer.runs.reports import ExplorationReport

RELEASE = Path(__file__).parents[1] / "core/releases/0.1.0.sql"


def test_the_first_releases_row_loads_and_is_written_back_the_same():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(RELEASE.read_text(encoding="utf-8"))
        row = database.execute("SELECT options, report, draft, spend FROM explorer_exploration").fetchone()
    options, report, draft, spend = map(json.loads, row)
    assert Options.load(options) == Options()
    assert ExplorationDraft.load(draft).fact_count == 5
    assert Spend.load(spend) == Spend()
    assert Options.load(options).dump() == options | {
        "ref": "",
        "path": "",
        "follow": True,
        "follow_facts": 0,
        "people": True,
    }
    assert ExplorationReport.load(report).dump() == report | {"one_call": 0}
    pages = [page | {"default_name": ""} for page in draft["pages"]]
    assert ExplorationDraft.load(draft).dump() == draft | {"pages": pages}


def test_a_claims_evidence_is_stored_as_pairs_of_citation_and_quotation():
    claim = {"page": "concepts", "title": "T", "text": "Cents.", "evidence": [["a.py:1-2", "x"], ["abc1234f", "y"]]}
    stored = {"commit": "c", "brief": "b", "language": "", "claims": [claim], "outdated": [], "done": {}, "foreign": []}
    findings = AgentFindings.load(stored)
    assert findings.claims[0].evidence == ((LineRange("a.py", 1, 2), "x"), (CommitRef("abc1234f"), "y"))
    assert findings.dump() == stored


@given(st.builds(Options, focus=st.text(st.characters()), exclude=st.lists(st.text()).map(tuple)))
def test_options_survive_json(options):
    assert Options.load(json.loads(json.dumps(options.dump()))) == options


def test_text_that_came_from_bytes_which_are_not_utf8_is_kept():
    report = ExplorationReport(files_read=["caf\udce9"], coverage={"notes": ["caf\udce9"]})
    assert ExplorationReport.load(report.dump()) == report
