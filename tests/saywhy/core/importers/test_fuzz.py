"""Whatever another linter's config holds, the result is a valid config that can judge a message."""

from hypothesis import given
from hypothesis import strategies as st

from saywhy.core.commit import Commit
from saywhy.core.config.parsing import parse_config
from saywhy.core.importers import commit_check, commitlint, gitlint
from saywhy.core.importers.conversion import as_yaml
from saywhy.core.judge import judge

TEXTS = st.sampled_from(
    ["", " ", "0", "-1", "9" * 30, "50", "true", "false", "all", "T1,B6", "CT1,CC1,CC2,CC3", "(", "(?=x)", "a|b", "^",
     ".", "\\", "*", "x" * 600, "a\nb", "\0", "\x85", "\ud800", "é", "lower-case", "Signed-off-by:", "(?i)x", "\\Q"]
)  # fmt: skip
VALUES = st.recursive(
    TEXTS | st.none() | st.booleans() | st.integers(-2, 120) | st.floats(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["scopes", "cases", "delimiters", "check", "regex"]), inner, max_size=2)
    ),
    max_leaves=4,
)
KINDS = ["empty", "enum", "case", "min-length", "max-length", "max-line-length", "full-stop", "leading-blank"]
COMMITLINT_RULES = [
    *(f"{part}-{kind}" for part in ("type", "scope", "subject", "header", "body", "footer") for kind in KINDS),
    *("references-empty", "signed-off-by", "trailer-exists", "scope-delimiter-style", "header-trim"),
]
GITLINT_KEYS = ["regex", "ignore", "contrib", "line-length", "min-length", "words", "files", "types"]


def assert_usable(conversion):
    config = parse_config(as_yaml(conversion.settings()).encode(), "converted")
    (verdict,) = judge([Commit("Feat(a, B): Adding it.\nso\tthat\n\nCloses #1", email="a@b")], config, None)
    assert bool(verdict.findings) == (verdict.outcome == "flagged")


@given(
    st.dictionaries(
        st.sampled_from(COMMITLINT_RULES),
        st.tuples(st.integers(0, 2), st.sampled_from(["always", "never"]), VALUES).map(list) | VALUES,
        max_size=4,
    )
)
def test_commitlint(rules):
    assert_usable(commitlint.from_commitlint(commitlint.CommitlintConfig(rules)))


@given(
    st.dictionaries(
        st.sampled_from(["general", "T5:x", "I1:x", *gitlint._NAMES]),
        st.dictionaries(st.sampled_from(GITLINT_KEYS), TEXTS, max_size=2),
        max_size=3,
    )
)
def test_gitlint(sections):
    assert_usable(gitlint.from_gitlint(sections))


@given(
    st.dictionaries(st.sampled_from([*commit_check._IDS, "message_pattern", "allow_commit_types"]), VALUES, max_size=3),
    st.dictionaries(st.sampled_from(["warn", "checks", "commit", "branch"]), VALUES, max_size=1),
)
def test_commit_check(commit, others):
    assert_usable(commit_check.from_commit_check({"commit": commit} | others))
