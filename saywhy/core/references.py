"""Find references to issues in a commit message.

`PROJ-12` has the same shape as `AVX-512`, and `#333` can be a colour, so a matching shape is only a candidate. Its
position in the message and the words around it decide.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from saywhy.core.lazy_pattern import lazy_pattern
from saywhy.core.message import URL

_CANDIDATE = lazy_pattern(
    r"""(?<![\w&/\#.-])(?:
        (?P<certain>(?:[\w.-]{1,40}/[\w.-]{1,100}\#|(?i:GH-|AB\#))[1-9]\d*
          | (?:b|crbug(?:\.com)?|(?:go\.dev|golang\.org)/issues?|rdar:/(?:/problem)?)/\d{4,})
      | (?P<tracker>[A-Za-z][\w-]{1,20})?\#(?P<number>[1-9]\d{0,9})
      | (?P<project>[A-Z][A-Z0-9_]{1,14}|[a-z]{2,10})-(?P<serial>[1-9]\d{0,9})(?![.-]\d|-[A-Za-z])
      | (?:[a-z][\w-]{1,20}:|T|ch)?[1-9]\d{1,11}(?![.,:/-]\d)
    )\b | (?<=[.-])\#(?P<attached>[1-9]\d{0,9})\b""",
    re.VERBOSE | re.ASCII,
)
_ISSUE_URL = lazy_pattern(
    r"""(?:/(?:issues?|\+?bugs?|tickets?|browse|_?work_?items?(?:/edit)?|work_packages|stor(?:y|ies)(?:/show)?|tasks?)
          /(?:[\w-]*\D)?
      | (?:bug|issue)[\w./]{0,20}\?(?:\S*&)?(?:id|bug)= | [?&](?:selectedIssue|workitem)=[\w-]*?
      | //(?:(?:bugs?|bugzilla|issues|issuetracker|tracker)\.[\w.-]+|crbug\.com|bugzil\.la|pad\.lv)/(?:\w+/|issue)?
      | //phabricator\.[\w.-]+/T | //app\.asana\.com/
    )\d | //(?:trello\.com/c|app\.clickup\.com/t)/\w""",
    re.VERBOSE | re.IGNORECASE,
)

_ISSUE_NOUN = r"(?:issues?|bugs?|bugzilla|tickets?|jira|linear|story|task|work[ -]?item|(?:rh)?bz|lp)"
_CLOSING_WORD = (
    r"(?:clos(?:e[sd]?|ing)|(?:re)?solv(?:e[sd]?|ing)|refs?|references?|re|relate[sd](?:[ -]to)?|part[ -]of|towards?"
    r"|address(?:e[sd])?|(?:tracked|reported|requested|discussed|described) (?:in|as|by)|follow-?[ ]?up (?:to|of|for)"
    r"|behebt|corrige|cierra|ferme|закрывает|исправляет|задач[аеи])"
)
_SEPARATOR = r"(?:[ -](?:id|number|no\.?|url|link))?[\s:=#(\[-]*$"
_AFTER_ISSUE_NOUN = lazy_pattern(rf"\b{_ISSUE_NOUN}{_SEPARATOR}", re.IGNORECASE)
_AFTER_CLOSING_WORD = lazy_pattern(rf"\b{_CLOSING_WORD}{_SEPARATOR}", re.IGNORECASE)
# These introduce an issue as often as they introduce a standard: "Fix PROJ-12", but "Fix UTF-8".
_AFTER_LOOSE_WORD = lazy_pattern(
    r"(?:\b(?:(?:fix(?:e[sd]|ing)?|workaround|tests?)(?: for)?|see(?: also)?|per|pr|due to|caused by|needed for"
    r"|implements|regression (?:from|in))|修复|解决)[\s:]*$",
    re.IGNORECASE,
)
_ISSUE_FIELD = lazy_pattern(
    rf"[ *-]*(?:[a-z]+[ -])?(?:{_ISSUE_NOUN}|{_CLOSING_WORD}|fix(?:e[sd])?|buglink|pr){_SEPARATOR}", re.IGNORECASE
)
_CREDIT = lazy_pattern(r"\s*[\w-]+-(?:by|with):", re.IGNORECASE)
_LIST_SEPARATOR = lazy_pattern(r"[ ,;&/+]+(?:and )?")
_AT_START = lazy_pattern(r"\W*(?:[\w./-]+(?:\([^()]*\))?!?: +|\[[^\]]*\] *)*")
_OPENING_BRACKET = lazy_pattern(r"[(\[（【] ?$")
_CLOSING_BRACKET = lazy_pattern(r" ?[)\]）】,/]")
# A name that a noun follows describes that noun: "AVX-512 kernels".
_NOUN_FOLLOWS = lazy_pattern(
    r" (?!(?:and|as|by|for|in|on|so|to|too|wh(?:en|ere|ich)|with|that|is|was|an?|the|this|it|we|because)\b)[a-z]"
)
_DEFECT_FOLLOWS = lazy_pattern(r" (?:bug|issue|ticket|crash|regression|problem)\b")
_VERB_FOLLOWS = lazy_pattern(
    r" (?:[a-z]+(?:ed|ing)|add|allow|bump|cap|change|create|do|drop|fix|handle|implement|make|move|refactor|remove"
    r"|rename|set|show|stop|update|upgrade|use)(?:e?s)?\b(?!$)",
    re.IGNORECASE,
)
_NEEDS_OBJECT = lazy_pattern(
    r"(?i)\b(?:an?|and|as|at|by|for|from|in|into|of|on|or|over|than|the|to|using|via|with|without|not|is"
    r"|add|use|support|enable|disable|new|model|format|standard|protocol|sensor|driver|board|chip|hash|cipher"
    r"|algorithm|codec|charset|encoding|licen[cs]e|de|en|für|auf|mit|para|на|в|для) $"
)
# Place and wording cannot tell "Fix PROJ-12" from "Fix UTF-8", so these two break the tie. They are not consulted
# for a key that is named as an issue or fills a field.
_STANDARD = lazy_pattern(
    r"(?:AES|ANSI|AVX|BIP|COVID|CRC|CWE|ECMA|EIP|ERC|FIPS|[AL]?GPL|GLM|GMT|GPT|IEC|IEEE|ISO\d*|JEP|JSR|LATIN|MPEG|PEP"
    r"|PKCS|PSR|RFC|RSA|SHA\d?|UCS|UTC|UTF|WINDOWS|X86)-\d+|(?:HTTP|JDK|GCC|LLVM|TLS|USB)-\d\d?|CP-125\d|RS-(?:232|4..)",
    re.IGNORECASE,
)
_BIT_WIDTHS = frozenset(str(2**exponent) for exponent in range(4, 10)) | {"384"}

_COUNTED = lazy_pattern(
    r"(?i)(?<![\w-])(?:attempt|try|take|round|step|part|phase|stage|pass|iteration|number|no\.|rule|item|option|case|example"
    r"|build|run|line|row|column|page|slot|channel|port|pin|worker|core|thread|priority|level|pkcs|the|our) ?$"
)
_COLOUR_WORD = lazy_pattern(
    r"(?i)colou?r|\b(?:background|bg|foreground|border|shadow|fill|stroke|accent|tint|shade|palette|hex|gr[ae]y|black"
    r"|white|(?:dark|light)(?:e[nr])?|farbe|couleur|цвет\w*)\b|#(?=\d*[a-f])(?:[0-9a-f]{3}){1,2}\b|色"
)
_AFTER_VALUE_WORD = lazy_pattern(r"(?i)(?:\b(?:to|from|of|with|us(?:e|es|ing)|is|was|now|auf|на)|[:=>→为]) ?$")
_GREY = lazy_pattern(r"(\d\d?)\1\1")
_BESIDE_GREY = lazy_pattern(r"(?i)\b(?:headings?|text|fonts?|theme|css)\b|#(\d\d?)\1\1\b")
_CODE_SPAN = lazy_pattern(r"`[^`\s]*\s[^`]*`")
_STACK_FRAME = lazy_pattern(r"\s*#\d+ +(?:0x|/|\[)")
_READ_AT_EACH_END = 10_000
_CONTEXT = 80
"""How many characters on each side of a candidate are read."""


class _Place(NamedTuple):
    before: str
    after: str
    in_subject: bool

    @property
    def is_bracketed(self) -> bool:
        return bool(_OPENING_BRACKET.search(self.before) and _CLOSING_BRACKET.match(self.after))

    @property
    def is_first(self) -> bool:
        """Whether only a prefix or a bullet comes before it on its line."""
        return bool(_AT_START.fullmatch(self.before)) if self.in_subject else not self.before.strip(" *-")

    @property
    def is_named(self) -> bool:
        """Whether the words before it say that it is an issue."""
        return bool(_AFTER_ISSUE_NOUN.search(self.before) or _AFTER_CLOSING_WORD.search(self.before))

    @property
    def is_field(self) -> bool:
        """Whether it is the value of a line such as `Bug: 1234`."""
        return not self.in_subject and bool(_ISSUE_FIELD.fullmatch(self.before)) and not self.after[:2].strip(" .,")


def find_references(text: str) -> list[str]:
    """Return the references to issues in a message, whose first line is its subject."""
    if len(text) > 2 * _READ_AT_EACH_END:
        text = f"{text[:_READ_AT_EACH_END]}\n{text[-_READ_AT_EACH_END:]}"
    found: list[str] = []
    in_fence = False
    for index, line in enumerate(text.split("\n")):
        if line.lstrip().startswith("```") and line.count("```") == 1:
            in_fence = not in_fence
        elif not (in_fence or _CREDIT.match(line) or _STACK_FRAME.match(line)):
            found += _in_line(_CODE_SPAN.sub("code", URL.sub("link", line)), in_subject=index == 0)
            found += (url.rstrip(".,;)]") for url in URL.findall(line) if _ISSUE_URL.search(url[:500]))
    return found


def _in_line(line: str, *, in_subject: bool) -> Iterator[str]:
    last_end = None
    for match in _CANDIDATE.finditer(line):
        start, end = match.span()
        place = _Place(line[max(0, start - _CONTEXT) : start], line[end : end + _CONTEXT], in_subject)
        continues_list = last_end and start - last_end < 8 and _LIST_SEPARATOR.fullmatch(line, last_end, start)
        if (continues_list and not match[0].isdigit()) or _is_reference(match, place):
            last_end = end
            yield match[0]


def _is_reference(match: re.Match[str], place: _Place) -> bool:
    if match["certain"]:
        return True
    if number := match["number"] or match["attached"]:
        tracker = match["tracker"] or ""
        return _is_issue_number(number, place._replace(before=place.before + tracker), bool(tracker))
    if match["project"]:
        return _is_tracker_key(match[0], match["project"], match["serial"], place)
    if place.is_field:
        return not place.after.startswith(" ")  # `Fixes: 1234567 ("…")` names a commit
    if place.in_subject and not place.before and place.after.startswith(": "):
        return len(match[0]) == 7  # as in OpenJDK; eight digits are more often a date
    if match[0].startswith(("T", "ch")):
        return len(match[0]) > 3 and (place.is_named or (place.is_bracketed and place.before.endswith("[")))
    return bool(_AFTER_ISSUE_NOUN.search(place.before) and not _NOUN_FOLLOWS.match(place.after)) and (
        not place.before.rstrip().endswith(":")  # "bug: 404 on the login page"
    )


def _is_issue_number(number: str, place: _Place, has_tracker: bool) -> bool:
    """Decide about a `#12`. GitHub links it, so it is a reference unless the wording makes it a colour or a count."""
    if place.is_named or _AFTER_LOOSE_WORD.search(place.before):
        return True
    if _COUNTED.search(place.before) and len(number) < 3:
        return False
    if len(number) in (3, 6) and (not place.is_first or _COLOUR_WORD.search(place.before)):
        is_grey = _GREY.fullmatch(number)
        signs = (
            is_grey,
            is_grey and not place.is_bracketed and _BESIDE_GREY.search(f"{place.before} {place.after}"),
            _AFTER_VALUE_WORD.search(place.before),
            _COLOUR_WORD.search(f"{place.before} {place.after}"),
            len(number) == 6 and not has_tracker,
        )
        if sum(map(bool, signs)) >= 2:
            return False
    return not has_tracker or len(number) >= 3  # `rhbz#2001234`, but not `HKTAN#6`


def _is_tracker_key(key: str, project: str, serial: str, place: _Place) -> bool:
    """Return whether a key is a reference, which it is if it is named as one or stands apart from the sentence."""
    describes_noun = bool(_NOUN_FOLLOWS.match(place.after))
    if place.is_named and not describes_noun:
        return True
    if place.is_field and place.before.rstrip().endswith(":"):
        return project.isupper() or len(serial) >= 3
    if _STANDARD.fullmatch(key):
        return False
    is_labelled = place.is_first and place.after.startswith((":", " -"))
    if project.islower():
        return (len(serial) >= 3 or project == "sc") and (place.is_bracketed or is_labelled or place.is_field)
    if place.is_bracketed or place.is_field or is_labelled:
        return True
    if place.is_first and place.in_subject and _VERB_FOLLOWS.match(place.after):
        return True
    is_last = not place.after.strip(" .")
    if is_last and (place.is_first or place.before.rstrip().endswith((".", " -", "|"))):
        return True
    return _is_key_within_sentence(serial, place, describes_noun)


def _is_key_within_sentence(serial: str, place: _Place, describes_noun: bool) -> bool:
    """Nothing sets the key apart here, so a number that could be a version or a bit width does not count."""
    if place.in_subject and (len(serial) == 1 or serial in _BIT_WIDTHS):
        return False
    if _AFTER_LOOSE_WORD.search(place.before):
        return not describes_noun or bool(_DEFECT_FOLLOWS.match(place.after))
    if not place.in_subject:
        return False
    if place.is_first:
        return not describes_noun or len(serial) > 3
    is_last = not place.after.strip(" .")
    return is_last and len(place.before.split()) > 1 and not _NEEDS_OBJECT.search(place.before)
