from saywhy.audit.survey import Reading
from saywhy.audit.tally import Tally
from saywhy.core.commit import Commit
from saywhy.core.scoring import STRICTNESSES, Scores
from saywhy.core.verdict import Finding, Verdict


def tally_of(*readings):
    tally = Tally("balanced")
    for each in readings:
        tally.add(each)
    return tally


def reading(message="m", rules=(), paths=(), scores=None):
    findings = tuple(Finding(rule, 1, "") for rule in rules)
    verdict = Verdict(Commit(message), "flagged" if rules else "pass", scores, findings)
    return Reading(dict.fromkeys(STRICTNESSES, verdict), None, paths)


def test_a_message_counts_once_for_each_rule_and_as_its_gravest_kind():
    view = tally_of(reading(rules=["why", "body-width", "body-width"]), reading(rules=["wip"]), reading()).chosen
    assert dict(view.mix) == {"why": 1, "other": 1, "pass": 1}
    assert view.rules == {"why": 1, "body-width": 1, "wip": 1}


def test_a_folder_that_holds_most_work_is_shown_by_its_parts():
    tally = tally_of(
        *[reading(paths=["src/app/net/a.c", "src/app/net/b.c"], rules=["why"])] * 3,
        *[reading(paths=["src/app/ui/a.c"])] * 2,
        reading(paths=["docs/a/b.md", "README"]),
    )
    assert tally.areas() == ["src/app/net/", "src/app/ui/", "README", "docs/"]
    assert tally.chosen.of_area("src/app/net/").flagged == 3


def test_the_worst_are_ranked_and_their_repeats_counted():
    poor = [reading(f"tweak {letter}", ["what"], scores=Scores(0.2, 0, 0)) for letter in "abcdefghij"]
    repeats = [reading(f"Update {path}", ["what"], scores=Scores(0.1, 0, 0)) for path in ("a.py", "lib/b.js", "C.md")]
    first, *rest = tally_of(*poor, *repeats).worst.ranked()
    assert (first.verdict.commit.message, first.times, len(rest)) == ("Update a.py", 3, 5)


def test_only_a_common_fault_of_form_is_taken_for_house_style():
    tally = tally_of(*[reading(rules=["why", "blank-line"])] * 20, *[reading(rules=["verb-form"])] * 3)
    assert tally.chosen.habits == ["blank-line"]
    assert len(tally.chosen.latest) == 3
