"""Tell a remark about the pull request itself from a reason for its change.

Both often say "because", so the classifier scores them alike. They differ in what they are about: a remark is about
the checks, the review, the branch or the people, and seldom shares a word with the commit.
"""

import re

from saywhy.core.rewrite.words import looks_english, stems
from saywhy.core.rules.verbs import opening_verb


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE | re.VERBOSE)


# These mark a remark, whatever the commit is about.
_ALWAYS = _words(
    r"""(?:un|not\ )related\ to\ (?:this|my|these|the\ (?:change|pr|patch))\w* | nothing\ to\ do\ with\ (?:this|my)
    | (?:is|are|seems?|looks?)\ (?:unrelated|pre-?existing) | not\ (?:caused\ by|from)\ (?:this|my) | sorry
    | apolog\w+ | forgive | pardon | excuse\ (?:me|the|my) | let\ me\ know | (?:happy|glad|willing)\ to
    | first[\ -](?:time\ )?(?:contribut\w+|pr|pull\ request) | (?:do\ not|don't|not\ ready\ to)\ merge | no\ rush
    | (?:easier|easy|easiest|hard|harder|ready|best)\ (?:to|for)\ review | when\ reviewing | commit\ by\ commit
    | i(?:'ve|\ have|\ had\ to)?\ (?:re-?opened|opened|closed|rebased|squashed|force-push\w*|pushed|marked)
    | sans\ rapport | désolée? | perd[oó]n | lo\ siento | disculp\w+ | desculp\w+ | entschuldig\w+ | извин\w+
    | прости\w+"""
)
_ALWAYS_WITHOUT_SPACES = re.compile(r"与(?:本|此|这).{0,6}无关|抱歉|不好意思|すみません|申し訳|無関係|죄송")

# These are what a remark is about, unless the commit is about the same thing.
_CHECKS = _words(
    r"""ci | pipelines? | workflows? | runners? | jobs? | checks | builds? | lint\w* | coverage | flak\w+ | e2e
    | (?:is|are|was|goes|went|turns?|stays?)\ (?:red|green) | (?:test|snapshot|remaining|other)\ failures?
    | tests?\ (?:is|are|was|were|fail\w*|pass\w*) | (?:the|no|any|add|run|write)\ tests | untested | bots? | cla
    | (?:status|required)\ checks? | previews? | re-?r[au]n | travis | jenkins | circleci | appveyor | buildkite
    | codecov | coveralls | sonar\w* | netlify | vercel | github"""
)
_ABOUT_CHECKS = re.compile(r"(?i)(?<![a-z])(?:ci\b|tests?\b|build\b|lint|workflow|pipeline|coverage|flak|travis)")
_PROCESS = _words(
    r"""prs? | pull\ requests? | mrs? | drafts? | wip | review\w* | feedback | opinions? | suggestions | nits?
    | approv\w+ | merg(?:e[ds]?|ing) | rebas\w+ | squash\w* | push(?:ed|ing) | cherry-pick\w* | conflicts?
    | branch(?:es)? | forks? | commits | (?:first|last|second|empty|extra)\ commit | history | diffs? | supersed\w+
    | stacked | re-?open\w* | (?:re)?target(?:ed|ing) | label+ed | assign(?:ed|ing) | tagg(?:ed|ing)
    | ping(?:ed|ing)? | sign[\ -]?off | maintainers? | contribut\w+ | follow-?up | separately | changelog
    | release\ notes? | screenshots? | videos? | description | land(?:ed|s)? | blocked | freeze | frozen | priority
    | urgent\w* | deadline | hurry | waiting\ (?:for|on) | meeting | slack | discord | discuss\w* | team | vacation
    | holidays? | sick | exams? | laptop | locally | today | tomorrow | yesterday | tonight
    | (?:this|next|last)\ (?:week|morning|weekend|sprint) | (?:mon|tues|wednes|thurs|fri)day | ai | copilot
    | chatgpt | assistant | not\ sure | unsure | familiar | new\ to | keeping\ this | opened | line\ count
    | lock\ ?file | (?:bigger|larger|longer)\ than\ (?:planned|expected) | hacktoberfest | course
    | (?:if|unless)\ (?:it\ is\ )?(?:not\ )?(?:wanted|preferred) | attempt | submission | title | template
    | checklist | labels? | colleagues? | folks | stale"""
)
_PEOPLE = re.compile(
    r"\bI\b(?![/.-]\w)|(?<!\S)@[A-Za-z][\w-]+\b(?![/(.]\w)"
    r"|\b(?i:me|my|mine|you|your|he|she|someone|somebody|anyone|please)\b"
)
# A remark is often a note with no subject, as in "Leaving this here", or an instruction to the reader.
_NOTE_TO_READER = re.compile(
    r"(?:[A-Z][a-z-]+(?:ing|ed)(?= (?:an?|the|this|it|as|to|on|in|for|from|by|up|back|because|so)\b)"
    r"|Needs|Should|Still|Will|Just|Only|Not|Would|Had|Kept|Left|Took|Split|Could(?:n't)?|Can"
    r"|Start|Ignore|Skip|Look|Read|Close|Hold|Best)\b(?! (?:[a-z]+ ){0,3}(?:is|was|are|were|can|will|would|does)\b)"
)

# A reason that shares no word with its commit still speaks of a fault or a gain in the software.
_EFFECT = _words(
    r"""fix(?:es)? | prevent\w* | avoids? | allows? | enables? | ensur\w+ | preserv\w+ | caus\w+ | leads?
    | results?\ in | helps? | useful | saves? | reduc\w+ | improv\w+ | simpl\w+ | faster | slow\w* | shorter
    | clearer | cleaner | easier | confus\w+ | mislead\w+ | consisten\w+ | \w*compat\w* | redundant | unused
    | unnecessary | obsolete | deprecat\w+ | no\ longer | any\ ?more | by\ mistake | must
    | (?:never|not|\w+n't)\ (?:used|called|implemented|needed) | accidental\w* | by\ accident | discontinued
    | requires? | required | without\ this | otherwise | bugs? | errors? | crash\w* | leak\w* | hang\w* | hung
    | panic\w* | exceptions? | race | deadlock\w* | overflow\w* | corrupt\w* | invalid | incorrect\w* | undefined
    | (?:was|were)\ \w+ing | (?:did|does)(?:n't|\ not)\ work | compil\w+ | memory | performance | latency
    | secur(?:e|ity) | vulnerab\w+ | attack\w* | users? | customers | clients? | callers? | servers? | browsers?
    | production | requests | data | values? | strings? | functions? | methods? | variables? | parameters? | apis?
    | spec | standard | default | support\w* | previously | now | cve | output | matches"""
)
# These openings continue the subject, so the paragraph is about the change even if it shares no word with it.
_CONTINUES = re.compile(
    r"(?:So (?:that|we can)|In order to|To [a-z]+|Found (?:by|with)"
    r"|This (?!(?:is|was|has|does|needs|depends|looks|seems|waits|follows|builds|comes|goes|takes) )[a-z]+s) "
)
_CODE = re.compile(r"`|\w_\w|\w\(\)|\b[a-z]+[A-Z]|--\w|\w\.[a-z]|\d\.\d")


def is_off_topic(paragraph: str, topic: frozenset[str]) -> bool:
    """Return whether nothing ties a paragraph to the commit. This catches remarks that no list of words covers."""
    is_tied = stems(paragraph) & topic or _CODE.search(paragraph) or _EFFECT.search(paragraph)
    return not (is_tied or _CONTINUES.match(paragraph)) and looks_english(paragraph)


def is_remark(sentence: str, about: str, *, is_labelled_reason: bool = False) -> bool:
    """Return whether a sentence is about the pull request itself. `about` holds the commit's subject and paths."""
    if _ALWAYS.search(sentence) or _ALWAYS_WITHOUT_SPACES.search(sentence):
        return True
    topic = stems(about)
    found = _PROCESS.findall(sentence) + ([] if _ABOUT_CHECKS.search(about) else _CHECKS.findall(sentence))
    signs = len({word.lower() for word in found if not stems(word) & topic})
    signs += bool(_PEOPLE.search(sentence)) + bool(_NOTE_TO_READER.match(sentence) and not opening_verb(sentence))
    # Each word that it shares with the commit, and a name from the code, outweighs one sign.
    # A heading such as "Why" outweighs two.
    return signs > len(stems(sentence) & topic) + bool(_CODE.search(sentence)) + (2 if is_labelled_reason else 0)
