from hypothesis import given
from hypothesis import strategies as st

from saywhy.core import fates
from saywhy.core.fates import ALL_RULES, FATES, Observation


def seen(words, *rules, **details):
    return Observation(words, details.pop("text", words), rules, **details)


def follow(*checks):
    tracked = []
    for found in checks:
        tracked = fates.after_check(tracked, found, 1)
    return tracked


def outcomes(*checks):
    return [message.fates for message in follow(*checks)]


def test_a_finding_is_reworded_only_when_the_new_text_no_longer_has_it():
    assert outcomes([seen("a", "what", "why")], [seen("b", "why")]) == [{"what": "reworded", "why": "open"}]


def test_a_squash_message_that_grows_with_each_push_counts_once():
    assert outcomes(*([seen(words, "why", kind="squash")] for words in "abc")) == [{"why": "open"}]


def test_new_wrapping_is_a_fix_and_a_new_config_is_not():
    assert outcomes([seen("a", "body-width")], [seen("a", text="wrapped")]) == [{"body-width": "reworded"}]
    assert outcomes([seen("a", "why")], [seen("a")]) == [{"why": "dropped"}]
    assert outcomes([seen("a", "why")], [seen("a", is_counted=False)]) == [{"why": "dropped"}]
    assert outcomes([seen("a", "why")], [seen("b", kind="squash")]) == [{"why": "dropped"}, {}]


def test_commits_that_are_squashed_into_a_good_one_were_reworded():
    assert outcomes([seen("a"), seen("wip", "wip"), seen("wip", "wip")], [seen("a")])[1:] == [{"wip": "reworded"}] * 2


def test_a_suggestion_counts_as_applied_whether_it_is_noted_before_or_after_the_next_check():
    flagged, fixed = [seen("a", "why")], [seen("b")]
    before = fates.after_check([fates.after_apply(follow(flagged)[0], "a")], fixed, 1)[0]
    after = fates.after_apply(follow(flagged, fixed)[0], "a")
    pasted = follow([seen("a", "why", suggestion_digest="b")], fixed)[0]
    assert before.fates == after.fates == pasted.fates == {"why": "applied"}


observations = st.builds(
    lambda words, rules, decision: seen(words, *rules, decision=decision),
    st.sampled_from("abcd"),
    st.sets(st.sampled_from(["what", "why"])),
    st.sampled_from([None, "accept", "reject", "override"]),
)


@given(st.lists(st.lists(observations, max_size=4), min_size=1, max_size=4))
def test_every_finding_has_one_fate_and_a_repeated_check_changes_no_count(checks):
    counts = fates.counts(follow(*checks), is_pull=True)
    assert counts == fates.counts(follow(*checks, checks[-1]), is_pull=True)
    assert counts[1, "what", "flagged"] + counts[1, "why", "flagged"] == sum(counts[1, ALL_RULES, f] for f in FATES)
