import re
from pathlib import Path

import pytest

from dashboard import cli, markdown

CHECKOUT = Path(__file__).parents[2]
DOCS = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def test_the_settings_page_lists_exactly_the_settings_that_the_code_reads():
    source = "".join(
        f.read_text() for app in ("dashboard", "pages", "explorer") for f in (CHECKOUT / app).rglob("*.py")
    )
    listed = re.findall(r"^\| `(DASHBOARD_\w+)`", (CHECKOUT / "docs/settings.md").read_text(), re.M)
    read = re.findall(r'"(DASHBOARD_[A-Z_]+?)(?:_FILE)?"', source)
    assert set(listed) == set(read) - {"DASHBOARD_EXPLORE"}  # A prefix.


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links_between_docs_lead_somewhere(doc):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", doc.read_text(), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", prose):
        target = doc.parent / path if path else doc
        assert target.exists()
        assert not anchor or f"s-{anchor}" in [section.anchor for section in markdown.sections(target.read_text())]


@pytest.mark.parametrize("command", cli.commands())
def test_every_command_is_in_the_docs(command):
    assert re.search(rf"(hindsight-dashboard|scripts/run) {command}\b", "".join(doc.read_text() for doc in DOCS))
