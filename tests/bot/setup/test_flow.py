import html
import json
import re

import pytest
import requests

from bot.app import create_app
from bot.setup.link import setup_link
from bot.welcome import welcome
from saywhy.service.credentials import CREDENTIALS_FILE, Credentials, load_credentials
from saywhy.store import workers
from tests.support.services.fixtures import migrated_database, settings_in
from tests.support.standin import StandIn, webhooks
from tests.support.standin.routes.registration import add_web_pages
from tests.support.standin.server import MANIFEST


class Flow:
    def __init__(self, hub, folder, **more):
        self.settings = settings_in(folder, SAYWHY_GITHUB_API_URL=hub.url, **more)
        migrated_database(self.settings).dispose()
        self.client = create_app(self.settings).test_client()
        self.link = setup_link(self.settings, "")

    def submit(self, headers=None, **fields):
        fields = {"token": self.link.partition("=")[2], "webhook": "bot.example", **fields}
        return self.client.post("/setup", data=fields, headers=headers, follow_redirects=True)

    def deliver(self, delivery):
        return self.client.post("/webhook", data=delivery.body, headers=delivery.headers).status_code

    def register(self, **options):
        """Go as far as GitHub, and give the address that it sends the browser back to."""
        page = self.submit(**options).text
        action, posted = (html.unescape(re.search(f'{name}="([^"]+)"', page)[1]) for name in ("action", "value"))
        return requests.post(action, {"manifest": posted}, allow_redirects=False).headers["Location"]


@pytest.fixture
def hub():
    with StandIn() as started:
        add_web_pages(started)
        yield started


@pytest.fixture
def flow(hub, tmp_path):
    return Flow(hub, tmp_path / "data")


@pytest.mark.parametrize("organisation", ["", "an-organisation-with-a-very-long-name"])
def test_it_registers_app_yml_and_stores_the_credentials(hub, flow, organisation):
    response = flow.client.get(flow.register(organisation=organisation))
    assert response.location == f"{hub.url}/apps/{hub.slug}/installations/new"
    posted = hub.state["manifest"]
    assert hub.state["owner"] == (organisation or None)
    assert {key: posted[key] for key in MANIFEST} == {**MANIFEST, "name": posted["name"]}
    assert posted["hook_attributes"]["url"] == "https://bot.example/webhook"
    assert flow.link.partition("=")[2] not in json.dumps(posted)
    assert load_credentials(flow.settings) == Credentials(str(hub.app_id), hub.private_key, hub.webhook_secret)
    assert (flow.settings.data_dir / CREDENTIALS_FILE).stat().st_mode & 0o777 == 0o600


def test_write_access_to_contents_is_asked_for_only_when_chosen(hub, flow):
    assert "checked" not in flow.client.get(flow.link).text
    assert "checked" in flow.submit(reword="on", webhook="").text  # the choice survives an error
    flow.register(reword="on")
    assert hub.state["manifest"]["default_permissions"] == {**MANIFEST["default_permissions"], "contents": "write"}


def test_once_set_up_it_is_closed_and_the_link_stays_dead(hub, flow):
    callback = flow.register()
    flow.client.get(callback)
    assert [r.status_code for r in (flow.client.get(flow.link), flow.submit(), flow.client.get(callback))] == [404] * 3
    assert setup_link(flow.settings, "") is None
    (flow.settings.data_dir / CREDENTIALS_FILE).unlink()
    assert [flow.client.get(address).status_code for address in (flow.link, callback)] == [403, 403]


@pytest.mark.parametrize("setting", ["SAYWHY_APP_ID", "SAYWHY_WEBHOOK_SECRET"])
def test_any_credential_in_the_settings_closes_it(hub, tmp_path, setting):
    flow = Flow(hub, tmp_path, **{setting: "7"})
    assert flow.link is None and flow.client.get("/setup?token=").status_code == 404


@pytest.mark.parametrize("secret", ["", "wrong", "wröng"])
def test_each_step_needs_its_secret(hub, flow, secret):
    callback = flow.register().partition("&state=")[0]
    assert flow.client.get(f"/setup?token={secret}").status_code == 403
    assert flow.submit(token=secret).status_code == 403
    assert flow.client.get(f"{callback}&state={secret}").status_code == 403
    assert hub.calls == []


def test_a_mistake_in_the_form_keeps_what_was_typed(flow):
    response = flow.submit(organisation='Acme "Inc"')
    assert response.status_code == 400 and "such as acme" in response.text
    assert 'value="Acme &#34;Inc&#34;"' in response.text and 'value="bot.example"' in response.text


def test_behind_a_proxy_it_uses_the_public_addresses(hub, tmp_path):
    flow = Flow(hub, tmp_path, SAYWHY_PUBLIC_URL="https://bot.example/")
    assert 'value="https://bot.example/webhook"' in flow.client.get(flow.link).text
    assert flow.register(headers={"Origin": "https://bot.example"}).startswith("https://bot.example/setup/callback?")


def test_when_github_fails_a_reload_finishes_and_the_code_is_told_to_nobody(hub, flow, caplog):
    callback = flow.register()
    hub.fail(502, "conversions")
    response = flow.client.get(callback)
    assert response.status_code == 409 and "Reload this page" in response.text
    logged = [record.getMessage() for record in caplog.records if record.name != "werkzeug"]
    assert hub.state["code"] not in response.text + str(logged)
    assert flow.client.get(callback).status_code == 303


def test_a_spent_or_missing_code_leaves_set_up_open(hub, flow):
    callback = flow.register()
    code = hub.state.pop("code")
    assert "over an hour old" in flow.client.get(callback).text
    page = flow.client.get(callback.replace(code, "../..")).text
    assert "sent no code" in page and flow.link.partition("=")[2] not in page
    flow.link = re.search('href="([^"]+)">Start set-up again', page)[1]
    assert flow.client.get(flow.link).status_code == 200
    assert flow.client.get(flow.register()).status_code == 303


def test_the_final_address_is_shown_before_anything_goes_to_github(hub, flow):
    page = flow.submit(webhook=f"https//bot.example{flow.link}").text
    assert 'id="webhook">https://bot.example/webhook<' in page and not hub.state


def test_a_used_link_and_a_restart_both_lead_to_the_install_page(hub, flow):
    callback = flow.register()
    install_page = flow.client.get(callback).location
    for address in (flow.link, callback, "/"):
        assert f'href="{install_page}"' in flow.client.get(address).text
    assert install_page in welcome(flow.settings, "")


def test_the_front_page_follows_set_up_to_the_first_delivery(hub, flow):
    installed = hub.delivery("installation", webhooks.installation(hub.repository(), "created"))
    page = flow.client.get("/").text
    assert "not set up yet" in page and flow.link.partition("=")[2] not in page
    for _ in range(2):  # the second App does not inherit the first one's deliveries
        flow.client.get(flow.register())
        assert "No delivery has arrived" in flow.client.get("/").text
        assert flow.deliver(installed._replace(body=b"{}")) == 401
        assert "signature did not match" in flow.client.get("/").text
        assert flow.deliver(installed) == 202
        workers.beat(migrated_database(flow.settings), workers.Worker("box-1", "model", None))
        page = flow.client.get("/").text
        assert "It is set up" in page and "first delivery has arrived" in page and "acme" not in page
        (flow.settings.data_dir / CREDENTIALS_FILE).unlink()
        flow.link = setup_link(flow.settings, "")


def test_an_app_that_comes_with_no_webhook_secret_is_given_one(hub, flow):
    hub.state["no_secret"] = True
    assert flow.client.get(flow.register()).status_code == 303
    assert load_credentials(flow.settings).webhook_secret == hub.state["hook"]["secret"]
    assert len(hub.state["hook"]["secret"]) == 64
