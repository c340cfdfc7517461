"""What a job's subject is called, and where it is on GitHub."""

from typing import NamedTuple
from urllib.parse import quote

from bot.setup.manifest import web_url
from bot.web.service import service


class Place(NamedTuple):
    name: str
    url: str | None = None


def place_of(repository: str, subject: str) -> Place:
    home = f"{web_url(service().settings.github_api_url)}/{quote(repository)}"
    match subject.split(":"):
        case ["pull_request", _, number]:
            return Place(f"pull request #{number}", f"{home}/pull/{quote(number)}")
        case ["push" | "merge_group" as kind, _, sha, *_]:
            return Place(f"{kind.replace('_', ' ')} {sha[:7]}", f"{home}/commit/{quote(sha)}")
    return Place(subject.partition(":")[0])
