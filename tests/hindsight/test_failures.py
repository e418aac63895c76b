"""Every way in which a request can fail has its own error, whose message says what to change."""

import pytest

from dashboard.hindsight import Client, errors


def failure(client):
    with pytest.raises(errors.HindsightError) as caught:
        client.check()
    return caught.value


def test_five_common_faults_get_five_messages_that_name_what_to_change(hindsight, proxy, proxied):
    with Client(hindsight.url, "not-the-key") as stranger, Client(f"{hindsight.url}/v1", hindsight.token) as suffixed:
        found = {"token": failure(stranger), "suffix": failure(suffixed)}
    proxy.status(500, {"detail": "connection to the database was lost"})
    found["crash"] = failure(proxied)
    proxy.html()
    found["html"] = failure(proxied)
    proxy.down()
    found["closed"] = failure(proxied)

    assert {name: type(error) for name, error in found.items()} == {
        "token": errors.Unauthorized,
        "suffix": errors.NotHindsight,
        "crash": errors.ServerFault,
        "html": errors.NotHindsight,
        "closed": errors.Unreachable,
    }
    assert len({str(error) for error in found.values()}) == 5
    assert "HINDSIGHT_API_TOKEN" in str(found["token"])
    assert "not-the-key" not in str(found["token"])
    assert f"Set HINDSIGHT_API_URL to {hindsight.url}." in str(found["suffix"])
    assert "database was lost" in str(found["crash"])
    assert "HINDSIGHT_API_URL" in str(found["html"])
    assert "HINDSIGHT_API_URL" in str(found["closed"])


@pytest.mark.parametrize(
    ("fault", "kind", "words"),
    [
        (lambda proxy: proxy.cut_off(), errors.NotHindsight, "cut off"),
        (lambda proxy: proxy.drop(), errors.Unreachable, "cut off"),
        (lambda proxy: proxy.status(429), errors.Overloaded, "too busy"),
        (lambda proxy: proxy.status(502), errors.Unreachable, "proxy"),
        (lambda proxy: proxy.status(404, {"detail": "Not Found"}), errors.NotHindsight, "no such route"),
        (lambda proxy: proxy.status(302, headers={"Location": proxy.url + "/login"}), errors.NotHindsight, "redirects"),
        (lambda proxy: proxy.without("banks"), errors.NotHindsight, "lacks the field “banks”"),
        (lambda proxy: proxy.rewrite(lambda _: {"banks": 7}), errors.NotHindsight, "wrong kind"),
        (lambda proxy: proxy.rewrite(lambda _: [1]), errors.NotHindsight, "not the JSON object"),
    ],
)
def test_a_broken_answer_is_a_named_error(proxy, proxied, fault, kind, words):
    fault(proxy)
    with pytest.raises(kind, match=words):
        proxied.banks.list()


def test_a_slow_server_is_given_up_on(proxy, proxied):
    proxy.slow(60)
    with pytest.raises(errors.Timeout, match=r"0\.2 s"):
        proxied.within(0.2).banks.list()


def test_a_token_that_the_server_echoes_is_masked(proxy, proxied):
    proxy.status(500, {"detail": f"could not check {proxy.token}"})
    assert proxy.token not in str(failure(proxied))


def test_unknown_fields_are_ignored(proxy, proxied, bank):
    proxied.knowledge.create_folder(bank, "Guides")
    proxy.extra()
    assert [node.name for node in proxied.knowledge.tree(bank)] == ["Guides"]


def test_a_read_is_repeated_after_a_passing_fault(proxy, proxied, bank):
    proxied.knowledge.create_folder(bank, "Guides")
    proxy.status(503, path="/tree", times=1)
    proxy.drop(path="/tree", times=1)
    assert len(proxied.knowledge.tree(bank)) == 1


def test_a_write_whose_answer_was_lost_is_not_repeated(proxy, proxied, bank):
    proxy.drop(path="/folders", after=True)
    with pytest.raises(errors.Unreachable):
        proxied.knowledge.create_folder(bank, "Guides")
    assert len(proxied.knowledge.tree(bank)) == 1


def test_a_tree_that_answers_404_once_is_never_taken_for_an_empty_bank(proxy, proxied, bank):
    for number in range(5):
        proxied.knowledge.create_page(bank, f"Page {number}", "What is it?")
    proxy.status(404, {"detail": "Not Found"}, path="/tree", times=1)
    assert len(proxied.knowledge.tree(bank)) == 5

    proxy.status(404, {"detail": "Not Found"}, path="/tree")
    with pytest.raises(errors.NotHindsight):
        proxied.knowledge.tree(bank)


@pytest.mark.parametrize("url", ["", "localhost:8888", "ftp://localhost", "http://[", "http://localhost:port"])
def test_a_malformed_url_fails_the_first_call(url):
    with Client(url) as client:
        assert "HINDSIGHT_API_URL" in str(failure(client))
