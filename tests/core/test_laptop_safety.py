from django.test import Client


def test_another_host_name_is_refused(client, connection):
    response = client.get("/server/", headers={"Host": "rebound.example"})
    assert (response.status_code, "DASHBOARD_ALLOWED_HOSTS" in response.text) == (400, True)


def test_a_post_without_the_csrf_token_changes_nothing(connection):
    response = Client(enforce_csrf_checks=True).post("/server/switch/", {"to": "automatic"})
    assert (response.status_code, "Nothing was changed" in response.text) == (403, True)


def test_screens_and_errors_forbid_foreign_and_inline_script(client, connection):
    for path in ("/server/", "/nowhere/"):
        policy = client.get(path)["Content-Security-Policy"]
        assert "script-src 'self';" in policy
        assert "unsafe" not in policy
