import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from saywhy.core.message import parse, strip_editor_file


@pytest.mark.parametrize(
    ("subject", "prefix"),
    [
        ("fix(upload)!: cap retries", "fix(upload)!: "),
        ("net/http: close sockets", "net/http: "),
        ("[Größe] ändern", "[Größe] "),
        ("PROJ-12 Cap retries", "PROJ-12 "),
        ("🐛 fix: cap retries", "🐛 fix: "),
        (":bug: Cap retries", ":bug: "),
        ("上传：限制重试", "上传："),
        ("mm, slab: fixing reads", "mm, slab: "),
        ("#55 fix: cap retries", "#55 fix: "),
        ("Cap retries: three at most", ""),
        ("Use std::move", ""),
    ],
)
def test_prefix(subject, prefix):
    message = parse(subject)
    assert (message.prefix, message.prefix + message.summary) == (prefix, subject)


def test_areas_and_an_issue_number_are_a_prefix_but_no_tags():
    assert (parse("KVM, x86: Fix reads").prefix, parse("KVM, x86: Fix reads").tags) == ("KVM, x86: ", "")


@pytest.mark.parametrize("kind", ["feat", "i18n", "a11y", "deps-dev", "e2e_test"])
def test_a_conventional_type_may_have_digits_and_hyphens(kind):
    assert parse(f"{kind}(ui): add labels").conventional.type == kind


SIGNED = "Signed-off-by: A <a@example.com>"


@pytest.mark.parametrize(
    "rest",
    [
        f"\n\n{SIGNED}",
        f"\n{SIGNED}",
        f"\n\n{SIGNED} # v5.4",
        f"\n\n{SIGNED}\n# v5.4",
        f"\n\n{SIGNED}\n\n# v5.4",
        f"\n\nCloses #12\n{SIGNED}\n[b: rebased]\n(cherry picked from commit abc1234)",
        f"\n\n{SIGNED}\n\nCloses #12",
        f"\n\nThe bot wants a line like\n{SIGNED}\n\nSo document it.",
        f"\n\nThe bot\nwants a line\nlike\n{SIGNED}\nat the end.",
        f"\n\nIt wants:\n\n    {SIGNED}",
        "\n\nNote: a long\n  folded value\nBug : 12",
        "\n\nSome prose.\nBug: 12",
        "",
    ],
)
def test_git_trailers_are_what_git_reads(rest):
    text = f"Cap retries{rest}\n"
    command = ["git", "interpret-trailers", "--parse", "--no-divider"]
    theirs = subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout
    assert [f"{key}: {value}" for key, value in parse(text).git_trailers] == theirs.splitlines()


def test_githubs_suffix_is_no_part_of_the_subject():
    message = parse("Größe begrenzen (#123)\n")
    assert (message.subject, message.suffix, message.references) == ("Größe begrenzen", " (#123)", [])


def test_a_labelled_reason_is_body_and_not_a_trailer():
    message = parse("Cap retries\n\nReason: outages tied up workers\nRoot-cause: no limit\n\nReviewed-by: A <a@b.c>")
    assert message.body_text == "Reason: outages tied up workers\nRoot-cause: no limit"
    assert message.trailer_text == "Reviewed-by: A <a@b.c>"


def test_a_sentence_that_starts_like_a_reference_is_body():
    assert parse("Cap retries\n\nFixes #12 where workers hung").trailers == ()


def test_line_ends_and_a_bom_change_nothing():
    clean = "Größe\n\nDamit es passt.\n\nCloses #1\n"
    assert parse("\ufeff\r\n" + clean.replace("\n", " \r\n")) == parse(clean)


def test_only_an_editors_file_loses_its_comments():
    text = "Cap retries\n\n#41 showed why\n"
    assert parse(text).body_text == "#41 showed why"
    assert parse(strip_editor_file(text)).body == ()


@given(st.text(st.characters() | st.sampled_from("\n\n\r:#()[] -")))
def test_parsing_any_text_twice_gives_the_same_parts(text):
    message = parse(f"x{text}")
    again = parse(message.own_text)
    assert (again.subject, again.body_text) == (message.subject, message.body_text)
