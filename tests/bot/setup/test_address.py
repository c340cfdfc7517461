import pytest

from bot.setup.address import webhook_address
from saywhy.errors import SaywhyError

GITHUB = "https://api.github.com"
ENTERPRISE = "https://git.corp.example/api/v3"
PRIVATE = ["192.168.1.20:8000", "http://10.0.0.5", "http://100.64.0.1", "[fd00::1]", "nas.local", "https://buildbox"]


@pytest.mark.parametrize(
    "typed",
    [
        " bot.example ",
        "HTTPS://bot.example/",
        "https//bot.example",
        "https:/bot.example",
        "https:bot.example",
        "https://https://bot.example",
        "<https://bot.example>",
        "//bot.example",
        "bot.example/webhook/",
        "bot.example//Webhooks",
        "bot.example/webhook/webhook",
        "https://bot.example/setup?token=secret",
        "https://bot.example/setup/confirm?token=secret#top",
        "https://bot.example/admin/queue",
    ],
)
def test_common_slips_are_corrected(typed):
    assert webhook_address(typed, GITHUB) == ("https://bot.example/webhook", [])


@pytest.mark.parametrize(
    ("typed", "url", "warning"),
    [
        ("https://relay.example/a1B2?key=1", "https://relay.example/a1B2?key=1", "must send /a1B2 there"),
        ("bot.example/saywhy/setup?token=secret", "https://bot.example/saywhy/webhook", "must send /saywhy/webhook"),
        ("http://bot.example", "http://bot.example/webhook", "unencrypted"),
    ],
)
def test_an_address_that_may_be_right_is_kept_with_a_warning(typed, url, warning):
    address = webhook_address(typed, GITHUB)
    assert address.url == url and warning in address.warnings[0]


@pytest.mark.parametrize("api", [GITHUB, ENTERPRISE])
@pytest.mark.parametrize(
    "typed",
    [
        *("", "asdf", "my server", "ftp://a.example", "a.example:port", "http://[", "a..example", "192.168.1"),
        *("me@bot.example", "/webhook", "localhost:8000", "[::1]", "0.0.0.0", "http://127.0.0.1:8000/setup?token=x"),
    ],
)
def test_what_no_github_can_deliver_to_is_refused(typed, api):
    with pytest.raises(SaywhyError):
        webhook_address(typed, api)


@pytest.mark.parametrize("typed", PRIVATE)
def test_only_an_enterprise_server_may_reach_a_private_address(typed):
    with pytest.raises(SaywhyError, match="GitHub cannot reach"):
        webhook_address(typed, GITHUB)
    assert "private address" in webhook_address(typed, ENTERPRISE).warnings[0]


def test_a_repositorys_address_is_refused():
    with pytest.raises(SaywhyError, match="GitHub's own address"):
        webhook_address("https://github.com/acme/widgets", GITHUB)
