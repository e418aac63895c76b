"""Targets of each kind, dead ones, and what text may reach them."""

import email
import email.policy
import logging
import re
import socketserver
import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard import hooks
from dashboard.alerts import channels, outbox, views, watching
from dashboard.alerts.models import Target
from dashboard.alerts.wording import inert
from dashboard.jobs import leases
from dashboard.server import connection as connections
from tests.alerts.conftest import failure
from tests.alerts.webhook import SECRET
from tests.support import ports
from tests.support.waiting import eventually

PARTS = ["<!channel>", "<@U1>", "@everyone", "a@here", "<b>", "[x](http://a.example)", "www.a.example", "*", "__", "`"]
PARTS += ["\r\nBcc: b@a.example", "\u2028", "\u202e", "\u200b", "=?utf-8?q?=0A?=", "||", "~~", "\0"]
MARKUP = " ".join(PARTS)
LIVE = re.compile(r"[<>\[\]*`\r\n\0\u2028\u202e]|@(everyone|here)|(^|\s)@|://|\bwww\.|=\?|__|~~|\|\|")


def press_test(client, target):
    return client.post("/alerts/test/", {"target": target.pk}, follow=True).text


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    monkeypatch.setattr(views, "TEST_SECONDS", 60)


def test_a_dead_target_is_shown_backs_off_and_then_gets_everything_in_order(
    webhook, new_webhook, add, failing, rounds, client, caplog
):
    caplog.set_level(logging.DEBUG)
    add((dead := new_webhook()).url, "Dead")
    dead.status = 500
    failing[:] = [failure()]
    rounds(15, 1, 5, 5, 6)
    assert len(dead.requests) == 3
    failing.clear()
    rounds(60)
    assert webhook.titles == ["Failing: Cursor", "Recovered: Cursor"]
    [item] = hooks.attention.collect(connections.current())
    assert (item.text, item.url) == ("Alerts do not reach “Dead”. It answered with the status 500.", "/alerts/")
    screen = client.get("/alerts/").text
    assert "status 500" in screen and "2 alerts waiting" in screen

    dead.status = 200
    rounds(300, 300)
    assert dead.titles == webhook.titles
    assert hooks.attention.collect(connections.current()) == []
    assert SECRET not in screen + caplog.text


def test_a_hanging_target_holds_up_no_round_no_other_target_and_no_request(
    new_webhook, add, failing, rounds, client, monkeypatch, time_machine
):
    hanging, other = new_webhook(), new_webhook()
    target = add(hanging.url)
    add(other.url)
    hanging.answering.clear()
    failing[:] = [failure()]
    rounds()
    time_machine.shift(15)
    watching.check(connections.current())
    deliveries = outbox.dispatch()
    other.wait_for("Failing: Cursor")
    eventually(lambda: hanging.requests)
    assert "has not answered yet" in press_test(client, target)
    assert len(hanging.requests) == 1
    hanging.answering.set()
    for each in deliveries:
        each.join()
    assert [title.partition(":")[0] for title in hanging.titles] == ["Failing", "Test"]

    hanging.answering.clear()
    monkeypatch.setattr(channels, "SEND_SECONDS", 0.1)
    assert "It did not answer in time." in press_test(client, target)


def test_what_a_dead_process_had_claimed_is_sent_by_the_next(webhook, failing, rounds):
    assert leases.is_due(f"alert target {Target.objects.get().pk}", outbox.LEASE_SECONDS)
    failing[:] = [failure()]
    rounds(15)
    assert webhook.messages == []
    rounds(outbox.LEASE_SECONDS, 5)
    assert webhook.titles == ["Failing: Cursor"]


def test_a_plain_url_is_called_as_it_was_given_and_each_fault_is_named(new_webhook, add, client):
    hook, path = new_webhook(), "/a%2Fb/c:d/?method=get&sig=x%2By&sig=2"
    target = add(hook.origin.replace("://", "://me:p%40ss@") + path)
    assert "took the test" in press_test(client, target)
    assert [(path, headers["Authorization"]) for path, headers in hook.requests] == [(path, "Basic bWU6cEBzcw==")]
    hook.status = 302
    assert "status 302" in press_test(client, target)
    assert "No TLS connection" in press_test(client, add(hook.url.replace("http:", "https:")))
    assert "Nothing answers at its" in press_test(client, add(f"http://127.0.0.1:{ports.free_port()}/"))


@given(st.lists(st.sampled_from([*PARTS, "@", "_", ":", "/", "=", "?", "every", "one", " ", "é", "w"])))
def test_no_text_stays_live(parts):
    assert not LIVE.search(inert("".join(parts)))


def test_ordinary_text_is_left_alone():
    text = "Set HINDSIGHT_API_TOKEN in ~/.hindsight/cursor.json (401), or run npx tool@1.2 | tail. Café #2 & more"
    assert inert(text) == text


def test_slack_and_discord_get_text(new_webhook, add, failing, rounds, monkeypatch):
    slack, discord = new_webhook(), new_webhook()
    monkeypatch.setattr("apprise.plugins.slack.NotifySlack.webhook_url", slack.origin)
    monkeypatch.setattr("apprise.plugins.discord.NotifyDiscord.notify_url", discord.origin)
    assert add("https://hooks.slack.com/services/T000/B000/XXXX").service == "Slack"
    assert add(f"discord://{'1' * 18}/{'x' * 68}").service == "Discord"
    failing[:] = [failure(MARKUP, MARKUP)]
    rounds(15)
    [[posted]] = [each["attachments"] for each in slack.messages]
    for text in (f"{posted['title']}\n{posted['text']}", discord.messages[0]["content"]):
        *lines, link = text.splitlines()
        assert (len(lines), link) == (3, "http://testserver/repos/")
        assert "‹!channel›" in lines[1] and not any(map(LIVE.search, lines))


def test_mail_is_plain_text_with_a_subject_of_one_line(add, failing, rounds):
    mails = []

    class Smtp(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"220 Ready\r\n")
            for line in self.rfile:
                if line.upper().startswith(b"DATA"):
                    self.wfile.write(b"354 Go on\r\n")
                    data = b"".join(iter(self.rfile.readline, b".\r\n"))
                    mails.append(email.message_from_bytes(data, policy=email.policy.default))
                self.wfile.write(b"250 OK\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Smtp) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        add(f"mailto://127.0.0.1:{server.server_address[1]}?from=dashboard@a.example&to=ops@a.example")
        failing[:] = [failure(MARKUP)]
        rounds(15)
        server.shutdown()
    [mail] = mails
    assert (mail["To"], mail["Bcc"], mail.get_content_type()) == ("ops@a.example", None, "text/plain")
    assert mail["Subject"].startswith("Failing: ‹!channel›") and not LIVE.search(mail["Subject"])
    assert "Cause: The token was rejected." in mail.get_content()


@pytest.mark.slow
def test_the_desktop_is_told_through_the_systems_program(add, client, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Desktop alerts need the program" in client.post("/alerts/add/", {"address": "desktop://"}).text
    program = tmp_path / ("osascript" if sys.platform == "darwin" else "gdbus")
    program.write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/said')
    program.chmod(0o700)
    target = add("desktop://")
    assert "took the test" in press_test(client, target)
    assert "Test: Alerts from the Hindsight dashboard" in (tmp_path / "said").read_text()
    program.write_text("#!/bin/sh\nexit 1")
    assert "must run in a desktop session" in press_test(client, target)


def test_apprise_is_not_imported_at_start():
    script = "import django, sys; django.setup(); import dashboard.urls; print('apprise' in sys.modules)"
    script = f"import os; os.environ['DJANGO_SETTINGS_MODULE'] = 'tests.settings'; {script}"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"
