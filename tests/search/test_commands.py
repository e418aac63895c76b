"""`sync` and `search` in processes of their own."""

import json

import httpx

from tests.search.conftest import by_words
from tests.support.waiting import eventually


def test_search_is_right_without_an_earlier_sync_and_outlives_the_server(library, program):
    bank = library.bank({"Ops/Shipping": "## Steps\n\nRun the zeppelin \x1b[31m script.", "Tax": "Invoices."})
    program.use(library.proxy)
    [hit, *_] = json.loads(program.run("search", "zepplin", "--json").stdout)["results"]
    assert (hit["kind"], hit["bank"], hit["title"]) == ("page", bank, "Shipping")
    assert hit["id"] == library.id(bank, "Ops/Shipping")

    missing = program.run("search", "zeppelin", "--bank", "no-such-bank", "--json")
    assert (missing.returncode, json.loads(missing.stdout)["status"]) == (1, "failed")

    library.proxy.down()
    offline = program.run("search", "zeppelin", "script", "--bank", bank)
    assert offline.returncode == 0
    assert offline.stdout.startswith(f"Shipping › Steps  [{bank} / Ops · words]\n    Run the zeppelin")
    assert "\x1b" not in offline.stdout
    assert "our own copy" in offline.stderr


def test_memories_are_searched_across_banks_only_with_the_flag(library, program):
    banks = [library.bank(), library.bank()]
    for bank in banks:
        library.server.retain(bank, '{"role": "user", "content": "The otter is called Zed."}')
    program.use(library.proxy)
    assert json.loads(program.run("search", "otter", "--json").stdout)["results"] == []
    found = json.loads(program.run("search", "otter", "--memories", "--json").stdout)
    assert sorted(hit["bank"] for hit in found["results"]) == sorted(found["memory_banks"]["asked"]) == sorted(banks)
    assert "    User: The otter is called Zed.\n" in program.run("search", "otter", "--memories").stdout


def test_sync_reports_what_it_read_and_which_bank_failed(library, program):
    good, bad = library.bank({"One": "An otter."}), library.bank({"Two": "An otter."})
    library.proxy.status(500, path=f"/{bad}/")
    first = program.use(library.proxy).run("sync", "--json")
    report = json.loads(first.stdout)
    assert (first.returncode, report["fetched"], [*report["failed"]]) == (1, 1, [bad])
    library.proxy.requests.clear()
    again = program.run("sync", good)
    assert (again.returncode, again.stdout) == (0, "Up to date: 1 page in 1 bank; 0 read.\n")
    assert library.texts_read() == 0
    assert "There is no bank" in program.run("sync", "no-such-bank").stderr


def test_the_commands_share_the_index_with_a_running_dashboard(library, program):
    bank = library.bank({"First": "An otter."})
    web = program.use(library.proxy).serve()

    def rows():
        return httpx.get(f"{web.url}/search/suggestions/?q=otter", trust_env=False, timeout=60).text

    eventually(lambda: "First" in rows())
    library.write(bank, {"Second": "An otter."})
    assert program.run("sync").returncode == 0
    assert "Second" in rows()
    assert sorted(by_words(json.loads(program.run("search", "otter", "--json").stdout))) == ["First", "Second"]
    library.write(bank, {"Third": "An otter."})
    eventually(lambda: "Third" in rows(), 200, "the background sync")
    assert "Traceback" not in web.log.read_text()
