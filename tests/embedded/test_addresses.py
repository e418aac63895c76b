"""A URL's one spelling, and which URLs mean the embedded server. No socket is opened."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dashboard.hindsight.addresses import url_problem
from dashboard.problems import Problem
from dashboard.server.addresses import EmbeddedAddress, clean_url

OURS = EmbeddedAddress(port=20002, former_ports=[20001], token_file=Path("token"), token="ours")


@given(
    st.sampled_from(["", " ", "http://", "HTTPS://", "ftp://"]),
    st.sampled_from(["Host.invalid", "[::1]", "me:hunter2@host.invalid", "", "[", "a b"]),
    st.sampled_from(["", ":80", ":0", ":99999", ":port"]),
    st.text("/aB?# \n", max_size=4),
)
def test_a_url_is_refused_or_comes_out_stable_and_fit_for_the_client(scheme, host, port, rest):
    try:
        cleaned = clean_url(scheme + host + port + rest, "It")
    except Problem as problem:
        cleaned, shown = None, str(problem)
    else:
        shown = cleaned
    assert "hunter2" not in shown
    assert cleaned is None or (url_problem(cleaned), clean_url(cleaned, "It")) == (None, cleaned)


@pytest.mark.parametrize(
    ("url", "token", "matches", "outdated_port"),
    [
        ("localhost:20002", "", True, 0),
        ("http://[::1]:20002/", "mistyped", True, 0),
        ("http://127.0.0.1:20001", " ours\n", True, 20001),
        ("http://127.0.0.1:31000", "ours", True, 31000),
        ("http://127.0.0.1:20001", "", False, 20001),
        ("http://127.0.0.1:20001", "theirs", False, 0),
        ("http://127.0.0.1:31000", "", False, 0),
        ("http://hindsight.invalid:20002", "ours", False, 0),
        ("[:20002", "ours", False, 0),
    ],
)
def test_a_url_and_token_mean_the_embedded_server_now_or_before_it_moved(url, token, matches, outdated_port):
    assert (OURS.matches(url, token), OURS.outdated_port(url, token)) == (matches, outdated_port)


def test_no_token_is_not_the_token_of_a_server_that_has_none_yet():
    assert not EmbeddedAddress(20002, [], Path("token"), "").matches("localhost:31000", "")
