"""What is announced, and when."""

import threading
from datetime import UTC, datetime, timedelta

from django import db
from hypothesis import given
from hypothesis import strategies as st

from dashboard import hooks
from dashboard.access import addresses
from dashboard.alerts import outbox, watching
from dashboard.alerts.models import CONFIRM, HOLD, MAX_HOLD, Incident
from dashboard.server import connection as connections
from tests.alerts.conftest import failure


def test_one_message_when_it_fails_and_one_when_the_recovery_holds(webhook, failing, rounds, client):
    failing[:] = [failure()]
    rounds(5)
    assert webhook.messages == []
    rounds(10)
    [message] = webhook.messages
    assert (message["title"], message["type"]) == ("Failing: Cursor", "failure")
    assert message["message"] == "Cause: The token was rejected.\nFix: Set apiToken.\nhttp://testserver/repos/"

    failing[:] = [failure(cause="Nothing answers.")]
    rounds(3600)
    assert "Nothing answers." in client.get("/alerts/").text
    failing.clear()
    rounds(50)
    assert len(webhook.messages) == 1 and "Recovering" in client.get("/alerts/").text
    rounds(10, 3600)
    assert webhook.titles == ["Failing: Cursor", "Recovered: Cursor"]
    assert not Incident.objects.exists()


def test_a_blip_is_not_announced_and_flapping_is_once(webhook, failing, rounds):
    failing[:] = [failure("Blip")]
    rounds(5)
    for _ in range(10):
        failing[:] = [failure()]
        rounds(5)
        failing.clear()
        rounds(40)
    rounds(60)
    assert webhook.titles == ["Failing: Cursor"]
    rounds(20)
    assert webhook.titles == ["Failing: Cursor", "Recovered: Cursor"]


@given(st.lists(st.tuples(st.sampled_from(["failing", "well", "in doubt"]), st.integers(1, 40)), max_size=40))
def test_whatever_is_seen_a_change_is_announced_only_once_it_has_lasted_and_always_then(stretches):
    incident, now, step = Incident(), datetime(2030, 1, 1, tzinfo=UTC), timedelta(seconds=5)
    last, began, failed_at, holds = None, now, None, []
    for seen in [seen for seen, length in [*stretches, ("well", 400)] for _ in range(length)]:
        now += step
        last, began = seen, began if seen == last else now
        failed_at = failed_at or (now if seen == "failing" else None)
        before = incident.confirmed
        incident.observe(seen, now)
        if incident.confirmed and not before:
            assert seen == "failing" and now - failed_at >= CONFIRM
        if before and not incident.confirmed:
            assert seen == "well" and now - began >= min(HOLD * 2 ** len(holds), MAX_HOLD)
            holds.append(now - began)
            failed_at = None
        if seen == "failing" and now - began >= CONFIRM:
            assert incident.confirmed
    assert not incident.confirmed and all(hold <= MAX_HOLD for hold in holds)


def test_doubt_starts_nothing_and_ends_nothing(webhook, failing, rounds):
    failing[:] = [failure(), failure("Quiet", in_doubt=True)]
    rounds(15)
    failing[0] = failure(in_doubt=True)
    rounds(3600, 3600)
    failing[0] = failure()
    rounds(15)
    assert webhook.titles == ["Failing: Cursor"]


def test_a_source_that_raises_recovers_nothing_and_stops_no_other(webhook, failing, rounds, caplog):
    own = [failure("Own")]

    def fragile(connection):
        yield own[0]

    hooks.failures._functions.insert(0, fragile)
    rounds(15)
    own.clear()
    failing[:] = [failure()]
    rounds(15, 600)
    assert webhook.titles == ["Failing: Own", "Failing: Cursor"]
    assert caplog.text.count("Alerts cannot tell") == 1


def test_a_new_target_hears_of_what_fails_but_of_no_recovery_that_is_news_to_it(failing, rounds, add, new_webhook):
    failing[:] = [failure(), failure("Mended")]
    rounds(15)
    failing.pop()
    rounds()
    add((late := new_webhook()).url)
    rounds(60)
    assert late.titles == ["Failing: Cursor"]


def test_each_server_has_its_own_state_and_links_use_the_public_url(webhook, failing, rounds, settings):
    def use(url):
        settings.HINDSIGHT_API_URL = url
        connections.reset()

    settings.PUBLIC_URL = addresses.public_url("https://memory.example")
    use("http://one.invalid")
    failing[:] = [failure()]
    rounds(15)
    use("http://two.invalid")
    failing.clear()
    rounds(600)
    assert [each["message"].splitlines()[-1] for each in webhook.messages] == ["https://memory.example/repos/"]
    use("http://one.invalid")
    rounds(60)
    assert webhook.titles == ["Failing: Cursor", "Recovered: Cursor"]


def test_hundreds_at_once_are_one_message_and_a_trickle_is_slowed(webhook, failing, rounds):
    failing[:] = [failure(f"Laptop {n}") for n in range(300)]
    rounds(15)
    [message] = webhook.messages
    assert message["title"] == "Hindsight dashboard: 300 failing"
    shown = message["message"].count("Cause: ")
    assert shown > 10 and message["message"].endswith(f"And {300 - shown} more: http://testserver/alerts/")

    del failing[:]
    rounds(60, 600)
    assert webhook.titles[1:] == ["Hindsight dashboard: 300 recovered"]
    del webhook.messages[:]
    for n in range(30):
        failing.append(failure(f"Late {n}."))
        rounds(5)
    rounds(15, 60)
    assert len(webhook.messages) <= outbox.BURST + 3
    assert [str(webhook.messages).count(f"Late {n}.") for n in range(30)] == [1] * 30


def test_workers_at_once_send_each_message_once_and_in_order(webhook, failing, time_machine):
    def work(start):
        start.wait()
        watching.check(connections.current())
        for delivery in outbox.dispatch():
            delivery.join()
        db.connection.close()

    def together(seconds):
        time_machine.shift(seconds)
        start = threading.Barrier(4)
        workers = [threading.Thread(target=work, args=[start]) for _ in range(4)]
        for each in workers:
            each.start()
        for each in workers:
            each.join()

    time_machine.move_to(datetime.now(UTC))
    failing[:] = [failure(name) for name in "ABC"]
    for seconds in (0, 15, 5):
        together(seconds)
    failing.clear()
    for seconds in (5, 60, 5):
        together(seconds)
    assert webhook.titles == [f"{kind}: {name}" for kind in ("Failing", "Recovered") for name in "ABC"]
