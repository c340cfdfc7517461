import json
import re

import jsonschema
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from saywhy.core.config.parsing import MAX_CONFIG_BYTES, config_schema, parse_config
from saywhy.core.config.schema import Config, Ignore, Rules
from saywhy.errors import ConfigError
from tests.support import ROOT

DOCS = ROOT / "docs"
TEXT = "mode: enforce\nrules:\n  subject-length: 50\n  wip: off\nignore:\n  authors: [jürgen]\n"
CONFIG = Config(mode="enforce", rules=Rules(subject_length=50, wip=False), ignore=Ignore(authors=("jürgen",)))


def error_of(data):
    with pytest.raises(ConfigError) as caught:
        parse_config(data.encode() if isinstance(data, str) else data, "team.yml")
    assert str(caught.value).startswith("team.yml is not a valid config")
    return caught.value


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        f"# Ours\n---\n{TEXT}merge:\n".replace("[jürgen]", "jürgen").encode(),
    ],
)
def test_a_file_as_people_save_it(data):
    assert parse_config(data, "team.yml") == CONFIG


@pytest.mark.parametrize("data", [b"", b"# nothing yet\n", b"---\n"])
def test_an_empty_file_is_the_defaults(data):
    assert parse_config(data, "team.yml") == Config()


@pytest.mark.parametrize(
    ("text", "report"),
    [
        ("strictnes: strict", "line 1: unknown key 'strictnes'; the nearest valid one is 'strictness'"),
        (
            "rules:\n  Subject_Length: 50",
            "line 2: unknown key 'rules.Subject_Length'; the nearest valid one is 'rules.subj",
        ),
        ("body-width: 72", "the nearest valid one is 'rules.body-width'"),
        ("mode: enforced", "'mode' must be advise, enforce or observe, not 'enforced'; did you mean 'enforce'?"),
        ("rules:\n  subject-length: 5", "must be true, false or a number from 20 to 1000, not '5'"),
        ("mode: advise\nmode: enforce", "line 2: 'mode' is given twice"),
        ("ignore:\n  patterns: ['(?=x)']", "not an RE2 expression"),
        ("rules:\n\twip: false", "spaces, not tabs"),
        ("rules: [wip]", "'rules' must hold lines of the form 'key: value'"),
        ("mode = enforce", "the file must hold lines of the form 'key: value'"),
        ("mode: !!python/object:os.system x", "line 1"),
        ("mode: !!bool x", "'mode' must be"),
        (r'mode: "\U00110000"', "out of range"),
        (r'mode: "\U99999999"', "out of range"),
        (f"%YAML 1.{'9' * 5000}\n---", "out of range"),
        (f"mode: 1{':1' * 400}.5", "'mode' must be"),
        ("mode:\xa0enforce\nrules:", "line 1 has a no-break space"),
        ("# our\xa0rules\nmoed: enforce", "config:\n  line 2: unknown key"),
        ("rules:\n  subject-length: '50'", "leave out the quotation marks"),
        ("a: &a [x]\nb: *a", "alias"),
        ("rules: " + "[" * 5000, "nests deeper"),
        ("#" * (MAX_CONFIG_BYTES + 1), "over the limit"),
        ("ignore:\n  authors: [jürgen]".encode("cp1252"), "save it as UTF-8"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_config_gets_a_report(text, report):
    assert report in str(error_of(text))


def test_every_problem_is_reported_at_once():
    assert len(str(error_of("mod: x\nstrictness: hard\nrules:\n  wipp: 1")).splitlines()) == 4


TAGS = [tag.replace("tag:yaml.org,2002:", "!!") + " " for tag in yaml.SafeLoader.yaml_constructors if tag]
PIECES = [*re.split(r"(\W)", TEXT), *"[]{}*&!?|>'\"-=%\\\0\x1b\u202e", *TAGS, "<<", "2027-13-01", "0x", ".nan", "1:1"]
KEYS = ["", "mode: ", "rules: ", "rules:\n ticket: ", "rules:\n conventional: ", "ignore:\n patterns: "]


@given(st.sampled_from(KEYS), st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["utf-8", "utf-16"]))
def test_any_file_gives_a_config_or_a_report(key, pieces, encoding):
    try:
        assert isinstance(parse_config((key + "".join(pieces)).encode(encoding), "team.yml"), Config)
    except ConfigError as error:
        assert str(error).replace("\n", "").isprintable()


def test_the_published_schema_is_current():
    assert (DOCS / "saywhy.schema.json").read_text() == config_schema(), "write config_schema() to that file"


def test_the_schema_and_the_loader_agree_on_the_manuals_examples():
    manual = (DOCS / "configuration.md").read_text() + (DOCS / "format.md").read_text()
    validator = jsonschema.Draft202012Validator(json.loads(config_schema()))
    for example in re.findall(r"```yaml\n(.*?)```", manual, re.DOTALL):
        assert (parse_config(example.encode(), "example") == Config()) == example.startswith("mode: advise  ")
        assert validator.is_valid(yaml.safe_load(example))
    assert not validator.is_valid({"rules": {"wipp": True}})
