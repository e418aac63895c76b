"""Every route in the URL table, whoever added it, as nobody, as a viewer and as an editor."""

import re
import uuid

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from dashboard import roles
from dashboard.access import tokens
from dashboard.jobs.models import Job

WRITING = ("POST", "PUT", "PATCH", "DELETE")
# Spelled out, so that opening a route up takes a change here too.
PUBLIC = {"healthz", "access:login", "access:logout", "access:first_run", "access:set_password"}
VIEWERS_MAY_POST = {"access:change_password", "access:create_token", "access:revoke_token"}
VIEWERS_MAY_POST |= {"editing:render", "editing:scope", "home:hide_first_steps"}
ADMIN_ONLY = {"access:people", "access:person", "access:reset", "access:remove", "access:log"}
ADMIN_ONLY |= {"server:choose", "server:model", "server:switch", "explorer:sources", "explorer:remove_source"}
ADMIN_ONLY |= {"alerts:add", "alerts:test", "alerts:remove", "questions:switch"}


def paths(patterns, above=""):
    for each in patterns:
        route = above + str(each.pattern)
        yield from paths(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


@pytest.fixture
def routes(bank):
    def value(found):
        kind, name = found.groups()
        return bank if name == "bank" else {"int": "999999", "uuid": str(uuid.UUID(int=1))}.get(kind, "x")

    urls = ["/" + re.sub(r"<(?:(\w+):)?(\w+)>", value, route) for route in paths(get_resolver().url_patterns)]
    return [(url, resolve(url)) for url in urls]


def marked(routes, role, method):
    return {match.view_name for _, match in routes if roles.required(match.func, method) == role}


def test_only_the_listed_routes_are_opened_up(routes):
    assert marked(routes, "public", "GET") == PUBLIC
    assert marked(routes, "viewer", "POST") <= VIEWERS_MAY_POST
    assert marked(routes, "admin", "POST") >= ADMIN_ONLY


def test_nobody_gets_nothing_and_causes_no_call_to_hindsight(routes, login_on, connect, proxy):
    connect(proxy)
    client = Client()
    for url in [*(url for url, match in routes if match.view_name not in PUBLIC), "/no-such-route/"]:
        assert client.get(url).url == f"/login/?next={url.replace('/', '%2F')}"
        refusals = [client.generic(method, url) for method in WRITING]
        refusals += [client.get(url, headers=h) for h in ({"Accept": "application/json"}, {"HX-Request": "true"})]
        for response in refusals:
            assert response.status_code == 401, url
            assert proxy.url.removeprefix("http://") not in response.text
    for url in (url for url, match in routes if match.view_name in PUBLIC):
        assert proxy.url.removeprefix("http://") not in client.get(url).text
    assert not proxy.requests


@pytest.mark.parametrize("by", ["session", "token"])
def test_a_viewer_reads_and_changes_nothing(routes, as_role, connect, proxy, hindsight, bank, by):
    hindsight.retain(bank, "The gateway listens on port 8443.")
    client = as_role("viewer")
    if by == "token":
        client = Client(headers={"Authorization": f"Bearer {tokens.issue(client.user, 'walk', 'viewer', None)}"})
    connect(proxy)
    for url, match in routes:
        if match.view_name in PUBLIC:
            continue
        may_read = roles.required(match.func, "GET") == "viewer" and not (by == "token" and match.app_name == "access")
        status = client.get(url).status_code
        assert status not in (401, 403, 500) if may_read else status == 403, f"{url}: {status}"
        if match.view_name not in VIEWERS_MAY_POST:
            assert {client.generic(method, url).status_code for method in WRITING} == {403}, url
    # Hindsight reads by POST in a recall, and the client detects a model by refreshing a page that does not exist.
    harmless = re.compile(r"/recall$|/_dashboard-probe/")
    assert not [(r.method, r.path) for r in proxy.requests if r.method != "GET" and not harmless.search(r.path)]
    assert not Job.objects.exists()


def test_an_editor_is_kept_out_of_the_admins_routes(routes, as_role):
    editor, admin = as_role("editor"), as_role("admin")
    for url, match in routes:
        if match.view_name in ADMIN_ONLY:
            assert editor.post(url).status_code == 403, url
            assert admin.get(url).status_code in (200, 302, 404, 405), url
