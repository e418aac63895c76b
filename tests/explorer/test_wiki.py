"""The wiki in a repo."""

import json
import re
import shutil
from urllib.parse import unquote

import pytest

from dashboard.git.snapshot import Snapshot
from dashboard.problems import Problem
from explorer.git import sources
from explorer.runs.options import Options
from explorer.survey import survey
from explorer.wiki import command
from explorer.wiki.links import Linker
from tests.explorer.repos import SHOP

PAGES = ["components.md", "concepts.md", "conventions.md", "decisions.md", "initiatives.md"]
FILES = ["README.md", *PAGES[:4], "files.md", "hindsight-wiki.json", PAGES[4], "llms.txt"]


@pytest.fixture(autouse=True)
def own_cache(settings, tmp_path):
    settings.DATA_DIR = tmp_path / "data"


@pytest.fixture
def wiki(shop):
    return shop.path / "docs/wiki"


@pytest.fixture
def write(shop, wiki, capsys):
    """Runs the command, and gives its JSON with the exit status and the files that differ."""

    def write(repo=shop, folder=wiki, check=False, **options):
        source = sources.resolve(str(repo), any_folder=True)
        status = command.run(source, Options(**options), str(folder), check=check, as_json=True)
        result = json.loads(capsys.readouterr().out)
        changed = {file["name"]: file["outcome"] for file in result["files"] if file["outcome"] != "unchanged"}
        return result | {"exit": status, "changed": changed}

    return write


def surveyed(repo):
    with Snapshot(str(repo)) as snapshot:
        result = survey(snapshot)
    return result.pages, result.coverage


def test_the_pages_have_titles_and_links_that_lead_somewhere(shop, wiki, capsys):
    shop.commit({"shop/odd (name).py": 'class Odd:\n    """Has a space in its path."""\n'})
    shop.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    source = sources.resolve(str(shop), any_folder=True)
    assert command.run(source, Options(), str(wiki), check=False, as_json=False) == 0
    assert "read `docs/wiki/README.md`" in capsys.readouterr().out.splitlines()[-1]
    texts = {file.name: file.read_text() for file in wiki.iterdir()}
    assert sorted(texts) == FILES
    assert texts["concepts.md"].startswith("# Core concepts\n")
    assert "[`README.md:3`](../../README.md?plain=1#L3)" in texts["components.md"]
    assert "[Core concepts](concepts.md)" in texts["components.md"]
    assert "(../../shop/odd%20%28name%29.py#L1" in texts["concepts.md"]
    assert re.search(r"\[`(\w{8})`\]\(https://github.com/acme/shop/commit/\1\)", texts["decisions.md"])
    assert texts["llms.txt"].startswith("# shop\n\n> Shop prices baskets and books their orders.\n")
    assert "## Pages\n\n- [Component map](components.md): " in texts["llms.txt"]
    targets = re.findall(r"\]\((?!https:)([^)#?]+)", "".join(texts.values()))
    assert [target for target in targets if not (wiki / unquote(target)).is_file()] == []


def test_outside_the_repo_citations_lead_to_the_forge_or_stay_code(shop, write, tmp_path):
    write(folder=tmp_path / "out")
    assert " `README.md:3`\n" in (tmp_path / "out/components.md").read_text()
    shop.git("remote", "add", "origin", "https://me:secret@github.com/acme/shop.git")
    write(folder=tmp_path / "out")
    assert (
        "(https://github.com/acme/shop/blob/HEAD/README.md?plain=1#L3)" in (tmp_path / "out/components.md").read_text()
    )


def test_code_blocks_get_no_links(tmp_path):
    linker = Linker({"Core concepts": "concepts.md"}, tmp_path.relative_to(tmp_path), "", "HEAD")
    block = "> ````\n> ```\n> `a.py:1` *“Core concepts”*\n> ````\n"
    assert linker.linked(f"{block}`a.py:1-2`") == f"{block}[`a.py:1-2`](a.py#L1-L2)"


def test_check_writes_nothing_and_names_what_differs(shop, wiki, write):
    result = write(check=True)
    assert (result["exit"], result["status"], result["changed"]) == (1, "outdated", dict.fromkeys(FILES, "missing"))
    assert not wiki.parent.exists()
    write()
    assert write(check=True)["exit"] == 0
    shop.commit({"shop/tax.py": 'class Tax:\n    """What the state takes."""\n'}, "Add tax")
    before = shop.contents()
    assert write(check=True)["changed"]["concepts.md"] == "outdated"
    assert shop.contents() == before


def test_committing_and_merging_the_wiki_leaves_it_current_in_any_clone(shop, wiki, write, tmp_path, settings):
    shop.git("checkout", "-b", "feature")
    shop.commit({"private/deal.py": "class Deal: ...\n", "shop/tax.py": "class Tax: ...\n"}, "Add tax")
    write(exclude=("private/",), max_files=5)
    shop.commit({"AGENTS.md": "Read docs/wiki/README.md.\n"}, "Add the wiki")
    shop.git("checkout", "main")
    shop.git("merge", "--no-ff", "feature", "--message", "Land tax\n\nBecause the law says so, we must add it.")
    clone = tmp_path / "build-17"
    shop.git("clone", "--config", "core.autocrlf=true", shop, clone)
    shop.git("-C", clone, "remote", "set-url", "origin", "https://github.com/fork/other.git")
    assert b"\r\n" in (clone / "docs/wiki/README.md").read_bytes()
    settings.DATA_DIR = tmp_path / "another machine"
    result = write(clone, clone / "docs/wiki", check=True)
    assert (result["exit"], result["changed"]) == (0, {})
    assert "Deal" not in (wiki / "concepts.md").read_text()


def test_a_partial_clone_finds_the_wiki_current(shop, write, tmp_path):
    for name in ("tax", "till"):
        shop.commit({f"shop/{name}.py": f"class {name.title()}: ...\n"}, f"Add {name}")
        write()
        shop.commit({}, "Renew the wiki")
    shop.git("config", "uploadpack.allowFilter", "true")
    shop.git("clone", "--filter=blob:none", shop.path.as_uri(), tmp_path / "partial")
    assert write(tmp_path / "partial", tmp_path / "partial/docs/wiki", check=True)["changed"] == {}


def test_no_survey_sees_the_wiki_even_once_it_is_gone(shop, wiki, write):
    shop.commit({"docs/wiki/notes.md": "Ours.\n"}, "Add notes")
    before = surveyed(shop)
    write()
    shop.commit({}, "Add the wiki")
    assert surveyed(shop) == before
    with Snapshot(str(shop)) as snapshot:
        assert [path for path in snapshot.files if path.startswith("docs/")] == ["docs/wiki/notes.md"]
    shop.commit({f"docs/wiki/{name}": None for name in FILES}, "Drop the wiki")
    assert surveyed(shop) == before


def test_only_its_own_obsolete_files_are_removed(wiki, write):
    write()
    page = (wiki / "decisions.md").read_text()
    (wiki / "decisions-old.md").write_text(page.replace("decisions.md", "decisions-old.md"))
    (wiki / "decisions-my-copy.md").write_text(page)
    assert write(check=True)["changed"] == {"decisions-old.md": "obsolete"}
    assert write()["changed"] == {"decisions-old.md": "removed"}
    assert sorted(file.name for file in wiki.iterdir()) == sorted([*FILES, "decisions-my-copy.md"])


@pytest.mark.parametrize("name", ["README.md", "readme.md", "llms.txt"])
def test_someone_elses_file_stops_all_writing(wiki, write, name):
    wiki.mkdir(parents=True)
    (wiki / name).write_text("Mine.\n")
    with pytest.raises(Problem, match=f"holds {name}, which --write did not make"):
        write()
    assert {file.name: file.read_text() for file in wiki.iterdir()} == {name: "Mine.\n"}


@pytest.mark.parametrize("link", ["docs", "docs/wiki", "docs/wiki/concepts.md"])
def test_nothing_is_written_through_a_link(shop, write, tmp_path, link):
    (tmp_path / "elsewhere").mkdir()
    (shop.path / link).parent.mkdir(parents=True, exist_ok=True)
    (shop.path / link).symlink_to(tmp_path / "elsewhere" / ("new.md" if link.endswith(".md") else ""))
    with pytest.raises(Problem, match="symbolic link"):
        write()
    assert list((tmp_path / "elsewhere").iterdir()) == []


def test_a_package_and_its_exclusions_are_remembered(shop, wiki, write):
    shop.commit({f"packages/till/{path}": text for path, text in SHOP.items()}, "Add the till")
    write(path="packages/till", exclude=("orders.py",))
    write(exclude=("*.sql",))
    recorded = json.loads((wiki / "hindsight-wiki.json").read_text())
    assert (recorded["path"], recorded["exclude"]) == ("packages/till", ["orders.py", "*.sql"])
    assert "(../../packages/till/shop/money.py#L4" in (wiki / "concepts.md").read_text()
    assert write(check=True)["changed"] == {}


def test_the_cache_changes_nothing(shop, write, tmp_path):
    write()
    shop.commit({"shop/tax.py": "class Tax: ...\n"}, "Add tax")
    write()
    shutil.rmtree(tmp_path / "data")
    assert write()["changed"] == {}


def test_bad_input_is_named_and_nothing_is_written(shop, wiki, write, tmp_path):
    shop.commit({"a.py": ""})
    shop.git("clone", "--depth=1", shop.path.as_uri(), tmp_path / "shallow")
    for arguments, said in (
        ({"max_seconds": 0}, "Raise --max-seconds"),
        ({"repo": tmp_path / "shallow"}, "shallow clone.*git fetch --unshallow"),
        ({"folder": shop.path / "a.py"}, "a.py is a file"),
        ({"folder": shop.path / "a.py/wiki"}, "cannot be written: Not a directory"),
        ({"folder": shop.path / ".git/wiki"}, "inside the repo's git data"),
        ({"folder": ""}, "needs the name of a folder"),
    ):
        with pytest.raises(Problem, match=said):
            write(**arguments)
    assert not wiki.exists()
    wiki.mkdir(parents=True)
    for content, said in (("<<<<<<< HEAD", "Expecting value"), ('{"exclude": 3}', "exclude: "), ("[]", "Input")):
        (wiki / "hindsight-wiki.json").write_text(content)
        with pytest.raises(Problem, match=rf"hindsight-wiki.json is not valid \({said}"):
            write()
