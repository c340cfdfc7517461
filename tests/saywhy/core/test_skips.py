import pytest

from saywhy.core.change import FileChange
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config, Ignore
from saywhy.core.judge import judge


def verdict_on(commit, stage="landing", scorer=None, **settings):
    return judge([commit], Config(**settings), scorer, stage=stage)[0]


@pytest.mark.parametrize(
    ("text", "switch"),
    [
        ("Squashed 'vendor/lib/' changes from 1a2b3c4..5d6e7f8", "bots"),
        ("Squashed 'vendor/lib/' content from commit 1a2b3c4", "bots"),
        ("1.2.3", "bots"),
        ("Merge commit from fork", "bots"),
        ("Bump version: 1.2.3 → 1.3.0", "bots"),
        ("[maven-release-plugin] prepare for next development iteration", "bots"),
        ("git subrepo pull vendor/lib", "bots"),
        ("v2.0.0-rc.1", "bots"),
        ('Revert^2 "Cache the parsed schema on disk, so that a start does not spend seconds"', "reverts"),
        ('Reland "Cache the schema"', "reverts"),
        ("Merged in feature/cache (pull request #12)", "merges"),
        ("Merge pull request #12 in OPS/uploader from feature/cache to main", "merges"),
        ("Merge pull request 'Cache the schema' (#12) from cache into main", "merges"),
    ],
)
def test_generated_messages_are_skipped_unless_the_config_says_otherwise(text, switch):
    commit = Commit(text, parents=1)
    assert verdict_on(commit).outcome == "skipped"
    assert verdict_on(commit, ignore=Ignore(**{switch: False})).outcome != "skipped"


@pytest.mark.parametrize(
    "text", ["Merged main into feature/cache", "Pull request #12: Cache\n\nMerge in OPS/uploader from cache to main"]
)
def test_a_merge_is_known_by_its_text_only_where_its_parents_are_not(text):
    assert verdict_on(Commit(text)).outcome == "skipped"
    assert verdict_on(Commit(text, parents=1)).outcome != "skipped"


def test_a_bare_version_is_flagged_only_for_a_change_that_it_plays_down(scorer):
    bump = FileChange(
        "package.json", "modified", '@@ -2 +2 @@\n-  "version": "1.2.2",\n+  "version": "1.2.3",', None, 1, 1
    )
    code = "".join(f"\n+    total_{number} = ledger.sum({number})" for number in range(60))
    rewrite = FileChange("app/ledger.py", "modified", f"@@ -9,0 +9,60 @@{code}", None, 60, 0)

    def outcome(change, scorer=scorer, **settings):
        config = Config(**settings).with_rules(conventional=True)
        (verdict,) = judge([Commit("1.2.3", parents=1)], config, scorer, changes=lambda _: [change])
        return [finding.rule for finding in verdict.findings] or verdict.outcome

    assert outcome((bump, rewrite)) == ["match"]
    assert outcome((bump,)) == outcome(None) == outcome((bump, rewrite), None) == "skipped"
    assert outcome((bump, rewrite), ignore=Ignore(patterns=(r"^\d",))) == "skipped"


def by(name, email=""):
    return Commit("Adding things", author=name, email=email, bot=True)


@pytest.mark.parametrize(
    ("commit", "settings", "outcome"),
    [
        (by("claude[bot]"), {}, "flagged"),
        (by("Copilot"), {}, "flagged"),
        (by("Devin AI", "158243242+devin-ai-integration[bot]@users.noreply.github.com"), {}, "flagged"),
        (by("dependabot[bot]"), {}, "skipped"),
        (by("release-please[bot]"), {}, "skipped"),
        (by("crowdin[bot]"), {}, "skipped"),
        (by("acme-coder[bot]"), {"agents": ("acme-*",)}, "flagged"),
        (by("Acme", "7+acme-coder[bot]@users.noreply.github.com"), {"agents": ("acme-coder[bot]",)}, "flagged"),
        (by("acme-coder[bot]"), {"agents": ("acme-*",), "ignore": Ignore(authors=("*[bot]",))}, "flagged"),
        (by("claude[bot]"), {"ignore": Ignore(authors=("claude[bot]",))}, "skipped"),
        (by("dependabot[bot]"), {"ignore": Ignore(bots=False)}, "flagged"),
        (by("Copilot")._replace(message="Initial plan"), {}, "skipped"),
    ],
)
def test_coding_agents_are_judged_and_other_bots_are_not(commit, settings, outcome):
    assert verdict_on(commit, **settings).outcome == outcome


@pytest.mark.parametrize(
    "text", ["WIP", "--wip-- [skip ci]", "WIP/login", "wip(login): form", "Draft: Add a form", "Add the login form WIP"]
)
def test_unfinished_work_passes_until_it_lands(text, scorer):
    for stage in ("editing", "draft"):
        assert verdict_on(Commit(text), stage, scorer, strictness="strict").findings == ()
    assert "wip" in [finding.rule for finding in verdict_on(Commit(text)).findings]


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("# *** SAY WHY WE ARE REVERTING ON THE TITLE LINE ***\n\nThis reverts commit 1a2b3c4.", ["wip"]),
        ("*** SAY WHY WE ARE REVERTING ON THE TITLE LINE ***", ["wip"]),
        ("This reverts commit 1a2b3c4 (Cap retries, 2024-01-02).", ["wip"]),
        ("Apply suggestion from @octo-cat", ["fixup"]),
        ("Apply 2 suggestion(s) to 1 file(s)", ["fixup"]),
        ("Hide pull requests marked WIP", []),
        ("Treat drafts as WIP", []),
        ("Ignore the [WIP] prefix in titles", []),
        ('Treat "[WIP]" as a draft', []),
        ("Skip titles that start with [WIP]", []),
        ("Hide pull requests whose title has WIP", []),
        ("WIP commits are now hidden", []),
        ("Cap retries (WIP)", ["wip"]),
        ("[api][WIP] Cap retries", ["wip"]),
        ("PROJ-12 [WIP] Cap retries", ["wip"]),
        ("feat(wip): cap retries", ["wip"]),
        ("board: WIP limits for each column", []),
        ("draft: save every minute", []),
    ],
)
def test_what_else_is_unfinished(text, rules):
    assert [finding.rule for finding in verdict_on(Commit(text)).findings] == rules
