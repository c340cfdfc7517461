"""Give the subject of a job a readable name and a link to GitHub."""

from typing import NamedTuple
from urllib.parse import quote

import msgspec

from bot.setup.manifest import web_url
from bot.web.service import service
from saywhy.service.jobs import Command, Payload, Rerun


class GitHubLink(NamedTuple):
    name: str
    url: str | None = None


def place_of(repository: str, subject: str, payload: str | None = None) -> GitHubLink:
    """Return where a job's subject is on GitHub. For a command or a re-run, that is read from the payload."""
    home = f"{web_url(service().settings.github_api_url)}/{quote(repository)}"
    match payload and msgspec.json.decode(payload, type=Payload):
        case Command(number=number, comment_id=comment_id):
            anchor = f"#issuecomment-{comment_id}" if comment_id else ""
            return GitHubLink(f"command on pull request #{number}", f"{home}/pull/{number}{anchor}")
        case Rerun(head_sha=sha):
            return GitHubLink(f"re-run on {sha[:7]}", f"{home}/commit/{quote(sha)}")
    match subject.split(":"):
        case ["pull_request", _, name]:
            return GitHubLink(f"pull request #{name}", f"{home}/pull/{quote(name)}")
        case ["push" | "merge_group" as kind, _, sha, *_]:
            return GitHubLink(f"{kind.replace('_', ' ')} {sha[:7]}", f"{home}/commit/{quote(sha)}")
        case ["statuses", *_]:
            return GitHubLink("commit statuses", home)
    return GitHubLink(subject.partition(":")[0], home)
