"""Measure how much code a file's hunks change, leaving out comments, whitespace and prose.

A hunk is only a fragment of a file, so this goes by patterns and does not parse any language.
"""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from saywhy.core.change import FileChange
from saywhy.core.file_kinds import file_kind
from saywhy.core.lazy_pattern import lazy_pattern

TOKENS_IN_A_LINE = 5
"""The estimate for a file whose hunks were too large to keep."""

_LONGEST_LINE = 500
_LINE_COMMENTS = {
    r"#(?![{!\[])": "py pyi pyx rb rake gemspec ex exs jl r pl pm sh bash zsh fish bats ps1 psm1 nix coffee cr nim "
    "yml yaml toml cmake mk am tcl awk gd bzl dockerfile makefile gemfile rakefile",
    r"//": "c h cc cpp cxx hpp hh m mm java kt kts scala groovy gradle cs go rs swift dart zig js mjs cjs jsx ts tsx "
    "mts css scss sass less proto sol v sv d fs os bsl json jsonc json5",
    r"--": "lua sql hs elm purs vhd adb ads",
    r";": "el clj cljs cljc edn lisp scm rkt asm s",
    r"%": "erl hrl tex",
}
_COMMENT_OF = {suffix: start for start, suffixes in _LINE_COMMENTS.items() for suffix in suffixes.split()}
_ANY_COMMENT = r"(?<![^\s;])(?://|#(?![{!\[])|;;|-- )"
_C_BLOCK, _HTML_BLOCK = ("/*", "*/"), ("<!--", "-->")
_MARKUP = frozenset("html htm xhtml xml erb eex heex hbs vue svelte astro twig jinja j2 tmpl tpl ejs jsp".split())
_BLOCKS = {
    **dict.fromkeys(("ml", "mli", "fs", "pas", "v"), (("(*", "*)"), _C_BLOCK)),
    **dict.fromkeys(_MARKUP, (_HTML_BLOCK, _C_BLOCK)),
    "hs": (("{-", "-}"),),
    "lua": (("--[[", "]]--"),),
    "ps1": (("<#", "#>"),),
    "rb": (("=begin", "=end"),),
}
_DOCSTRINGS = frozenset({"py", "pyi", "pyx", "ex", "exs", "jl", "bzl"})
_COMMAND_LINES = frozenset("sh bash zsh fish bats ps1 mk dockerfile makefile hs ml mli elm nix sql".split())
"""In these languages, code often looks like a row of plain words."""
_NOT_CODE = lazy_pattern(
    r"(?i)(?:^|/)(?:locales?|i18n|l10n|lang|translations?)/(?!.*\.(?:py|rb|go|rs|java|ex|c|cc|cpp|h)$)"
    r"|\.(?:txt|text|rd|rmd|org|tex|scd|sgml|[1-8]|[1-8]\.in|pot?|strings|arb|ftl|xlf|resx|svg|csv|tsv|map|snap|ipynb"
    r"|min\.(?:js|css))$(?<!cmakelists\.txt)|(?:^|/)(?:strings\.xml|readme[^/]*|todo|\.mailmap)$"
)
KEYWORDS = frozenset(
    """abstract and as assert async auto await bool case catch char class const constexpr def defer delete do
    double elif else elsif end enum except explicit export extends extern false final float fn for from fun func
    function go if impl implements import in inline instanceof int interface internal is lambda let local long
    mut namespace new nil none not null open operator or override package private protected pub public raise
    range readonly return sealed self set short signed static string struct suspend template then this throw
    throws trait true type typedef typename typeof union unless unsafe unsigned use using val var virtual void
    volatile when where while with yield""".split()
)
_WORDS_IN_A_ROW = lazy_pattern(r"(?<![^\s>(])[^\W\d_]++(?: [^\W\d_]++){2,}+(?![^\s.,:;<)!?])|[\u3040-\u9fff]{4}")
_DOCSTRING_LINE = lazy_pattern(r"(?m)^. *+(?::(?:param|returns?|raises?)\b|>>> |iex> |\.\. \w+::|(?:Args|Returns):$)")
_QUOTED = r""""(?:[^"\\\n]|\\.)*+"|(?<![\w&<])[a-z]?'(?:[^'\\\n]|\\.)*+'"""


class CodeEdit(NamedTuple):
    """The tokens that a file lost and gained. A token that only moved within the file is in neither."""

    removed: Counter[str]
    added: Counter[str]


def changed_code_tokens(file: FileChange) -> int:
    """Count the tokens of code that were added or removed. Documentation, translations and lock files have none."""
    if not file.patch:
        return TOKENS_IN_A_LINE * (file.added + file.removed) if holds_code(file.path) else 0
    edit = code_edit(file)
    return edit.removed.total() + edit.added.total()


def holds_code(path: str) -> bool:
    """Return whether a file is read by a program. Tests, manifests and configuration count as such."""
    kind = file_kind(path)
    return kind == "manifest" or (kind not in ("documentation", "lock files") and not _NOT_CODE.search(path))


def code_edit(file: FileChange) -> CodeEdit:
    if not holds_code(file.path):
        return CodeEdit(Counter(), Counter())
    removed, added = Counter(code_tokens(file, "-")), Counter(code_tokens(file, "+"))
    return CodeEdit(removed - added, added - removed)


def code_tokens(file: FileChange, sign: str) -> list[str]:
    """Return the tokens of the added or the removed lines, in order. A string is one token, unless it is prose."""
    name = file.path.rpartition("/")[2].lower()
    language = "dockerfile" if name.startswith("dockerfile") else name.rpartition(".")[2]
    pattern, tokens = _token_pattern(_COMMENT_OF.get(language, _ANY_COMMENT)), []
    for hunk in file.patch.split("\n@@"):
        if f"\n{sign}" not in hunk:
            continue
        side = "\n".join([line[:_LONGEST_LINE] for line in hunk.split("\n")[1:] if line.startswith((" ", sign))])
        for line in _without_blocks(side, language).split("\n"):
            if line.startswith(sign) and not line[1:].lstrip().startswith(("* ", "*\t")) and line[1:].strip() != "*":
                tokens += _line_tokens(line[1:], pattern, language)
    return tokens


def _line_tokens(line: str, pattern: re.Pattern[str], language: str) -> list[str]:
    if language in _MARKUP or language in ("jsx", "tsx"):
        line = re.sub(r"(?<=[\w\"'/]>)[^<>{}=;()]++(?=<|$)", "", line)  # the text between tags
    tokens = []
    for text, token in pattern.findall(line):
        if token:
            tokens.append(token)
        elif text and " " not in (text := text.partition(text[-1])[2][:-1].strip()) and text.isascii():
            tokens.append(f'"{text}"')
    if language not in _COMMAND_LINES and len(tokens) > 2 and _is_prose(line, pattern):
        return []
    return tokens


def _is_prose(line: str, pattern: re.Pattern[str]) -> bool:
    """Return whether it has a row of ordinary words outside its strings and comments."""
    if not _WORDS_IN_A_ROW.search(line):
        return False
    bare = pattern.sub(lambda match: match[2] or '""', line)
    rows = (row.lower().split() for row in _WORDS_IN_A_ROW.findall(bare))
    return any(len(row) == 1 or 2 * sum(word not in KEYWORDS for word in row) > len(row) + 1 for row in rows)


@cache
def _token_pattern(comment: str) -> re.Pattern[str]:
    """Return a pattern whose first group matches a string, and whose second matches any other token but a comment."""
    return re.compile(rf"({_QUOTED})|(?:{comment}).*|(\d[\w.]*|\w+|[=!<>]=+|&&|\|\||\S)")


def _without_blocks(side: str, language: str) -> str:
    """Blank out the comments and docstrings that span lines. Each line keeps its first character, which is its sign."""
    if language in _DOCSTRINGS:
        return _without_docstrings(side)
    in_c_family = _COMMENT_OF.get(language, "//") in ("//", "--")
    for start, end in _BLOCKS.get(language, (_C_BLOCK,) if in_c_family else ()):
        if start in side or end in side:
            opening, closing = rf"(?<![\w/\"'.*]){re.escape(start)}", re.escape(end)
            # The hunk may start inside a comment, or end inside one.
            block = rf"(?s){opening}.*?(?:{closing}|\Z)|(?<=\A.)(?:(?!{opening}).)*?(?<=[\s*]){closing}"
            side = re.sub(block, lambda match: _signs(match[0]), side)
    return side


def _without_docstrings(side: str) -> str:
    parts = re.split(r"\"\"\"|'''", side)
    before = parts[0].rpartition("\n")[2][1:].strip()
    if len(parts) == 1:
        pattern = _token_pattern("#")
        starts_inside = bool(_DOCSTRING_LINE.search(side)) or any(_is_prose(line, pattern) for line in side.split("\n"))
    elif parts[1].partition("\n")[0].strip(" ),"):
        starts_inside = False  # text follows the quotes on their line
    elif before:
        starts_inside = not re.search(r"(?:[=(,\[]|doc|return|^)\s*(?:[rfb]|~\w)?$", before)
    else:
        above = (line[1:].strip() for line in reversed(parts[0].split("\n")[:-1]))
        previous = next((line for line in above if line and not line.startswith("#")), "")
        starts_inside = bool(previous) and not previous.endswith((":", "(", ",", "="))
    parts = [_signs(part) if (index + starts_inside) % 2 else part for index, part in enumerate(parts)]
    return (side[:1] if starts_inside else "") + "".join(parts)


def _signs(text: str) -> str:
    return "".join(f"\n{line[:1]}" for line in text.split("\n")[1:])
