import pytest

from training.corpus.scrub import scrub

SOMEONE = "A. Developer <dev@example.com>"


@pytest.mark.parametrize(
    ("line", "scrubbed"),
    [
        ("Signed-off-by: Zoë Quill <zq@mail.test>", f"Signed-off-by: {SOMEONE}"),
        ("Co-authored-by: helper[bot] <1+helper[bot]@users.mail.test>", f"Co-authored-by: {SOMEONE}"),
        ("Spotted-By: 林小雨", f"Spotted-By: {SOMEONE}"),
        ("Approved by: zquill", f"Approved by: {SOMEONE}"),
        ("Auto-Submit: zoë van quill <zq@mail.test>", f"Auto-Submit: {SOMEONE}"),
        ("From a patch by Zoë Quill <zq@mail.test>, reworked", f"From a patch by {SOMEONE}, reworked"),
        ("Write to [zq@mail.test].", "Write to [dev@example.com]."),
        ("Thanks, @z-quill (and @ana).", "Thanks, @user (and @user)."),
        ("感谢，@zquill 的反馈", "感谢，@user 的反馈"),
    ],
)
def test_people_are_replaced(line, scrubbed):
    assert scrub(f"Subject\n\n{line}\n") == f"Subject\n\n{scrubbed}"
    assert scrub(f"Subject\n\n{scrubbed}") == f"Subject\n\n{scrubbed}"


@pytest.mark.parametrize(
    "message",
    [
        "Bump @types/node, left-pad@1.3.0 and actions/cache@v4.1",
        "Mark it `@Deprecated`",
        "author: escape the byline",
        "Stop the crash\n\nCaused by: a null cursor\nDrive-by: rename the lock",
    ],
)
def test_code_and_prose_stay(message):
    assert scrub(message) == message
