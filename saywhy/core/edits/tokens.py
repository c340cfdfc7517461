"""Split lines of source code into tokens, and find names among them. This goes by patterns and parses no language."""

import re
from collections.abc import Sequence
from itertools import pairwise

from saywhy.core.code_edits import KEYWORDS
from saywhy.core.edits.blocks import Block, parents
from saywhy.core.edits.edit import is_name, mentions_secret

_TOKEN = re.compile(
    r"""[a-z]?"(?:[^"\\]|\\.)*+"?|(?<![\w&<])[a-z]?'(?:[^'\\]|\\.)*+'?|`[^`]*+`?|(?<!\S)(?:#(?![{!\[a-z])|//).*"""
    r"|(?:~[rRsSwW]|(?<=[(=~,])|(?<=[(=~,] ))/(?![/* ])(?:[^/\\]|\\.)*+/"  # a regular expression
    r"|\d[\w.]*(?:(?<=e)-\d+)?|\w+|[=!<>]=+|&&|\|\||:=|::|=>|->|<-|\S"
)
ASSIGNS = ("=", ":", ":=", "<-", "=>")
ASSERTION = re.compile(
    r"\s*(?:assert|expect\(|self\.assert|EXPECT_|ASSERT_|refute|\$this->assert|XCTAssert|Assert\.|REQUIRE[_(]"
    r"|CHECK(?:_FALSE|_THROWS\w*)?\(|expect_\w+\(|t\.(?:is|true|false|deepEqual)\()"
)
CONDITION = re.compile(r"\s*(?:\} *)?(?:else +)?(?:if|elif|else?if|unless|while|guard)\b")
LOGGING = re.compile(
    r"(?i)\s*(?:[\w.]*log(?:ger|ging)?(?:\(\))?[.:]+(?:debug|info|warn|error|log|print|trace|exception)\w*"
    r"|console\.\w+|(?:fmt\.|system\.\w+\.)?print(?:f|ln)?!?|puts|echo|dbg!|var_dump)[ (]"
)
_PLAIN_WORDS = KEYWORDS | {*"break cls continue describe echo err expect len pass std str test try undefined".split()}


def tokens_of(lines: Sequence[str]) -> list[str]:
    """Return the tokens without the comments. A string is one token, with its quotes."""
    return [token for line in lines for token in _TOKEN.findall(line) if not token.startswith(("# ", "//"))]


def is_identifier(token: str) -> bool:
    return len(token) > 2 and token.isidentifier() and token.lower() not in _PLAIN_WORDS and is_name(token)


def is_string(token: str) -> bool:
    return token[-1] in "\"'`/" and len(token) > 1


def is_literal(token: str) -> bool:
    return is_string(token) or token[0].isdigit() or token.lower() in ("true", "false", "none", "null", "nil")


def holds_secret(block: Block) -> bool:
    return mentions_secret(" ".join([*block.lines, *parents(block)]))


def statement_kind(tokens: list[str]) -> tuple[str, str]:
    """Return "call", "=" or ":", and the name that is called or set. Both are empty for any other statement."""
    if tokens[:1] in (["case"], ["~"]):  # A label and a destructor look like calls.
        return "", ""
    for index, token in enumerate(tokens[1:8], start=1):
        if token == "(" and all(
            each in (".", "::", "->", "await", "$", "@") for each in tokens[index - 2 : 0 : -2][: index // 2]
        ):
            return "call", dotted_name(tokens, index - 1)
        if token in ASSIGNS:
            return ":" if token in (":", "=>") else "=", dotted_name(tokens, index - 1)
        if not token.isidentifier() and token not in (".", "::", "->", "$"):
            break
    return "", ""


def dotted_name(tokens: Sequence[str], index: int) -> str:
    """Return the identifier at the index, with the one before its dot if that tells more."""
    if index < 0 or not tokens[index].isidentifier() or not is_name(tokens[index]):
        return ""
    if index >= 2 and tokens[index - 1] == "." and is_identifier(tokens[index - 2]) and len(tokens[index]) < 12:
        return f"{tokens[index - 2]}.{tokens[index]}"
    return tokens[index] if is_identifier(tokens[index]) else ""


def main_identifier(tokens: Sequence[str]) -> str:
    """Return the most specific identifier of a condition, which is usually its longest."""
    general = ("isinstance", "hasattr", "getattr", "defined", "isset", "empty", "length", "includes", "contains")
    names = (token for token, following in pairwise([*tokens, ""]) if following != "::" and token not in general)
    return max(filter(is_identifier, names), key=len, default="")


def enclosing_call(tokens: Sequence[str], index: int) -> str:
    """Return the function in whose brackets the token at the index stands."""
    depth = 0
    for position in reversed(range(index)):
        depth += (tokens[position] in (")", "]", "}")) - (tokens[position] in ("(", "[", "{"))
        if depth < 0:
            return dotted_name(tokens, position - 1) if tokens[position] == "(" else ""
    return ""
