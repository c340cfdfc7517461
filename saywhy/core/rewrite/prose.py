"""Find the author's own sentences in a description: no template text, checklists, headings or code."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt

from saywhy.core.evidence import MAX_SOURCE_LENGTH
from saywhy.core.message import HTML_COMMENT, URL, is_trailer


class Paragraph(NamedTuple):
    sentences: tuple[str, ...]
    is_labelled_reason: bool = False
    """Whether it stands under a heading or a label such as "Why"."""
    is_list_item: bool = False


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["lheading", "inline"])
_SUMMARY = re.compile(r"(?i)<summary>([^<\n]{0,200})</summary>")
_MARKUP = re.compile(
    r"(?i)</?(?:details|summary|br|p|b|i|em|strong|su[bp]|div|img|a|h\d)\b[^<>]{0,500}>"
    r"|!\[[^\[\]]*\]\([^()]*\)"
)
_LINK = re.compile(r"\[([^\[\]]+)\]\(https?://[^()\s]*\)")
_BOLD = re.compile(r"\*\*(?=\S)([^*]+)\*\*")
_CHECKBOX = re.compile(r"\[[ xX✓✔]?\]|[☐☑☒✅]|:white_check_mark:")
_HEADING_LINE = re.compile(r"\*\*[^*]{1,100}\*\*[^\w]{0,3}|__[^_]{1,100}__:?|[A-Z][\w/'’ -]{1,30}:|[A-Z][^.!]{1,80}\?")
_UNDERLINE = re.compile(r"[-=]{3,}")
_LABEL = re.compile(
    r"\*\*[^*]{1,60}(?::\*\*|\*\*:|\?\*\*) +"
    r"|(?i:why|what|reason|motivation|problem|context|description|summary|background|rationale"
    r"|testing|tests?|test plan): +"
)
_PLACEHOLDER = re.compile(r"_[^_]+_\.?|\*[^*]+\*\.?|<[^<>]+>|\[[^\[\]]+\]|\([^()]+\)|\{[^{}]+\}")
# These sections say how a change was tested or how to contribute. A reason found there is not about the change.
_OTHER_SECTION = re.compile(
    r"(?i)check ?list|\btest(?:s|ing|ed)?\b|\bverif|\bscreenshot|\btypes? of|kind of (?:change|pr)|\breviewer"
    r"|before (?:you )?(?:submit|merg)|\blicen[cs]|\bcla\b|\bagreement|\bcontribut|\bhow to (?:review|reproduce)"
    r"|steps to|\benvironment\b|\brollback|\bqa\b"
)
_REASON_SECTION = re.compile(
    r"(?i)\b(?:why|motivation|reasons?|rationale|purpose|problems?|warum|pourquoi|por ?qu[eé]|motivo|зачем|почему)\b"
    r"(?! (?:not|this is a draft|draft))|为什么|原因|理由"
)
_BOILERPLATE = re.compile(
    r"(?i)^(?:please|kindly|thanks?|describe|explain|provide an?|briefly|summari[sz]e|tell us|let us know|be sure"
    r"|make sure (?:to|you)|remember to|don't forget|feel free|include an? (?:summary|description)|list any"
    r"|link (?:to )?(?:any|the)|put an|delete (?:this|any|options)|replace this|fill (?:in|out)|insert|write an?"
    r"|a clear and concise|if (?:it|this(?: pr)?) (?:fixes|closes|is an?)"
    r"|if (?:applicable|you)|by (?:submitting|contributing|opening)"
    r"|i (?:have (?:read|added|run|tested|updated|signed|performed)|confirm|agree|certify|hereby|ran|tested)"
    r"|my (?:code|changes?) (?:follow|generate)|tested|all (?:\w+ )?tests pass|n/a\b|no response|cc\b|/\w+ )"
    r"|\byour (?:pull request|pr|changes?|contribution|patch|commits?|description)\b"
    r"|\b(?:reviewers|maintainers) (?:can|will|to)\b"
    r"|\bhelps? (?:us|reviewers|the maintainers)\b|contribut(?:ing|ion|or) (?:guide|licen)"
    r"|code of conduct|generated (?:with|by) \[?(?:claude|copilot)"
    r"|\b(?:pull requests|prs) (?:without|that|which|must|should)\b|[?？]$"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bcf\.) +(?=[^\sa-z])|(?<=[。！？]) ?")


@lru_cache(maxsize=16)
def paragraphs(markdown: str, template: str = "") -> tuple[Paragraph, ...]:
    """Return the author's prose as paragraphs of sentences. A list item is a paragraph."""
    template_text = _key(template[:MAX_SOURCE_LENGTH])
    found = []
    for block, is_reason, is_item in _prose_blocks(markdown[:MAX_SOURCE_LENGTH]):
        lines = [line for line in block if len(_key(line)) < 20 or _key(line) not in template_text]
        text = " ".join(_BOLD.sub(r"\1", _LINK.sub(r"\1", " ".join(lines))).split())
        if _PLACEHOLDER.fullmatch(text):
            continue
        sentences = tuple(
            sentence
            for sentence in _SENTENCE_END.split(text)
            if len(_key(URL.sub("", sentence))) >= 6
            and not (_BOILERPLATE.search(sentence) or is_trailer(sentence) or _key(sentence) in template_text)
        )
        if sentences:
            found.append(Paragraph(sentences, is_reason, is_item))
    return tuple(found)


def _key(text: str) -> str:
    """Keep only letters and digits, so that template text is known however it is wrapped or marked up."""
    return re.sub(r"[\W_]+", "", text).casefold()


def _prose_blocks(markdown: str) -> Iterator[tuple[list[str], bool, bool]]:
    """Yield each run of prose that may hold the reason, whether it is labelled as one, and whether it is in a list."""
    text = _MARKUP.sub("", _SUMMARY.sub(r"\n\n# \1\n\n", HTML_COMMENT.sub("", markdown)))
    wanted, is_reason = True, False
    quoted = listed = 0
    previous = ""
    for token in _MARKDOWN.parse(text.removeprefix("\ufeff")):
        if token.type.startswith("blockquote"):
            quoted += token.nesting
        elif token.type.startswith("list_item"):
            listed += token.nesting
        elif token.type == "inline" and previous == "heading_open":
            wanted, is_reason = not _OTHER_SECTION.search(token.content), bool(_REASON_SECTION.search(token.content))
        elif token.type == "inline" and previous == "paragraph_open" and not quoted:
            block: list[str] = []
            is_inline_label = False
            for line in (line.strip() for line in token.content.split("\n")):
                if _CHECKBOX.match(line):
                    break
                label = _LABEL.match(line) or (None if block else _HEADING_LINE.fullmatch(line))
                if label:
                    yield block, is_reason, bool(listed)
                    block, line = [], line[label.end() :]
                    wanted, is_reason = not _OTHER_SECTION.search(label[0]), bool(_REASON_SECTION.search(label[0]))
                    is_inline_label = bool(line)
                if wanted and line and not (is_trailer(line) or _UNDERLINE.fullmatch(line)):
                    block.append(line)
            yield block, is_reason, bool(listed)
            is_reason = is_reason and not is_inline_label  # "Why: ..." labels only its own paragraph
        previous = token.type
