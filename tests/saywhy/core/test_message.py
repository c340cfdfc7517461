import pytest
from hypothesis import given
from hypothesis import strategies as st

from saywhy.core.message import find_references, parse, strip_editor_file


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
        ("Cap retries: three at most", ""),
        ("Use std::move", ""),
    ],
)
def test_prefix(subject, prefix):
    message = parse(subject)
    assert (message.prefix, message.prefix + message.summary) == (prefix, subject)


@pytest.mark.parametrize(
    "text", ["#12", "GH-12", "gh-12", "octo/repo#12", "PROJ-12", "https://git.example.com/o/r/issues/12"]
)
def test_references(text):
    assert find_references(f"Behebt {text}, endlich") == [text]
    assert find_references(f"修复{text} 的问题") == [text]


@pytest.mark.parametrize(
    "text",
    ["UTF-8", "SHA-256", "ISO-8601", "GPL-3.0", "x86-64", "&#12;", "#0", "C#9", "#12abef", "https://example.com/a#12"],
)
def test_look_alikes_are_no_references(text):
    assert find_references(f"Use {text} here") == []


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
