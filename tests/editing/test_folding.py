"""Automatic revisions in a page's history: folded on the screen, and pruned."""

from datetime import UTC, datetime, timedelta

from pages.editing.history import revisions
from pages.editing.models import Revision
from tests.editing.wiki import LONG, said


def record(wiki, page, *story):
    """Each step is an author and a text, or None for a failed refresh."""
    for minute, (author, body) in enumerate(story):
        Revision.objects.create(
            server=wiki.connection.key,
            bank=wiki.bank,
            page_id=page.id,
            at=datetime(2025, 1, 1, tzinfo=UTC) + timedelta(minutes=minute),
            author=author,
            body=body or "",
            status=Revision.Status.FAILED if body is None else Revision.Status.SAVED,
        )


def sizes(response):
    return [len(fold.entries) for fold in response.context["folds"]]


def test_runs_of_automatic_revisions_fold_and_failures_wipes_and_people_stand_alone(wiki):
    page = wiki.add(body="Port 8.")
    record(
        wiki,
        page,
        *[(author, f"{LONG}Port {n}.") for n, author in enumerate(["explorer", "explorer", "server", "explorer"])],
        ("person", f"{LONG}Port 4."),
        ("explorer", f"{LONG}Port 5."),
        ("server", None),
        ("server", "Port 6."),
        ("explorer", "Port 7."),
        ("explorer", "Port 8."),
    )

    history = wiki.get("history", page.id)

    assert sizes(history) == [2, 1, 1, 1, 1, 3, 1]
    for text in (
        "3 automatic revisions",
        "By the explorer and Hindsight",
        "Refresh failed",
        "Removed most of the page",
    ):
        assert text in said(history)
    assert "<del>0</del><ins>3</ins>" in history.text and "<del>1</del><ins>2</ins>" in history.text
    wiki.submit(history, "Restore")
    assert wiki.text(page) == "Port 7."


def test_a_long_fold_leads_to_the_unfolded_history(wiki):
    page = wiki.add(body="Port 29.")
    record(wiki, page, *[("explorer", f"Port {n}.") for n in range(30)])

    folded = wiki.get("history", page.id)

    assert (sizes(folded), 'href="?all=1"' in folded.text) == ([29, 1], True)
    assert sizes(wiki.get("history", page.id, data={"all": 1, "page": 2})) == [1] * 10


def test_pruning_spares_people_their_starting_text_and_the_explorers_latest(wiki, monkeypatch):
    monkeypatch.setattr(revisions, "MAX_REWRITES", 2)
    page = wiki.add()
    record(
        wiki,
        page,
        ("template", "seeded"),
        ("explorer", "old"),
        ("explorer", "started from"),
        ("server", None),
        ("person", "mine"),
        ("explorer", "older"),
        ("explorer", "latest explored"),
        *[("server", text) for text in "ABC"],
    )

    revisions.prune(wiki.connection)

    kept = [each.body for each in revisions.of_page(wiki.connection, wiki.bank, page.id)]
    assert kept == ["seeded", "started from", "mine", "latest explored", "B", "C"]
