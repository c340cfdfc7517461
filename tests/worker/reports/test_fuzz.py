"""Whatever a commit says, it stays text in what we post, and what we post fits."""

import re

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from saywhy.core.commit import Commit
from saywhy.core.config.loaded import LoadedConfig
from saywhy.core.config.schema import Config
from saywhy.core.policy.landing import Landing
from saywhy.core.verdict import Finding, Suggestion, Verdict
from saywhy.store.decisions import Decision
from tests.saywhy.render.test_markdown import hostile
from worker.reports.check import check
from worker.reports.review import review
from worker.result import Entry, Result

parser = MarkdownIt("commonmark").enable("table")
OUR_HTML = re.compile(r"<details><summary>[\w ]+</summary>\n|</details>\n?|</?sub>")


def rendered(text, suggestion, count, squash, broken):
    def entry(index):
        commit = Commit(text, None if squash else f"{index + 10**39}", 1)
        findings = (Finding("why", 1, text), Finding("ticket", 1, f"In the form {text}"))
        verdict = Verdict(commit, "flagged", None, findings, Suggestion(suggestion, "the diff", bool(index % 2)))
        return Entry(verdict, Decision("", "reject", text, 0) if index == 1 else None)

    loaded = LoadedConfig(Config(), f"source{text}", text if broken else None)
    entries = tuple(map(entry, range(1 if squash else count)))
    result = Result(loaded, "a" * 40, entries, (), Landing(squash, "config"), f"model{text}", problem=text)
    made = check(result)
    return made.summary, made.text, review(result)


@given(hostile, hostile, st.integers(1, 3), st.booleans(), st.booleans())
@example("🎉|`" * 30_000, "'🎉" * 2000, 400, False, True)
@example("`" * 70_000, "`" * 4000, 40, False, False)
@example("x", "x" * 70_000, 1, True, False)
def test_nothing_escapes_and_everything_fits(text, suggestion, count, squash, broken):
    for page in rendered(text, suggestion, count, squash, broken):
        assert len(page.encode()) <= 65_000
        blocks = parser.parse(f"{page}\n\nEND")
        assert blocks[-2].content == "END"
        for token in [*blocks, *(child for block in blocks for child in block.children or ())]:
            assert token.type not in ("link_open", "image", "blockquote_open", "hr")
            if token.type.startswith("html"):
                assert OUR_HTML.fullmatch(token.content)
            if token.type == "text":
                assert not re.search(r"(?i)@\w|#\d|://", token.content)
