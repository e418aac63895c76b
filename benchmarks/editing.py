"""What the journal adds to a save, and what the reader's margin and the editor's preview cost."""

from dataclasses import replace
from itertools import count

from django.urls import reverse

from dashboard.hindsight.archive import new_id
from dashboard.hindsight.types import ArchivePage
from dashboard.mirror import page_cache
from pages.editing import writing
from pages.editing.history import diffs

TEXT = "".join(f"- Step {number} of a deploy is checked by the pipeline before the next.\n" for number in range(60))


def run(bench):
    connection, bank = bench.connection, bench.bank()
    client = connection.client
    pages = [
        ArchivePage(new_id("kp"), new_id("mm"), f"Page {n}", "Why?", TEXT) for n in range(10 if bench.quick else 100)
    ]
    writing.create(connection, bank, pages, author=writing.Author.TEMPLATE)
    texts = (f"{TEXT}Edit {number}\n" for number in count())
    repeat = 3 if bench.quick else 9

    def bare():
        """The least that replaces text after a staged copy: two imports and two deletes."""
        page = replace(pages[0], body=next(texts))
        staged = replace(page, id=new_id("kp"), model_id=new_id("mm"), name="Staged")
        client.archive.write(bank, pages=[staged])
        client.knowledge.delete(bank, page.id)
        client.archive.write(bank, pages=[page])
        client.knowledge.delete(bank, staged.id)

    def save():
        writing.replace(connection, bank, [writing.Edit(pages[1].id, next(texts))], author=writing.Author.PERSON)

    baseline = bench.time(bare, repeat)
    name = f"Save a 4 kB page in a bank of {len(pages)}"
    bench.report(name, bench.time(save, repeat), baseline=baseline, against="bare calls", at_most=2)

    for page in pages:
        page_cache.get(connection, bank, page.id)
    aside, preview = (reverse(f"editing:{name}", args=[bank, pages[2].id]) for name in ("aside", "render"))
    assert bench.web.get(aside).status_code == bench.web.post(preview).status_code == 200
    bench.report("Sources and backlinks, warm", bench.time(lambda: bench.web.get(aside), 21))
    bench.report("Live preview of 4 kB", bench.time(lambda: bench.web.post(preview, {"text": next(texts)}), 21))
    long = "".join(f"Line {number} says something about the system and its parts.\n" for number in range(2000))
    bench.report(
        "Word diff of 100 kB with 200 changes",
        bench.time(lambda: diffs.compare(long, long.replace("0 says", "0 tells"))),
    )
