import random

import pytest

from saywhy.core.change import MAX_CHANGE_LENGTH, MAX_PATCH_LENGTH, FileChange, bounded_change
from saywhy.core.diff_parser import DiffError, change_from, parse_diff, split_sections

HUNK = "@@ -1 +1 @@\n-a\n+b"
FRAGMENTS = [
    *(
        "\ndiff --git ",
        "a/x b/x",
        '"a/\\303\\266" "b/\\303\\266"',
        '"\\8\\x"',
        '"',
        "\\",
        "\n--- ",
        "\n+++ ",
        "/dev/null",
    ),
    *("\n@@ -1 +1 @@", "\n+", "\n-", "\n", "\r", "\t", " ", "ö", "\ud800", "\0", "\x1b[1m", "\n-- \n", "\ndiff --gi"),
    *(
        "\nrename from ",
        "\nrename to ",
        "\ncopy to ",
        "\nnew file mode ",
        "\ndeleted file mode ",
        "\nSubmodule x 1234..5678",
    ),
]


@pytest.mark.parametrize(
    ("header", "path", "status"),
    [
        ("--- src/x.py\t2024-01-01\n+++ src/x.py\t2024-01-02", "src/x.py", "modified"),
        ("diff -ru old/my file new/my file\n--- old/my file\n+++ new/my file", "my file", "modified"),
        ("Index: x.c\n=====\n--- x.c.orig\n+++ x.c", "x.c", "modified"),
        ("--- /dev/null\n+++ b/x", "x", "added"),
        ("--- a/x\n+++ /dev/null", "x", "removed"),
        ("diff --git a/x b/y z\nsimilarity index 90%\ncopy from x\ncopy to y z", "y z", "added"),
        ("diff --git i/x w/x\n--- i/x\n+++ w/x", "x", "modified"),
        ("diff --git a/x longer/x\n--- a/x\n+++ longer/x", "x", "modified"),
    ],
)
def test_headers(header, path, status):
    assert parse_diff(f"{header}\n{HUNK}\n" * 2) == (FileChange(path, status, HUNK, None, 1, 1),) * 2


@pytest.mark.parametrize("text", ["abc1234", "+x = 1", HUNK, " x.py | 2 +-\n 1 file changed"])
def test_other_text_is_refused(text):
    with pytest.raises(DiffError, match="git show --format= SHA"):
        parse_diff(text)


def test_an_empty_diff_has_no_files_and_a_merges_is_not_known():
    assert parse_diff("") == parse_diff("\r\n") == ()
    assert parse_diff("diff --cc x\n@@@ -1,1 -1,1 +1,1 @@@\n++a\n") is None


def test_a_huge_file_counts_by_its_path_and_size():
    lines = "\n+new\n-old" * MAX_PATCH_LENGTH
    change = parse_diff(f"diff --git a/big b/big\n@@ -1 +1 @@{lines}\ndiff --git a/x b/x\n{HUNK}\n")
    huge = FileChange("big", "modified", "", None, MAX_PATCH_LENGTH, MAX_PATCH_LENGTH)
    assert change == (huge, FileChange("x", "modified", HUNK, None, 1, 1))


def test_the_shortest_hunks_of_a_huge_change_are_kept_in_any_order():
    rng = random.Random(0)
    files = [FileChange(str(name), "added", "+" * rng.choice([10, 9_000, 9_001, 50_000])) for name in range(200)]
    change = bounded_change(files)
    assert MAX_CHANGE_LENGTH / 2 < sum(len(file.patch) for file in change) <= MAX_CHANGE_LENGTH
    assert {len(file.patch) for file in change} == {0, 10, 9_000}
    for _ in range(5):
        rng.shuffle(files)
        assert bounded_change(files) == change


def test_any_text_is_parsed_or_refused_and_the_size_of_its_pieces_makes_no_difference():
    rng = random.Random(0)
    refused = 0
    for _ in range(2000):
        text = "".join(rng.choices(FRAGMENTS, k=rng.randrange(40)))
        try:
            for file in parse_diff(text):
                assert f"{file.path}{file.patch}".encode(errors="ignore").decode() == file.path + file.patch
        except DiffError:
            refused += 1
        text, size = text.replace("\ud800", ""), rng.randint(1, 15)
        pieces = [text[start : start + size] for start in range(0, len(text), size)]
        assert change_from(split_sections(pieces)) == change_from(split_sections([text]))
    assert 0 < refused < 1500
