import pytest

from tests.explorer.repos import SHOP


def record(title, status="Accepted", headings=("Status", "Context", "Decision")):
    texts = (status, "The tills are slow.", "Orders go to a queue.")
    return f"# {title}\n" + "".join(
        f"\n## {heading}\n\n{text}\n" for heading, text in zip(headings, texts, strict=True)
    )


@pytest.fixture
def page_of(make_repo, pages_of):
    return lambda files: pages_of(make_repo(SHOP | files))["decisions"]


def line_of(page, title):
    return next(line for line in page.split("\n") if line.startswith(f"- **“{title}”**"))


@pytest.mark.parametrize(
    "path",
    [
        "docs/adr/0002-index-open-orders.md",
        "docs/adr/0002-mail-template.md",
        "docs/decisions/0002-queue/README.md",
        "packages/till/docs/architecture-decision-records/queue.md",
        "docs/ADR-002-queue.md",
        "rfcs/text/0002-queue.md",
        "handbook/choices/0002-queue.md",
    ],
)
def test_a_record_is_found_whatever_it_is_called(page_of, path):
    assert f"Decided: “Orders go to a queue.” `{path}:13`" in page_of({path: record("Queue")})


@pytest.mark.parametrize(
    "name", ["README", "index", "template", "adr-template-short", "0000-template", "NNNN-template"]
)
def test_a_template_or_a_list_of_records_is_no_record(page_of, name):
    assert "Queue" not in page_of({f"docs/adr/{name}.md": record("Queue")})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Accepted\n\nAmended by [2. Queue](0002-queue.md)", "Accepted"),
        ("Accepted", "Accepted\n\nAmends ADR-1"),
        ("Accepted\n\nPartially superseded by ADR 2", "Accepted"),
    ],
)
def test_an_amended_record_stays_in_force(page_of, old, new):
    page = page_of({"adr/0001-files.md": record("Files", old), "adr/0002-queue.md": record("Queue", new)})
    assert "(Accepted, amended by “Queue” `adr/0002-queue.md:1`" in line_of(page, "Files")
    assert "Superseded" not in page


@pytest.mark.parametrize(
    "new", ["Proposed\n\nSupersedes ADR-1", "Rejected\n\nReplaces ADR-1", "Accepted\n\nReplaces 1 server with three."]
)
def test_only_a_record_that_was_accepted_and_names_another_supersedes_it(page_of, new):
    page = page_of({"adr/0001-files.md": record("Files"), "adr/0002-queue.md": record("Queue", new)})
    assert "Superseded" not in page


@pytest.mark.parametrize(
    ("headings", "old", "new"),
    [
        (("1. Status", "2. Context", "3. Decision"), "Superseded by 2", "Accepted"),
        (("Status", "Kontext", "Entscheidung"), "Ersetzt durch ADR-0002", "Angenommen"),
        (("Statut", "Contexte", "Décision"), "Accepté", "Accepté, remplace ADR-0001"),
        (("Estado", "Contexto", "Decisión"), "Reemplazada por [2](0002-queue.md)", "Aceptada"),
        (("Статус", "Контекст", "Решение"), "Заменено ADR-0002", "Принято"),
        (("ステータス", "背景", "決定"), "廃止（ADR-0002 を参照）", "承認済み"),
        (("状态", "背景", "决策"), "已被 ADR-0002 取代", "已接受"),
    ],
)
def test_records_in_other_languages_are_read(page_of, headings, old, new):
    files = {"adr/0001-files.md": record("Files", old, headings), "adr/0002-queue.md": record("Queue", new, headings)}
    page = page_of(files)
    assert "**Superseded** by “Queue”" in line_of(page, "Files")
    assert "Superseded" not in line_of(page, "Queue")
    assert page.count("Decided: “Orders go to a queue.”") == page.count("Why: “The tills are slow.”") == 2


def test_nothing_is_called_the_decision_under_headings_that_are_not_known(page_of):
    page = page_of({"adr/0001-jono.md": record("Jono", "Hyväksytty", ("Tila", "Tausta", "Päätös"))})
    assert "**“Jono”**" in page
    assert "Decided" not in page


def test_front_matter_gives_title_status_and_date_and_a_proposal_is_not_decided(page_of):
    source = (
        '---\ntitle: "Queue"\nstatus: proposed\ndate: 2024-03-01\n---\n\n## Context and Problem Statement\n\nSlow.\n\n'
        "## Decision Drivers\n\n- Speed\n\n## Decision Outcome\n\nA queue.\n"
    )
    page = page_of({"docs/decisions/queue.md": source})
    assert "**“Queue”** (2024-03-01, proposed, `docs/decisions/queue.md:1`)\n  - Proposed: “A queue.”" in page


def test_many_records_get_a_page_of_their_own(make_repo, pages_of):
    pages = pages_of(make_repo({f"adr/{number:04}-step.md": record(f"Step {number}") for number in range(1, 81)}))
    assert "“Step 80”" in pages["decisions"][:280]
    assert "decisions--2" not in pages
    assert sum(page.count("Decided:") for key, page in pages.items() if key.startswith("decisions/")) == 80
