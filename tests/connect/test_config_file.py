import json
import stat

import pytest

from dashboard.repos.connect.config_file import ConfigFile, UnusableConfig

NAME = "home/.hindsight/cursor.json"


def change(computer, **data):
    file = ConfigFile.read(computer.folder / NAME, computer.machine)
    file.check_writable()
    return file.replace(file.data | data, file.path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"])
def test_a_file_as_people_save_it_keeps_its_keys_and_its_backup(computer, encoding):
    saved = '{\r\n\t"bankMission": "café ☕ \\ud83d", "big": 12345678901234567890\r\n}'.encode(encoding)
    path = computer.write(NAME, saved)
    file = ConfigFile.read(path, computer.machine)
    assert file.holds(file.data) == (encoding == "utf-8")
    first, second = change(computer, a=1), change(computer, b=2)
    expected = {"bankMission": "café ☕ \ud83d", "big": 12345678901234567890, "a": 1}
    assert json.loads(path.read_text()) == expected | {"b": 2}
    assert (first.read_bytes(), json.loads(second.read_text())) == (saved, expected)
    assert {stat.S_IMODE(each.stat().st_mode) for each in path.parent.iterdir()} == {0o600}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"a": 1', r"invalid JSON \(line 1, column 8\)"),
        ('{\n// mine\n"a": 1}', r"has a comment or a trailing comma \(line 2"),
        ('{"a": 1,}', "trailing comma"),
        ("[]", "not a JSON object"),
        ('{"a": NaN}', "NaN"),
        ('{"a": 1e999}', "too large"),
        ('{"a": "café"}'.encode("cp1252"), "not in UTF-8"),
        ('{"a":' + "[" * 60 + "]" * 60 + "}", "more than 50 levels"),
        ("[" * 100_000, "more than 50 levels"),
        (" " * 5_000_000, "larger than 4 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_refused_and_stays(computer, content, cause):
    path = computer.write(NAME, content)
    before = path.read_bytes()
    with pytest.raises(UnusableConfig, match=f"~/.hindsight/cursor.json .*{cause}"):
        change(computer, a=2)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [before]


@pytest.mark.parametrize("part", [NAME, "home/.hindsight"])
def test_what_is_read_only_stays(computer, part):
    path = computer.write(NAME, "{}")
    (computer.folder / part).chmod(0o555)
    with pytest.raises(UnusableConfig, match="read-only"):
        change(computer, a=1)
    assert [each.read_text() for each in path.parent.iterdir()] == ["{}"]


@pytest.mark.parametrize("target", ["dotfiles/cursor.json", "dotfiles/gone.json"])
def test_a_link_and_its_target_stay(computer, target):
    real, link = computer.write("dotfiles/cursor.json", "{}"), computer.folder / NAME
    link.parent.mkdir()
    link.symlink_to(computer.folder / target)
    with pytest.raises(UnusableConfig, match=r"symbolic link to .*dotfiles"):
        change(computer, a=1)
    assert link.is_symlink()
    assert [each.read_text() for each in real.parent.iterdir()] == ["{}"]


def test_an_edit_made_meanwhile_is_not_overwritten(computer):
    file = ConfigFile.read(computer.write(NAME, "{}"), computer.machine)
    computer.write(NAME, {"mine": 1})
    with pytest.raises(UnusableConfig, match="has changed"):
        file.replace({"a": 1}, file.path)
    assert json.loads(file.path.read_text()) == {"mine": 1}
