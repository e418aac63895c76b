"""Login cannot be forgotten. The addresses here are only words in a request that never leaves the process."""

import re
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import RequestFactory
from hypothesis import given
from hypothesis import strategies as st

from dashboard.access import addresses, proxy
from tests.support import processes

WAITRESS = (sys.executable, "-m", "waitress")


@pytest.mark.parametrize("peer", ["127.0.0.1", "::1", "::ffff:127.0.0.1"])
def test_this_machine_needs_no_login(client, connection, peer):
    assert client.get("/people/", REMOTE_ADDR=peer).status_code == 200


@pytest.mark.parametrize(
    "sign",
    [
        {"REMOTE_ADDR": "192.0.2.7"},
        {"REMOTE_ADDR": ""},
        {"REMOTE_ADDR": "192.0.2.7", "HTTP_X_FORWARDED_FOR": "127.0.0.1"},
        {"HTTP_X_FORWARDED_FOR": "192.0.2.7"},
        {"HTTP_FORWARDED": "for=192.0.2.7"},
        {"SERVER_PROTOCOL": "HTTP/1.0"},
    ],
)
def test_a_request_from_elsewhere_or_through_a_proxy_needs_login(client, connection, sign):
    assert client.get("/people/", **sign).url.startswith("/login/")


def test_serving_on_every_interface_needs_login_and_prints_the_first_run_link(tmp_path, hindsight):
    with processes.serve("--host", "0.0.0.0", env=processes.environment(tmp_path, hindsight)) as web:
        link = web.wait_for(r"/first-run/\S+")[0]
        assert web.http.get("/").headers["location"].startswith("/login/")
        assert "Create the first admin" in web.http.get(link).text
        assert web.http.get("/healthz").status_code == 200
        assert web.http.get("/login/", headers={"Host": "rebound.example"}).status_code == 400


def test_runserver_on_every_interface_needs_login(tmp_path, hindsight):
    env = processes.environment(tmp_path, hindsight)
    with processes.Process("runserver", "0.0.0.0:0", "--noreload", program=processes.MANAGE, env=env) as web:
        assert web.http.get("/").headers["location"].startswith("/login/")
        assert "/first-run/" in web.log


def test_another_wsgi_server_needs_login_even_from_loopback(tmp_path, hindsight):
    env = processes.environment(tmp_path, hindsight)
    for step in (["migrate"], ["collectstatic", "--no-input"]):
        assert processes.command(*step, program=processes.MANAGE, env=env).returncode == 0
    port = processes.free_port()
    with processes.Process(
        f"--listen=127.0.0.1:{port}", "dashboard.wsgi:application", program=WAITRESS, env=env
    ) as web:
        web.answers_at(port)
        assert "hindsight-dashboard user link" in web.http.get("/", follow_redirects=True).text


@pytest.mark.parametrize(
    ("variables", "required"),
    [
        ({}, False),
        ({"DASHBOARD_LOGIN": "true"}, True),
        ({"DASHBOARD_ALLOWED_HOSTS": "*", "DASHBOARD_LOGIN": "false"}, True),
        ({"DASHBOARD_PUBLIC_URL": "https://memory.example"}, True),
    ],
)
def test_naming_another_host_turns_login_on(tmp_path, variables, required):
    env = processes.environment(tmp_path, **variables)
    code = "from dashboard import settings; print(settings.LOGIN_REQUIRED)"
    assert processes.command("-c", code, program=[sys.executable], env=env).stdout.strip() == str(required)


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.7", "198.51.100.1", "192.0.2.7"),
        ("127.0.0.1", "198.51.100.1, 192.0.2.7", "192.0.2.7"),
        ("127.0.0.1", "192.0.2.7, 127.0.0.1", "192.0.2.7"),
        ("127.0.0.1", "nonsense", "127.0.0.1"),
        ("", "192.0.2.7", "192.0.2.7"),
    ],
)
def test_only_a_trusted_proxy_may_name_the_client(peer, forwarded, client):
    assert proxy.client_address(RequestFactory().get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == client


def test_the_public_url_is_read_as_a_browser_would_write_it():
    public = addresses.public_url("HTTPS://Memory.Example:443/team/dash/")
    assert (public.origin, public.prefix) == ("https://memory.example", "/team/dash")


@given(st.sampled_from(["", "https://", "https://host", "http://host/"]), st.text(max_size=20))
def test_any_public_url_is_understood_or_refused_by_name(start, rest):
    try:
        public = addresses.public_url(start + rest)
    except ImproperlyConfigured as error:
        assert "DASHBOARD_PUBLIC_URL" in str(error)
    else:
        assert re.fullmatch(r"(/[^/\s?#]+)*", public.prefix)
        assert addresses.public_url(public.origin + public.prefix) == public
