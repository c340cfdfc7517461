from saywhy.audit.judging import AuditedCommit
from saywhy.audit.totals import AuditTotals
from saywhy.core.commit import Commit
from saywhy.core.scoring import STRICTNESSES, Scores
from saywhy.core.verdict import Finding, Verdict


def totals_of(*readings):
    totals = AuditTotals("balanced")
    for each in readings:
        totals.add(each)
    return totals


def reading(message="m", rules=(), paths=(), scores=None):
    findings = tuple(Finding(rule, 1, "") for rule in rules)
    verdict = Verdict(Commit(message), "flagged" if rules else "pass", scores, findings)
    return AuditedCommit(dict.fromkeys(STRICTNESSES, verdict), None, paths)


def test_a_message_counts_once_for_each_rule_and_as_its_most_serious_kind():
    view = totals_of(reading(rules=["why", "body-width", "body-width"]), reading(rules=["wip"]), reading()).chosen
    assert dict(view.kinds) == {"why": 1, "other": 1, "pass": 1}
    assert view.rules == {"why": 1, "body-width": 1, "wip": 1}


def test_a_folder_that_holds_most_work_is_shown_by_its_parts():
    totals = totals_of(
        *[reading(paths=["src/app/net/a.c", "src/app/net/b.c"], rules=["why"])] * 3,
        *[reading(paths=["src/app/ui/a.c"])] * 2,
        reading(paths=["docs/a/b.md", "README"]),
    )
    assert totals.areas() == ["src/app/net/", "src/app/ui/", "README", "docs/"]
    assert totals.chosen.of_area("src/app/net/").flagged == 3


def test_the_worst_are_ranked_and_their_repeats_counted():
    poor = [reading(f"tweak {letter}", ["what"], scores=Scores(0.2, 0, 0)) for letter in "abcdefghij"]
    repeats = [reading(f"Update {path}", ["what"], scores=Scores(0.1, 0, 0)) for path in ("a.py", "lib/b.js", "C.md")]
    first, *rest = totals_of(*poor, *repeats).chosen.worst.ranked()
    assert (first.verdict.commit.message, first.times, len(rest)) == ("Update a.py", 3, 5)


def test_words_that_end_in_a_full_stop_are_not_taken_for_paths():
    poor = [reading(subject, ["what"], scores=Scores(0.1, 0, 0)) for subject in ("Cleanup.", "Typo.", "typo")]
    assert [example.times for example in totals_of(*poor).chosen.worst.ranked()] == [1, 2]


def test_a_long_message_is_among_the_best_but_after_a_short_one():
    texts = ["Long\n\n" + "Many words. " * 60, "Short\n\nFew words."]
    best = totals_of(*(reading(text, scores=Scores(1, 1, 0)) for text in texts)).best.ranked()
    assert [example.verdict.commit.message for example in best] == texts[::-1]


def test_only_a_common_fault_of_form_is_taken_for_house_style():
    totals = totals_of(*[reading(rules=["why", "blank-line"])] * 20, *[reading(rules=["verb-form"])] * 3)
    assert totals.chosen.habits == ["blank-line"]
    assert len(totals.chosen.latest) == 3
