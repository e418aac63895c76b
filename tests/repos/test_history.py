"""What was seen is kept when the files are gone, counted once, and pruned by age."""

import shutil
from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from dashboard.repos.models import DailyCount, HookEvent
from dashboard.repos.records import tail
from dashboard.repos.scan import scanner
from tests.repos.machines import conversation, stamp

BANK = "coding-agent::shop"


def scan(connection):
    [repo] = scanner.scan(connection, bank_seconds=0).repos
    return repo


def totals(repo):
    return sum(day.retains for day in repo.days), sum(day.failures for day in repo.days)


def test_a_failure_and_its_day_outlive_a_reboot(computer, connection):
    computer.unified()
    computer.session("s", computer.repo("shop"), BANK, stamp(days=3))
    computer.log("retain_failed", stamp(days=2), session="s", error="reflect 401")
    assert scan(connection).verdict == "failing"
    shutil.rmtree(computer.tmp)
    repo = scan(connection)
    assert (repo.name, repo.verdict, len(repo.days)) == ("shop", "failing", 14)
    assert [(day.retains, day.failures) for day in repo.days[-4:-2]] == [(1, 0), (0, 1)]


def test_each_line_counts_once_through_rescans_and_a_rewritten_log(computer, connection):
    computer.unified()
    computer.session("s", computer.repo("shop"), BANK, stamp(hours=2))
    assert totals(scan(connection)) == totals(scan(connection)) == (1, 0)
    computer.log("retain_ok", stamp(hours=1), session="s")
    assert totals(scan(connection)) == (2, 0)
    log = computer.machine.event_log
    log.write_text(log.read_text().partition("\n")[2])
    computer.log("retain_ok", session="s")
    assert totals(scan(connection)) == (3, 0)


def test_old_history_is_pruned(computer, connection, time_machine):
    computer.unified()
    computer.session("s", computer.repo("shop"), BANK)
    scan(connection)
    shutil.rmtree(computer.tmp)
    time_machine.move_to(datetime.now(UTC) + timedelta(days=15))
    assert totals(scan(connection)) == (0, 0)
    assert (DailyCount.objects.exists(), HookEvent.objects.exists()) == (False, True)
    time_machine.shift(timedelta(days=170))
    assert scanner.scan(connection, bank_seconds=0).repos == []
    assert not HookEvent.objects.exists()


def test_only_a_bank_that_changed_is_read_again(computer, tenant, connection):
    for name in ("shop", "blog"):
        tenant.retain(f"coding-agent::{name}", conversation(name))
    scanner.scan(connection)
    tenant.retain(BANK, conversation("second"))
    tenant.proxy.requests.clear()
    repos = scanner.scan(connection).repos
    assert [(repo.name, totals(repo)) for repo in repos] == [("blog", (1, 0)), ("shop", (2, 0))]
    assert not any("blog" in request.path for request in tenant.proxy.requests)


def test_only_the_end_of_a_huge_backlog_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(tail, "MAX_BACKLOG", 10)
    (log := tmp_path / "log").write_bytes(b"first line\nsecond\nthird\n")
    assert [*tail.new_lines(log, {})] == [b"third\n"]


@given(lines=st.lists(st.text("abc", min_size=1, max_size=200), max_size=8), cuts=st.lists(st.integers(0, 1600)))
def test_a_log_read_while_it_grows_gives_each_line_once(tmp_path_factory, lines, cuts):
    log, position, read = tmp_path_factory.getbasetemp() / "growing.log", {}, []
    whole = "".join(f"{line}\n" for line in lines).encode()
    for cut in [*sorted(cuts), len(whole)]:
        log.write_bytes(whole[:cut])
        read += tail.new_lines(log, position)
    assert read == whole.splitlines(keepends=True)
