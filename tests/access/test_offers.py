"""No screen offers a role a link, a form, a field or a button that the role may not use."""

import contextlib
from html.parser import HTMLParser
from urllib.parse import parse_qs, unquote, urljoin, urlsplit

import pytest
from django.urls import Resolver404, resolve, reverse

from dashboard import roles
from dashboard.access.permissions import Rights
from dashboard.banks.models import Budget
from dashboard.hindsight.types import Note
from dashboard.jobs.models import Job
from dashboard.mirror import bank_list
from dashboard.mirror.changes import invalidate
from dashboard.repos.scan import scanner
from dashboard.server import connection as connections
from tests.explorer import agents
from tests.support.proxy import Proxy
from tests.walk.screens import Visit, visits
from tests.walk.world import World, sync


class Offers(HTMLParser):
    """The requests that a screen offers, as method and URL, and the fields that it has switched off."""

    def __init__(self, url, html):
        super().__init__()
        self.url, self.requests, self.disabled, self._form = url, [], [], ("GET", "")
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        has = {name: value or "" for name, value in attributes}
        found = [(method, has[name]) for method in ("GET", "POST") if (name := f"hx-{method.lower()}") in has]
        if tag == "form":
            self._form = has.get("method", "get").upper(), has.get("action", "")
            found.append(self._form)
        elif tag == "a" and "href" in has:
            found.append(("GET", has["href"]))
        elif "formaction" in has or "formmethod" in has:
            found.append((has.get("formmethod", self._form[0]).upper(), has.get("formaction", self._form[1])))
        # A task list in a page's text has boxes without a name.
        if has.keys() & {"disabled", "readonly"} and (tag == "button" or "name" in has):
            self.disabled.append(has.get("name", tag))
        self.requests += [(method, urljoin(self.url, target)) for method, target in found]


@pytest.fixture
def world(hindsight_llm, model, bank, login_on, connect, client, run_jobs, settings, monkeypatch, tmp_path, proxy_to):
    """The walk's world, with the troubles that bring more buttons."""
    world = World(hindsight_llm, bank, tmp_path / "machine")
    monkeypatch.setenv("HOME", str(world.home))
    monkeypatch.setenv("PATH", agents.without_agents(tmp_path / "tools"))
    settings.AGENT_HOME, settings.AGENT_TMP = world.home, world.computer.tmp
    server = connect(proxy_to(bank))
    world.enter(server, client, run_jobs)
    model.on(status=400)
    server.client.memories.retain(bank, [Note(f"The port is 8. {model.marker}", "refused")])
    server.client.knowledge.create_page(bank, "Refused", f"Gateway {model.marker}?")
    server.client.banks.update_config(bank, {"retain_mission": "Not the template's."})
    hindsight_llm.settle(bank)
    Budget.objects.create(state=bank_list.state(server, bank), tokens=1)
    invalidate(server, bank)
    sync(server)
    running = Job.objects.create(kind="repos.tag", server=server.key, bank=bank)
    world.more = [
        reverse("jobs:detail", args=[running.pk]),
        reverse("seeding:template", args=["service"], query={"bank": bank}),
        reverse("banks:backup", kwargs=world.special["banks:backup"], query={"then": "delete"}),
        *(reverse("pages:page", args=[bank, page.id]) for page in server.client.knowledge.tree(bank) if page.model_id),
    ]
    yield world
    scanner.clear_caches(connections.current())


@pytest.fixture
def proxy_to(hindsight_llm):
    """Hides other tests' banks."""

    def only(bank):
        def keep(reply):
            banks = [row for row in reply["banks"] if row["bank_id"] == bank]
            return reply | {"banks": banks, "total": len(banks)}

        proxy.rewrite(keep, path="/banks$")
        return proxy

    with contextlib.closing(Proxy(hindsight_llm.url, hindsight_llm.token)) as proxy:
        yield only


def route(url):
    parts = urlsplit(url)
    with contextlib.suppress(Resolver404):
        return None if parts.scheme else resolve(unquote(parts.path))


def refused_offers(client, rights, waiting):
    """Follows links too, to each screen once for each set of parameters."""
    found, opened, followed = set(), set(), set()
    while waiting:
        visit = waiting.pop()
        response = client.get(visit.url, headers=dict(visit.headers), follow=True)
        response.close()
        if response.status_code == 403 or "html" not in response.get("Content-Type", ""):
            continue
        url = response.redirect_chain[-1][0] if response.redirect_chain else visit.url
        screen, offers = route(url).view_name, Offers(url, response.text)
        opened.add(screen)
        found |= {f"{screen} shows {name} switched off" for name in offers.disabled if not rights.edit}
        for method, target in offers.requests:
            if not (match := route(target)):
                continue
            kind = match.view_name, *sorted(parse_qs(urlsplit(target).query))
            if not rights.covers(roles.required(match.func, method)):
                found.add(f"{screen} offers {method} {match.view_name}")
            elif method == "GET" and kind not in followed:
                followed.add(kind)
                waiting.append(Visit(match.view_name, target))
    assert {"pages:page", "banks:settings", "banks:operations", "seeding:template", "jobs:detail"} <= opened
    return found


def test_a_viewer_or_an_editor_is_offered_nothing_that_would_be_refused(world, client, as_role):
    screens = [*visits(world, client), *(Visit("", url) for url in world.more)]
    found = [
        f"{role}: {offer}"
        for role in ("viewer", "editor")
        for offer in sorted(refused_offers(as_role(role), Rights(role), screens.copy()))
    ]
    assert not found, "\n".join(found)
