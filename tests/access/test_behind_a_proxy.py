"""The dashboard under a path prefix, behind a real nginx that speaks TLS, in a real browser."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.access.conftest import PASSWORD
from tests.support import processes, services
from tests.support.browser import assert_accessible
from tests.support.servers import CHECKOUT

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
http {
    access_log off;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    server { listen 127.0.0.1:%d ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem; %s }
}
"""


@pytest.fixture
def published(tmp_path, hindsight):
    """The dashboard's process, its public address, and nginx set up as the manual says."""
    port = processes.free_port()
    public = f"https://localhost:{port}/memory"
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key.pem -out cert.pem"
    subprocess.run(
        [services.executable("openssl"), *certificate.split()], cwd=tmp_path, check=True, capture_output=True
    )
    with processes.serve(env=processes.environment(tmp_path, hindsight, DASHBOARD_PUBLIC_URL=public)) as web:
        location = re.search(r"```nginx\n(.*?)```", (CHECKOUT / "docs/access.md").read_text(), re.S)[1]
        (tmp_path / "nginx.conf").write_text(NGINX % (port, location.replace("http://127.0.0.1:8000", web.url)))
        options = ["-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]
        with processes.Process(*options, program=[services.executable("nginx")], env={}) as nginx:
            nginx.answers_at(port)
            yield web, public


def choose_password(page):
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    page.keyboard.press("Enter")


def open_from_menu(page, entry):
    page.locator("header .menu > summary").click()
    page.locator("header").get_by_text(entry).click()


def test_a_team_is_set_up_through_the_proxy(published, new_page):
    web, public = published
    admin = new_page(ignore_https_errors=True)
    strays = []
    admin.on("response", lambda seen: (seen.status >= 400 or not seen.url.startswith(public)) and strays.append(seen))

    admin.goto(web.wait_for(rf"{public}/first-run/\S+")[0])
    assert_accessible(admin)
    admin.get_by_label("Username").fill("boss")
    choose_password(admin)
    admin.wait_for_url(f"{public}/")
    assert {(cookie["secure"], cookie["path"]) for cookie in admin.context.cookies()} == {(True, "/memory/")}

    open_from_menu(admin, "People")
    assert_accessible(admin)
    admin.get_by_label("Username").fill("reader")
    admin.keyboard.press("Enter")
    link = admin.locator("#secret").inner_text()
    assert_accessible(admin)

    reader = new_page(ignore_https_errors=True, java_script_enabled=False, viewport={"width": 390, "height": 800})
    reader.goto(link)
    choose_password(reader)
    reader.wait_for_url(f"{public}/")
    open_from_menu(reader, "Sign out")
    reader.wait_for_url(f"{public}/login/")
    reader.goto(f"{public}/account/")
    reader.get_by_label("Username").fill("reader")
    reader.get_by_label("Password").fill(PASSWORD)
    reader.keyboard.press("Enter")
    expect(reader.get_by_role("heading", name="API tokens")).to_be_visible()

    open_from_menu(admin, "Password and tokens")
    admin.get_by_label("Name", exact=True).fill("nightly")
    admin.keyboard.press("Enter")
    expect(admin.locator("#secret")).to_contain_text("hsd_")
    assert_accessible(admin)
    open_from_menu(admin, "Audit log")
    expect(admin.get_by_text("Added reader as viewer.")).to_be_visible()
    assert_accessible(admin)
    for path in ("/", "/repos/", "/explore/", "/templates/", "/search/"):
        admin.goto(public + path)
        assert not re.findall(r'(?:href|src|action|hx-get|hx-post)="(/(?!memory/)[^"]*)"', admin.content())
    assert not strays


def test_the_proxy_may_strip_the_prefix_and_plain_http_is_sent_to_tls(published):
    web, public = published
    proxied = {"Host": public.split("/")[2]}
    for path in ("/memory/people/", "/people/"):
        answer = web.http.get(path, headers=proxied)
        assert answer.headers["location"] == "/memory/login/?next=%2Fmemory%2Fpeople%2F"
        assert "max-age" in answer.headers["strict-transport-security"]
    assert web.http.get("/memory/people/").headers["location"] == f"{public}/people/"
    assert web.http.get("/healthz").status_code == 200


def test_djangos_deployment_check_is_clean(tmp_path):
    env = processes.environment(tmp_path, DASHBOARD_PUBLIC_URL="https://memory.example")
    done = processes.command("check", "--deploy", "--fail-level=WARNING", program=processes.MANAGE, env=env)
    assert (done.returncode, "no issues" in done.stdout) == (0, True), done.stderr
