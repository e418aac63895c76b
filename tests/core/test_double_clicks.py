"""A form that is sent twice by one double click is acted on once, with or without the script."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from django.http import HttpResponse
from django.test import RequestFactory
from django.urls import reverse

from dashboard.web import double_clicks


@pytest.fixture
def add_url(connection, hindsight, bank, monkeypatch):
    monkeypatch.setattr(double_clicks, "SECONDS", 600)
    hindsight.client.banks.create(bank)
    return reverse("banks:add_document", args=[bank])


def stored(hindsight, bank):
    hindsight.settle(bank)
    return hindsight.client.documents.list(bank).total


def test_a_text_is_stored_once_and_again_from_a_form_that_was_opened_anew(client, add_url, hindsight, bank):
    def opened():
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(add_url).text)[1]
        return {"csrfmiddlewaretoken": token, "text": "The gateway listens on port 8443."}

    form = opened()
    first, second = client.post(add_url, form), client.post(add_url, form)
    assert (second.status_code, second["Location"]) == (302, first["Location"])
    assert second.cookies["messages"].value == first.cookies["messages"].value
    assert stored(hindsight, bank) == 1
    client.post(add_url, opened())
    assert stored(hindsight, bank) == 2


def test_the_script_sends_one_request(site, add_url, browser_page, hindsight, bank):
    posts = []
    browser_page.on("request", lambda request: request.method == "POST" and posts.append(request))
    browser_page.goto(site + add_url)
    browser_page.fill("[name=text]", "The gateway listens on port 8443.")
    sent = """button => [1, 2].map(() => {
        let passed = false;
        button.form.addEventListener("submit", (event) => (passed = !event.defaultPrevented), { once: true });
        button.click();
        return passed;
    })"""
    assert browser_page.locator("main button.primary").evaluate(sent) == [True, False]
    browser_page.get_by_text("Queued 1 document").wait_for()
    assert (len(posts), stored(hindsight, bank)) == (1, 1)


@pytest.fixture
def counted(settings, monkeypatch):
    """The middleware around a view that answers with the number of times that it ran."""
    it = SimpleNamespace(calls=0, status=302, now=0, entered=threading.Event(), before_answer=lambda: None)
    monkeypatch.setattr(double_clicks, "time", SimpleNamespace(monotonic=lambda: it.now))

    def view(request):
        it.calls += 1
        it.entered.set()
        it.before_answer()
        return HttpResponse(str(it.calls), status=it.status)

    def send(text="a", session="one"):
        cookie = f"{settings.CSRF_COOKIE_NAME}=c; {settings.SESSION_COOKIE_NAME}={session}"
        data = {"csrfmiddlewaretoken": "t" * 64, "text": text}
        return int(middleware(RequestFactory().post("/", data, headers={"Cookie": cookie})).text)

    middleware, it.send = double_clicks.ActOnce(view), send
    return it


def test_a_second_click_waits_for_the_answer_to_the_first(counted):
    release = threading.Event()
    counted.before_answer = release.wait
    with ThreadPoolExecutor() as pool:
        first = pool.submit(counted.send)
        counted.entered.wait()
        second = pool.submit(counted.send)
        release.set()
    assert (first.result(), second.result()) == (1, 1)


def test_only_the_same_browsers_latest_accepted_form_is_taken_for_a_repeat(counted):
    assert [counted.send(text) for text in "aaba"] == [1, 1, 2, 3]
    assert counted.send(session="another") == 4
    counted.now += double_clicks.SECONDS
    assert counted.send() == 5
    counted.status = 502
    assert [counted.send("c"), counted.send("c")] == [6, 7]
