"""`seed`, `export` and `import` as processes."""

import json
import shutil

from tests.support.waiting import eventually

SERVICE_NODES = 10


def result(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_seed_previews_applies_and_carries_on_past_a_bank_that_fails(program, proxy, hindsight, new_bank):
    first, broken, last = new_bank("my café"), new_bank("broken"), new_bank("x#1?")
    program.use(proxy)
    preview = result(program.run("seed", first, "coding-repo", "--dry-run", "--json"))
    assert {"bank": first, "kind": "page", "name": "Component map"} in preview["created"]
    assert (preview["unchanged"], preview["conflicts"]) == ([], [])
    assert not hindsight.client.banks.exists(first)

    proxy.status(500, path=broken)
    done = program.run("seed", first, "coding-repo", "--also", broken, "--also", last, "--json")
    assert done.returncode == 1
    assert [each["bank"] for each in json.loads(done.stdout)["failed"]] == [broken]
    assert [len(hindsight.client.knowledge.tree(bank)) for bank in (first, last)] == [5, 5]


def test_seed_names_what_is_wrong_with_its_arguments(program, hindsight, bank):
    program.use(hindsight)
    for arguments, text, message in [
        (["codingrepo"], "", "The templates are coding-repo, service"),
        (["-"], "pages:\n- nam: a", "line 2, pages[0].nam: unknown key “nam”. Did you mean “name”?"),
        (["library", "--overwrite", "retain_mision"], "", "Did you mean “retain_mission”?"),
    ]:
        done = program.run("seed", bank, *arguments, input=text)
        assert (done.returncode, done.stdout) == (1, "")
        assert message in done.stderr
    assert not hindsight.client.banks.exists(bank)


def test_runs_at_once_make_no_duplicates_even_without_a_shared_database(program, proxy, hindsight, bank, tmp_path):
    elsewhere = shutil.copytree(program.data, tmp_path / "elsewhere")
    program.use(proxy)
    # Both machines have made their plans before either may write.
    gate = proxy.slow(300, path="(?<!/transfer)/import$", when=lambda request: "dry_run=true" not in request.query)
    runs = [
        program.start("seed", bank, "service", DASHBOARD_DATA_DIR=str(d))
        for d in (program.data, program.data, elsewhere)
    ]
    eventually(lambda: gate.hits == 2, 120, "both machines to plan")
    proxy.heal()
    assert [run.wait(300) for run in runs] == [0, 0, 0], [run.log.read_text() for run in runs]
    client = hindsight.client
    assert len(client.knowledge.tree(bank)) == SERVICE_NODES
    assert (len(client.models.list(bank)), len(client.directives.list(bank))) == (SERVICE_NODES - 1, 1)


def test_a_killed_run_is_finished_by_the_next(program, proxy, hindsight, bank):
    program.use(proxy)
    held = proxy.slow(300, path="transfer/import", after=True)
    run = program.start("seed", bank, "service")
    eventually(lambda: held.hits, 120, "the import to be sent")
    run.kill()
    run.wait()
    proxy.heal()
    assert result(program.run("seed", bank, "service", "--json"))["conflicts"] == []
    assert len(hindsight.client.knowledge.tree(bank)) == SERVICE_NODES


def test_export_edit_and_import(program, hindsight, new_bank):
    bank, copy, folder = new_bank(), new_bank(), program.folder / "wiki"
    program.use(hindsight)
    result(program.run("seed", bank, "service", "--json"))
    assert result(program.run("export", bank, folder, "--json"))["pages"] == SERVICE_NODES - 1
    file = folder / "On call.md"
    assert "[Roll back](Runbooks/Roll%20back.md)" in file.read_text()
    file.write_text(file.read_text() + "\nPage the owner.\n")
    (folder / "Runbooks" / "New.md").write_text("Start at [On call](../On%20call.md).")

    report = result(program.run("import", bank, folder, "--overwrite", "On call", "--json"))
    assert [[each["name"] for each in report[part]] for part in ("created", "overwritten", "conflicts")] == [
        ["Runbooks/New"],
        ["On call"],
        [],
    ]
    result(program.run("export", bank, "wiki.zip", "--json"))
    result(program.run("import", copy, "wiki.zip", "--json"))
    ids = {node.name: node.id for node in hindsight.client.knowledge.tree(copy)}
    assert hindsight.client.knowledge.page(copy, ids["New"]).body == f"Start at [[page:{ids['On call']}]]."
    assert hindsight.client.knowledge.page(copy, ids["On call"]).body.endswith("Page the owner.\n")

    missing = program.run("export", new_bank(), "nowhere")
    assert missing.returncode == 1 and "There is no bank" in missing.stderr
    assert not (program.folder / "nowhere").exists()
