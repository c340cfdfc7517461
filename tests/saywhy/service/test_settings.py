import stat

import pytest

from saywhy.errors import SaywhyError
from saywhy.service.credentials import Credentials, admin_token, load_credentials, save_credentials
from tests.support.services.fixtures import settings_in


def test_empty_values_are_unset_and_stray_space_is_dropped(tmp_path):
    settings = settings_in(tmp_path, SAYWHY_DATABASE_URL="", SAYWHY_PUBLIC_URL=" https://saywhy.example/\r\n")
    assert settings.database_url == f"sqlite:///{tmp_path}/saywhy.db"
    assert settings.public_url == "https://saywhy.example"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SAYWHY_RETENTION_DAYS", "0"),
        ("SAYWHY_RETENTION_DAYS", "90 days"),
        ("SAYWHY_LEASE_SECONDS", "nan"),
        ("SAYWHY_GITHUB_API_URL", "github.example/api/v3"),
        ("SAYWHY_PUBLIC_URL", "http://[::1"),
        ("SAYWHY_LOG_LEVEL", "loud"),
        ("SAYWHY_DEVICE", "tpu"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, name, value):
    with pytest.raises(SaywhyError, match=name):
        settings_in(tmp_path, **{name: value})


def test_the_environment_overrules_saved_credentials_part_by_part(tmp_path):
    settings = settings_in(tmp_path / "data", SAYWHY_WEBHOOK_SECRET="from the environment")
    save_credentials(settings, Credentials("1", "saved key", "saved secret"))
    assert load_credentials(settings) == Credentials("1", "saved key", "from the environment")
    assert "from the environment" not in repr((settings, load_credentials(settings)))


def test_secrets_are_kept_for_the_owner_alone(tmp_path):
    settings = settings_in(tmp_path / "data")
    save_credentials(settings, Credentials("1", "key", "secret"))
    assert admin_token(settings) == admin_token(settings) != admin_token(settings_in(tmp_path / "other"))
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (settings.data_dir, *settings.data_dir.iterdir())}
    assert modes == {"data": 0o700, "credentials.json": 0o600, "admin-token": 0o600}


def test_an_emptied_token_file_opens_nothing(tmp_path):
    (tmp_path / "admin-token").write_text("\n")
    with pytest.raises(SaywhyError, match="is empty"):
        admin_token(settings_in(tmp_path))
