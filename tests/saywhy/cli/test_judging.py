import pytest

from saywhy.cli.judging import judge_stream
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.errors import SaywhyError

COMMITS = [Commit(f"Add step {number}") for number in range(5)]


def in_pairs(commits, **options):
    return judge_stream(commits, Config(), None, characters=lambda commit: 500_000, **options)


@pytest.mark.parametrize("count", range(6))
def test_verdicts_keep_their_order_across_batches(count):
    assert [verdict.commit for verdict in in_pairs(COMMITS[:count])] == COMMITS[:count]


def test_whole_batches_before_a_fault_in_the_input_are_reported():
    def faulty():
        yield from COMMITS[:4]
        raise SaywhyError("line 5 is not JSON")

    reported = []
    with pytest.raises(SaywhyError, match="line 5"):
        reported.extend(verdict.commit for verdict in in_pairs(faulty()))
    assert reported == COMMITS[:4]


@pytest.mark.parametrize("most", range(6))
def test_the_first_flagged_commits_get_the_same_suggestions_as_without_a_limit(most):
    commits = [Commit(f"{verb} step {number}") for number in range(4) for verb in ("Add", "Adding")]
    unlimited = list(in_pairs(commits))
    late = [verdict for verdict in unlimited if verdict.suggestion][most:]
    assert len(late) == max(0, 4 - most)
    expected = [verdict._replace(suggestion=None) if verdict in late else verdict for verdict in unlimited]
    assert list(in_pairs(commits, most_suggestions=most)) == expected
