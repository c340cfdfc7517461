import itertools
import json
import subprocess
import sys

import pytest

from benchmarks import messages
from benchmarks.bench import Bench, TimedCommand
from benchmarks.histories import History
from benchmarks.results import Row, results_table
from benchmarks.sizing import JobCost, Life, count_life, needs
from saywhy.core.assessor import classifier_text
from saywhy.core.message import parse
from tests.support import ROOT


@pytest.mark.parametrize(
    ("row", "line"),
    [
        (Row("a", 100, "ms", "b", 250, at_least=2), "| a | 100 ms | b: 250 ms | 2.50x | 2x | met |"),
        (Row("a", 1.5, "s", "b", 2.25, at_least=2), "| a | 1.5 s | b: 2.25 s | 1.50x | 2x | **missed** |"),
        (
            Row("a", 1000, "a second", "b", 4000, at_least=1 / 3),
            "| a | 1,000 a second | b: 4,000 a second | 0.25x | 0.33x | **missed** |",
        ),
        (Row("a", 300, "MB", under=300), "| a | 300 MB |  |  | under 300 MB | **missed** |"),
        (Row("a", 12.34, "s"), "| a | 12.3 s |  |  |  |  |"),
    ],
)
def test_a_row_is_held_to_its_target(row, line):
    assert results_table([row]).splitlines()[-1] == line


def test_sizing_follows_the_tightest_of_the_limits():
    cost, life = JobCost(cpu_seconds=0.05, seconds=1, stored_bytes=5000), Life(8, requests=40, writes=16, statuses=5)
    assert list(needs(cost, life, 1_000_000).values()) == [1_000_000, 14, 70, 5_000_000, 2_000_000, 5000, 450]
    assert needs(cost, life._replace(statuses=15), 1_000_000)["installations, at least"] == 7500
    assert needs(cost, life._replace(requests=500), 1_000_000)["installations, at least"] == 12_500


def test_a_pull_requests_life_counts_its_statuses_checks_and_review():
    life = count_life()
    assert life.statuses == 7  # five commits, the reworded one and the merge
    assert life.writes >= life.statuses + 3 + 2  # a check on each head, and the review with its correction


def test_made_up_messages_are_seeded_and_differ_in_what_the_model_reads():
    first, again = (list(itertools.islice(messages.made_up(), 3000)) for _ in range(2))
    assert first == again
    assert len({classifier_text(parse(message)) for message in first}) == 3000


def test_a_short_history_is_stretched_without_repeats(tmp_path):
    clone = messages.write_repository(tmp_path, ["Add a\n\nIt is needed.", "Add b", "Add b"])
    taken = list(itertools.islice(messages.from_clone(clone), 5))
    assert taken == ["Add b", "Add a\n\nIt is needed.", "Initial commit", "Add b 2", "Add a 2\n\nIt is needed."]


def test_a_clone_gives_its_own_commits_and_diffs(tmp_path):
    clone = History(messages.write_repository(tmp_path / "clone", ["Add a\n\nIt is needed.", "Add b"]))
    clone.git("commit", "--quiet", "--allow-empty", "--message", "Start the build again")
    history = Bench(tmp_path, True, clone.folder).history(100)
    empty, second, first = history.samples(10)
    assert (empty.message, empty.diff.strip()) == ("Start the build again", "")
    assert (first.message, first.sha) == ("Add a\n\nIt is needed.", clone.git("rev-parse", "HEAD~2").strip())
    assert second.diff.strip() == clone.git("show", "--format=", "HEAD~1").strip()
    assert history.latest(2) == (first.sha, 2)
    assert history.latest(100).commits == 3


def test_a_nul_in_a_text_file_does_not_split_its_diff(tmp_path):
    clone = History(messages.write_repository(tmp_path, []))
    (tmp_path / "data.txt").write_bytes(b"text\n" * 2000 + b"\0\nend\n")
    clone.git("add", "data.txt")
    clone.git("commit", "--quiet", "--allow-empty-message", "--message", "")
    [sample] = clone.samples(10)
    assert sample.message == "" and sample.diff.endswith("+text\n+\0\n+end\n")


def test_a_command_that_gives_up_is_not_timed(tmp_path):
    with pytest.raises(RuntimeError, match="ended with 2 and printed: saywhy: "):
        Bench(tmp_path, True, None).run(TimedCommand([sys.executable, "-m", "saywhy", "check", "--no-model"], "passed"))


@pytest.mark.parametrize("script", ["exit 3", "echo; kill -9 $$"])
def test_nor_is_one_that_dies_without_a_word(tmp_path, script):
    with pytest.raises(RuntimeError, match=r"ended with (3|-9) "):
        Bench(tmp_path, True, None).run(TimedCommand(["sh", "-c", script], r"\A\s*\Z"))


def benchmark(folder, *arguments):
    command = [sys.executable, "-m", "benchmarks", "--quick", "--json", folder / "out.json", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    return done, json.loads((folder / "out.json").read_text())


def test_the_command_prints_markdown_and_writes_json(tmp_path):
    done, results = benchmark(tmp_path, "fix")
    assert done.returncode == 0, done.stderr
    assert [row["what"] for row in results["rows"]] == ["`fix --yes`, 2 commits", "`fix --yes`, 20 commits"]
    assert all(f"| {row['what']} | " in done.stdout for row in results["rows"])


def test_a_failure_does_not_stop_the_next_benchmark(tmp_path):
    done, results = benchmark(tmp_path, "--repository", tmp_path, "fix", "suggestions")  # which is no clone
    assert done.returncode == 2
    assert list(results["failures"]) == ["fix", "suggestions"]
    assert "`suggestions` could not run: " in done.stdout
