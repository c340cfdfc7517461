"""The service's settings, all from SAYWHY_* environment variables."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs

from saywhy.errors import SaywhyError

EMBEDDED_BROKER = "filesystem://"


@dataclass(frozen=True)
class Settings:
    data_dir: Path
    database_url: str = field(repr=False)
    broker_url: str = field(repr=False)
    github_api_url: str
    public_url: str | None
    device: str
    retention_days: float
    lease_seconds: float
    job_seconds: float
    retrain_days: float | None
    """The days between scheduled retrains, or None if there is no schedule."""
    retrain_minutes: float
    log_level: str
    environment: Mapping[str, str] = field(repr=False)
    """Every SAYWHY_* variable that is set. Secrets are read from it by `saywhy.service.credentials` alone."""

    @classmethod
    def from_environment(cls, environment: Mapping[str, str] = os.environ) -> "Settings":
        # Compose and Kubernetes pass unset variables as empty strings, and secret files end in a newline.
        values = {k: v.strip() for k, v in environment.items() if k.startswith("SAYWHY_") and v.strip()}
        data_dir = Path(values.get("SAYWHY_DATA_DIR") or platformdirs.user_data_dir("saywhy"))
        data_dir = data_dir.expanduser().absolute()
        return cls(
            data_dir=data_dir,
            database_url=values.get("SAYWHY_DATABASE_URL", f"sqlite:///{data_dir / 'saywhy.db'}"),
            broker_url=values.get("SAYWHY_BROKER_URL", EMBEDDED_BROKER),
            github_api_url=_web_address(values, "SAYWHY_GITHUB_API_URL") or "https://api.github.com",
            public_url=_web_address(values, "SAYWHY_PUBLIC_URL"),
            device=_choice(values, "SAYWHY_DEVICE", "cpu", "gpu"),
            retention_days=_positive(values, "SAYWHY_RETENTION_DAYS", 90),
            lease_seconds=_positive(values, "SAYWHY_LEASE_SECONDS", 20),
            job_seconds=_positive(values, "SAYWHY_JOB_SECONDS", 300),
            retrain_days=_positive(values, "SAYWHY_RETRAIN_DAYS", 1) if "SAYWHY_RETRAIN_DAYS" in values else None,
            retrain_minutes=_positive(values, "SAYWHY_RETRAIN_MINUTES", 60),
            log_level=_choice(values, "SAYWHY_LOG_LEVEL", "info", "debug", "warning", "error").upper(),
            environment=values,
        )

    def private_dir(self, name: str = "") -> Path:
        """Return the data folder or a folder in it. It is created so that only its owner can open it."""
        path = self.data_dir / name
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SaywhyError(f"cannot create {path}: {error.strerror}. Set SAYWHY_DATA_DIR.") from error
        return path


def _web_address(values: Mapping[str, str], name: str) -> str | None:
    if name not in values:
        return None
    if not re.fullmatch(r"https?://([^\s/\[\]]+|\[[0-9a-f:]+\](:\d+)?)(/\S*)?", values[name], re.IGNORECASE):
        raise SaywhyError(f"{name} must be an address that starts with https:// or http://")
    return values[name].rstrip("/")


def _choice(values: Mapping[str, str], name: str, default: str, *others: str) -> str:
    if (value := values.get(name, default).lower()) not in (default, *others):
        raise SaywhyError(f"{name} is {values[name]!r}; it must be one of {', '.join((default, *others))}")
    return value


def _positive(values: Mapping[str, str], name: str, default: float) -> float:
    try:
        number = float(values.get(name, default))
    except ValueError:
        number = 0
    if not 0 < number < float("inf"):
        raise SaywhyError(f"{name} is {values[name]!r}; it must be a number above 0")
    return number
