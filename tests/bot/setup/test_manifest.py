import pytest

from bot.setup import manifest
from saywhy.errors import SaywhyError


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
