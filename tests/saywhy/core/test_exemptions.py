import pytest

from saywhy.core.change import FileChange
from saywhy.core.commit import Commit
from saywhy.core.config.parsing import parse_config
from saywhy.core.judge import judge
from saywhy.errors import ConfigError

RULES = "rules: {signoff: true, full-stop: true}\n"


def verdict(exemption, message="docs: describe the cache.", paths=None, **author):
    config = parse_config(f"{RULES}exempt:\n  {exemption}".encode(), "team.yml")
    change = paths and tuple(
        FileChange(path.rpartition(">")[2], "modified", previous_path=path.rpartition(">")[0] or None) for path in paths
    )
    return judge([Commit(message, **author)], config, None, changes=lambda _: [change])[0]


def rules(*args, **options):
    return {finding.rule for finding in verdict(*args, **options).findings}


@pytest.mark.parametrize(
    ("exemption", "facts", "is_exempt"),
    [
        ("{types: [chore, Docs]}", {}, True),
        ("{types: docs}", {"message": "Describe the docs."}, False),
        ("{types: [chore], authors: [ada]}", {"author": "Ada"}, True),
        ("{authors: [ada]}", {"email": "12+ada@users.noreply.github.com"}, True),
        ("{authors: ['*@acme.example']}", {"email": "ada@example.com"}, False),
        *[
            (f"{{paths: ['{glob}']}}", {"paths": ["docs/a/b.md"]}, True)
            for glob in ("docs", "/docs/", "docs/**", "*.md")
        ],
        ("{paths: ['**/*.md']}", {"paths": ["README.md"]}, True),
        ("{paths: [docs]}", {"paths": ["docs-site/app.py"]}, False),
        ("{paths: [docs]}", {"paths": ["docs/a.md", "app.py"]}, False),
        ("{paths: [docs]}", {"paths": ["auth.py>docs/auth.py"]}, False),
        ("{paths: ['*']}", {"paths": None}, False),
        ("{paths: ['*']}", {"paths": ()}, False),
    ],
)
def test_an_exemption_lifts_one_rule_and_leaves_the_others(exemption, facts, is_exempt):
    assert rules(f"signoff: {exemption}", **facts) == ({"full-stop"} if is_exempt else {"full-stop", "signoff"})


def test_a_suggestion_does_not_apply_the_lifted_rule():
    assert verdict("signoff: {types: [docs]}").suggestion.text == "docs: describe the cache"


def test_a_rule_that_is_checked_first_can_be_lifted_too():
    assert rules("fixup: {authors: [ada]}", "fixup! Add a cache", author="bob") == {"fixup"}
    assert rules("fixup: {authors: [ada]}", "fixup! Add a cache", author="ada") == set()


def test_a_mistyped_key_is_reported():
    with pytest.raises(ConfigError, match=r"line 3: unknown key 'exempt\.why\.path'; .* 'exempt\.why\.paths'"):
        verdict("why: {path: [docs]}")
