from collections.abc import Callable
from pathlib import Path

from explorer.snapshot import Snapshot
from explorer.survey.results import TOPICS, Document, Fact, Page, Survey


def survey(
    snapshot: Snapshot,
    *,
    progress: Callable[[str, int, int], object] = lambda step, done, total: None,
    check: Callable[[], object] = lambda: None,
    max_seconds: float | None = None,
    cache_dir: Path | None = None,
) -> Survey:
    check()
    progress("Writing pages", 0, 0)
    name = snapshot.repo.name
    latest = next(snapshot.log(limit=1))
    text = f"The newest commit of {name} is `{latest.short}`."
    pages = tuple(Page(topic.key, topic.name, "", topic.tag, topic.question(name), text) for topic in TOPICS)
    documents = tuple(Document(f"survey:{page.key}", page.name, page.tag, (Fact(text, 1),)) for page in pages)
    return Survey(name, snapshot.commit, pages, documents, snapshot.coverage())
