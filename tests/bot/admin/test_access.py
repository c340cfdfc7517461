import pytest
from sqlalchemy import select, update

from bot.admin.access import COOKIE
from saywhy.service.credentials import ADMIN_TOKEN_FILE, admin_token
from saywhy.store import jobs
from saywhy.store.schema import sessions
from tests.bot.admin.support import Visitor, fail, pull
from tests.support.services import free_port
from tests.support.services.fixtures import settings_in


def routes(visitor, method):
    rules = visitor.app.url_map.iter_rules()
    found = [rule.rule for rule in rules if rule.rule.startswith("/admin") and method in rule.methods]
    assert len(found) > 5
    return [path for path in found if path not in ("/admin/sign-in", "/admin/sign-out")]


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Bearer wröng", "Basic YTpi"])
def test_no_page_is_open(visitor, header):
    for method in ("GET", "POST"):
        for path in routes(visitor, method):
            response = visitor.client.open(path, method=method, headers={"Authorization": header})
            assert (path, response.status_code) == (path, 401)
            assert "Sign in" in response.text and "Sign out" not in response.text


@pytest.mark.parametrize("token", ["", " ", "wrong", "wröng"])
def test_a_wrong_token_signs_nobody_in(visitor, token):
    response = visitor.sign_in(token)
    assert response.status_code == 401 and "not the admin token" in response.text
    assert "Set-Cookie" not in response.headers


def test_a_pasted_token_leads_back_to_the_page_that_was_asked_for(visitor, settings):
    assert 'name="next" value="/admin/queue?show=open"' in visitor.get("/admin/queue?show=open", 401)
    response = visitor.sign_in(f" {admin_token(settings)}\n", next="/admin/queue?show=open")
    assert response.location == "/admin/queue?show=open"
    assert "Recent checks" in visitor.get("/admin")


@pytest.mark.parametrize("target", ["https://other.example/admin/", "//other.example", "/admin/\r\nX: y", ""])
def test_signing_in_leads_nowhere_else(visitor, settings, target):
    assert visitor.sign_in(admin_token(settings), next=target).location == "/admin"


@pytest.mark.parametrize(("origin", "secure"), [("https://localhost", True), ("http://localhost", False)])
def test_the_cookie_is_guarded_and_neither_it_nor_the_token_is_stored(visitor, settings, database, origin, secure):
    visitor.client.post("/admin/sign-in", data={"token": admin_token(settings)}, headers={"Origin": origin})
    cookie = visitor.client.get_cookie(COOKIE, path="/admin")
    assert (cookie.http_only, cookie.same_site, cookie.secure) == (True, "Lax", secure)
    with database.connect() as connection:
        stored = str(connection.execute(select(sessions)).one())
    assert cookie.value not in stored and admin_token(settings) not in stored + cookie.value


@pytest.mark.usefixtures("either_settings")
def test_signing_out_ends_the_session_for_a_kept_cookie_too(admin):
    cookie = admin.client.get_cookie(COOKIE, path="/admin").value
    assert "Admin token" in admin.post("/admin/sign-out")
    admin.client.set_cookie(COOKIE, cookie, path="/admin")
    admin.get("/admin", 401)


def test_signing_out_works_from_a_tab_of_an_earlier_session(admin, settings):
    old = admin.csrf
    admin.sign_in(admin_token(settings))
    assert admin.client.post("/admin/sign-out", data={"csrf": old}).status_code == 303
    admin.get("/admin", 401)


def test_a_form_sent_after_the_session_ended_is_not_carried_out_by_signing_in(visitor, settings, database):
    fail(database, pull())
    page = visitor.client.post("/admin/queue/retry-all").text
    assert 'name="next" value="/admin/queue"' in page and "resend" not in page
    assert visitor.sign_in(admin_token(settings), next="/admin/queue/retry-all", resend="yes").location == "/admin/try"


@pytest.mark.parametrize(
    ("path", "status", "text"),
    [
        ("/", 200, "checks whether commit messages"),
        ("/admin/sign-in", 200, "Admin token"),
        ("/admin/sign-in/", 200, "Admin token"),
        ("/admin/queue/", 401, "Admin token"),
        ("/webhook", 405, "for GitHub"),
        ("/admin/sign-out", 405, "Open the admin pages"),
        ("/nothing", 404, "See whether saywhy is set up"),
    ],
)
def test_every_address_gets_a_page_that_leads_on(visitor, path, status, text):
    assert text in visitor.get(path, status)


@pytest.mark.usefixtures("either_settings")
def test_a_session_ends_in_time(admin, database):
    with database.begin() as connection:
        connection.execute(update(sessions).values(expires_at=0))
    admin.get("/admin", 401)


def test_a_new_admin_token_signs_everyone_out(admin, settings):
    (settings.data_dir / ADMIN_TOKEN_FILE).unlink()
    admin.get("/admin", 401)


def test_every_form_needs_this_sessions_csrf_token(admin, settings, database):
    fail(database, pull())
    other = Visitor(settings)
    other.sign_in(admin_token(settings))
    for path in routes(admin, "POST"):
        for fields in ({}, {"csrf": "é"}, {"csrf": other.csrf}):
            assert admin.client.post(path, data=fields).status_code == 403
    assert jobs.backlog(database).failed == 1


@pytest.mark.parametrize("site", ["cross-site", "same-site"])
def test_a_form_from_another_site_is_refused(admin, settings, site):
    fields = {"csrf": admin.csrf, "token": admin_token(settings)}
    for path in ("/admin/queue/retry-all", "/admin/sign-in"):
        assert admin.client.post(path, data=fields, headers={"Sec-Fetch-Site": site}).status_code == 403


def test_a_script_needs_only_the_token(visitor, settings, database):
    fail(database, pull())
    headers = {"Authorization": f"Bearer {admin_token(settings)}"}
    assert "GitHub answered 502" in visitor.client.get("/admin/queue", headers=headers).text
    assert visitor.client.post("/admin/queue/retry-all", headers=headers).status_code == 303
    assert jobs.backlog(database).queued == 1


@pytest.mark.usefixtures("either_settings")
def test_every_page_has_safe_headers(admin, settings):
    pages = [admin.client.get(path) for path in routes(admin, "GET")]
    for response in [*pages, Visitor(settings).client.get("/admin"), admin.client.get("/setup")]:
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
        assert response.headers["Cache-Control"] == "no-store"
        assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_a_database_that_is_away_gets_a_page_that_says_so(tmp_path):
    settings = settings_in(tmp_path, SAYWHY_DATABASE_URL=f"postgresql://me:hunter2@127.0.0.1:{free_port()}/saywhy")
    response = Visitor(settings).sign_in(admin_token(settings))
    assert response.status_code == 503 and "database does not answer" in response.text
    assert "hunter2" not in response.text
