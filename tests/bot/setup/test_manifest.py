import pytest

from bot.setup import manifest
from saywhy.errors import SaywhyError

ENTERPRISE = "https://git.corp.example/api/v3"


@pytest.mark.parametrize(
    ("api", "organisation", "expected"),
    [
        ("https://api.github.com", "", "https://github.com/settings/apps/new"),
        ("https://api.github.com", "acme", "https://github.com/organizations/acme/settings/apps/new"),
        ("https://api.acme.ghe.com", "", "https://acme.ghe.com/settings/apps/new"),
        ("https://api.corp.example:8443/api/v3", "", "https://api.corp.example:8443/settings/apps/new"),
    ],
)
def test_where_an_app_is_registered(api, organisation, expected):
    assert manifest.registration_url(api, organisation) == expected


@pytest.mark.parametrize("typed", [" acme ", "@acme", "github.com/acme", "https://git.corp.example/orgs/acme/"])
def test_an_organisation_as_people_give_it(typed):
    assert manifest.organisation_from(typed) == "acme"


@pytest.mark.parametrize("typed", ["Acme Inc", "acme/widgets", "../acme", "acme?x=1", "@", "a" * 40])
def test_what_is_no_organisation(typed):
    with pytest.raises(SaywhyError):
        manifest.organisation_from(typed)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (" bot.example ", "https://bot.example/webhook"),
        ("HTTPS://bot.example/", "https://bot.example/webhook"),
        ("http://10.0.0.5:8000", "http://10.0.0.5:8000/webhook"),
        ("https://relay.example/a1B2", "https://relay.example/a1B2"),
    ],
)
def test_a_webhook_address_as_people_give_it(typed, expected):
    assert manifest.webhook_from(typed, ENTERPRISE) == expected


@pytest.mark.parametrize(
    "typed", ["", "ftp://a.example", "my server", "a.example:port", "http://[", "localhost:8000", "[::1]", "0.0.0.0"]
)
def test_what_github_cannot_deliver_to(typed):
    with pytest.raises(SaywhyError):
        manifest.webhook_from(typed, ENTERPRISE)
