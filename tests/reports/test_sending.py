"""What leaves a machine, and what its owner is told when it does not arrive."""

import contextlib

import pytest

from dashboard.problems import Problem
from dashboard.repos.scan import scanner
from dashboard.repos.team import schema, sending
from dashboard.repos.team.composing import compose
from tests.reports.people import report
from tests.repos.machines import SAMPLES, SECRETS, verdicts
from tests.support import loopback

TOKEN = "hsd_reporter"


@pytest.mark.parametrize("sample", sorted(path.stem for path in SAMPLES.glob("*.json")))
def test_a_report_has_the_machines_verdicts_and_none_of_its_text(computer, sample):
    computer.unpack(sample)
    sent = compose(scanner.read_once(computer.machine)).model_dump_json()
    rows = [
        (each.repo or None, each.agent, each.verdict) for each in schema.parse(sent.encode()).agents if not each.shared
    ]
    assert rows == verdicts(computer.status())
    assert [text for text in (*SECRETS, "scripts/run", "--offline", "Test this set-up") if text in sent] == []


@pytest.mark.parametrize(
    ("url", "token", "words"),
    [
        ("example.com", TOKEN, "needs the address"),
        ("https://example.com", "", "Set DASHBOARD_REPORT_TOKEN"),
        ("https://example.com", "hsk_the-servers-own", "not a token of the dashboard"),
    ],
)
def test_a_bad_address_or_token_is_refused_before_anything_is_sent(settings, url, token, words):
    settings.REPORT_TOKEN = token
    with pytest.raises(Problem, match=words):
        sending.Destination.of(url)


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (401, b'{"error": "The API token is wrong."}', r"refused the report \(401\). The API token is wrong"),
        (404, b'{"error": "There is nothing at this address."}', "needs an upgrade"),
        (200, b"<html>Sign in to the network</html>", "not the team's dashboard"),
        (302, b"", "the token is not sent on"),
        (502, b"Bad gateway", r"failed \(502\)"),
    ],
)
def test_an_answer_that_is_no_receipt_is_named_and_remembered(settings, tmp_path, status, body, words):
    paths = []

    class Handler(loopback.Handler):
        def do_POST(self):
            self.read_body()
            paths.append(self.path)
            self.reply(status, body, {"location": "/elsewhere/"})

    settings.REPORT_TOKEN, settings.DATA_DIR = TOKEN, tmp_path
    with contextlib.closing(loopback.Server(Handler)) as server, pytest.raises(Problem, match=words) as raised:
        sending.send(sending.Destination.of(f"{server.url}/memory/team/"), schema.Report(**report()))
    assert paths == ["/memory/team/reports/"]
    assert sending.last_attempt().error == str(raised.value)


def test_https_to_a_plain_dashboard_suggests_http(settings, tmp_path, monkeypatch):
    monkeypatch.setattr(sending, "TIMEOUT", 0.5)
    settings.REPORT_TOKEN, settings.DATA_DIR = TOKEN, tmp_path
    with contextlib.closing(loopback.Server(loopback.Handler)) as server, pytest.raises(Problem, match="use http://"):
        sending.send(sending.Destination.of(server.url.replace("http:", "https:")), schema.Report(**report()))
