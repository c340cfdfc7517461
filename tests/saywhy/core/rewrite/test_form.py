import pytest

from saywhy.core import placeholders
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config, Rules
from saywhy.core.judge import judge
from saywhy.core.message import parse


def suggestion_for(text, **rules):
    return judge([Commit(text)], Config(rules=Rules(**rules)), None)[0].suggestion


@pytest.mark.parametrize(
    ("text", "rules", "expected"),
    [
        ("Größe ändern\nDamit es passt.", {}, "Größe ändern\n\nDamit es passt."),
        ("api: dropping v1 (#4)\n\nAcked-by: Ä <a@b.c>", {}, "api: drop v1 (#4)\n\nAcked-by: Ä <a@b.c>"),
        ("Simplify the loader", {"verb_form": "past"}, "Simplified the loader"),
        ("Adds retries, drops v1 and removes the cap", {}, "Add retries, drop v1 and remove the cap"),
        ("Adding and removing users", {}, "Add and remove users"),
        ("Fixing a crash on copying and moving files", {}, "Fix a crash on copying and moving files"),
        ("Adds a job that finds and removes strays", {}, "Add a job that finds and removes strays"),
        ("Adds retries and fixes for the cap", {}, "Add retries and fixes for the cap"),
        ("[WIP] Cap retries", {}, "Cap retries"),
        ("Cap retries.", {"full_stop": True}, "Cap retries"),
        ("Feature(feature):add a flag", {"conventional": True}, "feat(feature): add a flag"),
        ("Fix the loader", {"conventional": True}, "fix: Fix the loader"),
        ("Cap\n\n- one two three four five six", {"body_width": 20}, "Cap\n\n- one two three four\n  five six"),
        (
            "Cache the parsed schema on disk because every start spent four seconds on parsing",
            {},
            "Cache the parsed schema on disk\n\nEvery start spent four seconds on parsing.",
        ),
        (
            "fix(loader): take the lock before reading to prevent intermittent test failures\n\nSeen on CI.",
            {},
            "fix(loader): take the lock before reading\n\nTo prevent intermittent test failures.\n\nSeen on CI.",
        ),
        (
            "Ограничить число повторов загрузки, чтобы воркеры не зависали во время сбоя",
            {},
            "Ограничить число повторов загрузки\n\nЧтобы воркеры не зависали во время сбоя.",
        ),
        ("fix the loader\nit hung on empty files", {}, "fix the loader\n\nit hung on empty files"),
        (
            "Close idle sockets after a minute in the pool of the upload\nclient. They used to leak.\n- and a test",
            {},
            "Close idle sockets after a minute in the pool of the upload client\n\nThey used to leak.\n\n- and a test",
        ),
        ("Keep the sessions\nwhen the request fails", {}, "Keep the sessions when the request fails"),
        (
            "Don't cache error pages in the proxy, because they hid the recovery for an hour",
            {},
            "Don't cache error pages in the proxy\n\nThey hid the recovery for an hour.",
        ),
    ],
)
def test_form_is_fixed_outright(text, rules, expected):
    suggestion = suggestion_for(text, **rules)
    assert (suggestion.text, suggestion.has_placeholder) == (expected, False)


@pytest.mark.parametrize(
    ("text", "rules", "start"),
    [
        ("Cap retries", {"conventional": True}, "<Which type?>: Cap retries"),
        ("Cap retries", {"ticket": True}, "Cap retries\n\n<Which issue"),
        ("Cap retries", {"signoff": True}, "Cap retries\n\n<Who signs"),
        ("界" * 40, {}, "<What is the gist, in one line?>\n\n界"),
    ],
)
def test_what_would_be_a_guess_is_left_as_a_question(text, rules, start):
    suggestion = suggestion_for(text, **rules)
    assert suggestion.text.startswith(start)
    assert suggestion.has_placeholder


def test_a_fixup_needs_a_rebase_and_no_rewrite():
    assert suggestion_for("fixup! Cap retries") is None


@pytest.mark.parametrize(
    "subject",
    [
        "fix(api): don't delete the user's sessions when the password change request fails",
        "Don't fail the whole release build because an optional linter is missing on the runner",
        "Retry the uploads that were rejected because the storage server was restarting then",
        "Ignore the errors of the importer due to files that were deleted during the last run",
        "Delete all sessions that have been idle since the last deployment of the login service",
        "Allow administrators of a team to silence the alerts of services that they do not own",
        "Disable the certificate check of the client; only in the tests of the staging cluster",
        "Delete the backups of every tenant. But keep the newest one for each of their regions",
        "Delete the backups of every tenant, incl. those that are more than thirty days old now",
        "Store each uploaded chunk on the disk as it arrives from the clients of the mobile app",
        "Upgrade examplelib-client and examplelib-server for deployments behind slow proxies",
        "Deflake TestUploadClientRetriesThreeTimes TestUploadClientGivesUpAfterTimeout",
        "Reword the message 'upload stopped because the disk is full' in the settings dialog",
        "Remove the code that was added to work around the broken TLS handshake of old phones",
        "Remove the extra lock taken in order to avoid the race between flusher and compactor",
        "Revert the change to improve the startup time of the application on slow file systems",
        "Show the number of days since this account was created on the profile of every user",
        "Make the default timeout so that it matches the value used by the proxy in production",
        "Add support for Amazon Corp. accounts and their subsidiaries to the billing export",
        "Delete all of the temp. files that the importer leaves behind after a cancelled upload",
        "Greet the customers with Mrs. Smith and no longer their first names in invoice emails",
        "Delete all cached sessions of the user; applies to admins whose password change fails",
        "設定ファイルに空の行が含まれていた場合でも、起動時に正しく読み込めるよう修正",
    ],
)
def test_a_subject_is_not_cut_where_the_rest_would_be_untrue(subject):
    suggestion = suggestion_for(subject)
    first, _, body = suggestion.text.partition("\n\n")
    assert first.endswith(placeholders.SHORT_SUBJECT)
    assert parse(subject).summary.casefold().replace(" ", "") in "".join(body.casefold().split())


@pytest.mark.parametrize(
    "body", ["The cap was asked for (see #12 and #1978) by two teams", "两个团队都要求限制重试次数#1978的问题"]
)
def test_wrapping_starts_no_line_with_gits_comment_character(body):
    for width in range(20, 34):
        text = suggestion_for(f"Cap\n\n{body}", body_width=width).text
        assert "\n#" not in text
        assert "".join(text.split()) == "".join(f"Cap{body}".split())
