import pytest

from saywhy.core.commit import Commit
from saywhy.core.config.layering import ConfigFile, ConfigUnavailable, load_layers
from saywhy.core.config.parsing import parse_config
from saywhy.core.judge import judge

EXTENDS = "extends: acme/.github\n"


def load(own, shared=None, *, is_private=False, encoding="utf-8"):
    def read(named):
        if shared is None:
            raise ConfigUnavailable("It is gone.")
        return ConfigFile("shared.yml", shared.encode(), is_private)

    return load_layers(ConfigFile("own.yml", own.encode(encoding)), read, "enforce")


def test_sections_merge_by_key_and_other_values_are_replaced():
    loaded = load(
        f"{EXTENDS}mode: advise\nrules: {{scope: {{required: true}}}}\nignore: {{labels: [own]}}\nseverity:\n",
        "mode: enforce\nrules: {signoff: true, scope: {one-of: [a]}}\nignore: {labels: [x], authors: [y]}\n"
        "severity: {why: warning}\nextends: .github",
    )
    expected = "rules: {signoff: true, scope: {required: true}}\nignore: {labels: [own], authors: [y]}\n"
    assert loaded.config == parse_config(f"{EXTENDS}{expected}severity: {{why: warning}}".encode(), "")
    assert [loaded.origins.get(key) for key in ("mode", "rules.signoff", "rules.why")] == [
        "own.yml",
        "shared.yml",
        None,
    ]


def test_a_file_without_extends_takes_nothing():
    assert load("strictness: strict", "mode: enforce").config.mode == "advise"


@pytest.mark.parametrize("name", ["acme/rules", "acme/.github@v1", "https://example.com/acme/.github", "../.github"])
def test_nothing_else_can_be_extended(name):
    assert "line 1: 'extends' must be the owner's .github repository" in load(f"extends: {name}", "").error


@pytest.mark.parametrize("address", ["javascript:alert(1)", "CONTRIBUTING.md", "'https://a.example/>) @all'"])
def test_the_guidelines_must_be_a_web_address(address):
    assert "must be an address that starts with https://" in load(f"guidelines: {address}").error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("own", "shared", "mode"),
    [
        ("mode: enforce\nrules: [", None, "enforce"),
        ("# mode: enforce\nrules: [", None, "advise"),
        ("mode: observe\nrules: [", None, "observe"),
        (f"{EXTENDS}rules: [", "mode: enforce", "enforce"),
        (f"{EXTENDS}rules: [", "", "advise"),
        (f"{EXTENDS}rules: [", None, "enforce"),
        (EXTENDS, "mode: enforce\nrules: [", "enforce"),
        (f"{EXTENDS}mode: advise", "mode: enforce\nrules: [", "advise"),
        (EXTENDS, None, "enforce"),
        (f"{EXTENDS}mode: observe", None, "observe"),
    ],
)
def test_a_config_that_cannot_be_used_keeps_its_mode(own, shared, mode, encoding):
    loaded = load(own, shared, encoding=encoding)
    assert (bool(loaded.error), loaded.config.mode) == (True, mode)


@pytest.mark.parametrize("is_private", [True, False])
@pytest.mark.parametrize(
    "rules",
    [
        "scope: {one-of: [nightjar]}",
        "conventional: [nightjar]",
        "ticket: 'nightjar-\\d+'",
        "body: {required: true, advice: Ask the nightjar team.}",
    ],
)
def test_a_private_setting_is_applied_but_not_quoted(rules, is_private):
    loaded = load(EXTENDS, f"rules: {{{rules}}}", is_private=is_private)
    verdict = loaded.without_private_texts(judge([Commit("feat(cache): add a limit")], loaded.config, None)[0])
    assert (verdict.has_error, "nightjar" in str(verdict)) == (True, not is_private)
