import json

import pytest

from tests.repos.machines import Computer


@pytest.fixture
def config(program, hindsight):
    program.use(hindsight)
    return Computer(program.folder).write("home/.hindsight/cursor.json", {"llmApiKey": "sk-mine", "bankId": "cursor"})


def test_it_shows_the_change_and_writes_only_on_a_yes(program, hindsight, config):
    before = config.read_bytes()
    dry = program.run("connect", "cursor", "--dry-run", "--yes", "--json")
    assert (json.loads(dry.stdout)["status"], json.loads(dry.stdout)["changed"]) == ("dry-run", [str(config)])
    refused = program.run("connect", "cursor")
    assert (refused.returncode, "--yes" in refused.stderr) == (1, True)
    assert f'+ hindsightApiUrl: "{hindsight.url}"' in refused.stdout
    assert [each.read_bytes() for each in config.parent.iterdir()] == [before]

    done = program.run("connect", "cursor", "--json", input="y\n")
    result = json.loads(done.stdout)
    assert (done.returncode, result["changed"]) == (0, [str(config)])
    assert (
        json.loads(config.read_text()).items() >= {"llmApiKey": "sk-mine", "hindsightApiToken": hindsight.token}.items()
    )
    assert [(config.parent / backup).read_bytes() for backup in result["backups"]] == [before]
    assert "hindsight-cursor init" in result["steps"][0]
    assert "For fact extraction" in " ".join(result["steps"])
    said = "".join(each.stdout + each.stderr for each in (dry, refused, done))
    assert [secret for secret in (hindsight.token, "sk-mine") if secret in said] == []

    assert json.loads(program.run("connect", "cursor", "--json").stdout)["changed"] == []
    assert len([*config.parent.iterdir()]) == 2


def test_a_wrong_token_is_never_written(program, config):
    before = config.read_bytes()
    done = program.run("connect", "cursor", "--yes", "--json", HINDSIGHT_API_TOKEN="a-wrong-key")
    assert (done.returncode, config.read_bytes()) == (1, before)
    assert "rejected the token" in json.loads(done.stdout)["error"]


def test_the_mcp_recipe_warns_of_deleting_and_writes_nothing(program, hindsight, config):
    result = json.loads(program.run("connect", "mcp", "--json").stdout)
    assert result["changed"] == []
    assert f"{hindsight.url}/mcp/BANK/" in result["steps"][0]
    assert "can also delete" in result["steps"][-1]
