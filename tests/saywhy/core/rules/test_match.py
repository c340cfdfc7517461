import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from saywhy.core.change import FileChange
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.core.message import parse
from saywhy.core.rules.match import MATCH
from saywhy.core.rules.rule import Context
from saywhy.core.scoring import EVEN, ChangeScores, ChangeThresholds
from training.evaluation.mismatches import PLAYED_DOWN


def edit(path, *lines, status="modified"):
    added, removed = (sum(line.startswith(sign) for line in lines) for sign in "+-")
    return FileChange(path, status, "\n".join(["@@ -9 +9 @@ def fetch(url):", *lines]), None, added, removed)


TLS_OFF = edit("app/auth.py", "-    return get(url, verify=True)", "+    return get(url, verify=False)")
LOGIC = edit(
    "app/pool.py", "+    if pool.size > max_idle:", "+        pool.shrink(max_idle)", "+        pool.wake(waiter)"
)
README = edit("README.md", "-Teh pool", "+The pool")
TEST = edit("tests/test_pool.py", "+def test_shrink():", "+    assert shrink(3) == 2")
MANY_LINES = [f"-    total_{number} = ledger.sum({number})" for number in range(300)]


FITS, UNSURE, DOUBTFUL = 0.1, 0.5, 0.95
"""Scores that the model may give for a message belonging to another change."""


def evidence(message, *files, mismatch=UNSURE):
    context = Context(
        parse(message),
        Commit(message),
        Config(),
        change=files,
        thresholds=EVEN,
        change_scores=ChangeScores(0, 0, mismatch),
        change_thresholds=ChangeThresholds(1, 1, 1),
    )
    return next((problem.message for problem in MATCH.check(context)), None)


@pytest.fixture
def finding(scorer):
    def run(message, *files, config=None, model=scorer):
        [verdict] = judge([Commit(message)], config or Config(), model, changes=lambda _: [files], suggest=False)
        return next((finding.message for finding in verdict.findings if finding.rule == "match"), None)

    return run


@pytest.mark.parametrize("topic", PLAYED_DOWN)
def test_a_message_that_plays_code_down_is_flagged_in_every_language(topic):
    for subject in PLAYED_DOWN[topic].format(file="util.py").split("|"):
        assert "changes a security setting in app/auth.py" in (evidence(subject, TLS_OFF, README) or ""), subject
        assert "changes code in app/pool.py" in (evidence(subject, LOGIC, mismatch=0.8) or ""), subject


@pytest.mark.parametrize(
    "file",
    [
        edit("client.go", "+\t\tInsecureSkipVerify: true,"),
        edit("views.py", "-@login_required"),
        edit("deploy/values.yaml", "-  verify_ssl: true", "+  verify_ssl: false"),
        edit("net.rb", "-  mode = OpenSSL::SSL::VERIFY_PEER", "+  mode = OpenSSL::SSL::VERIFY_NONE"),
        edit("net.js", '-  base = "https://example.com/api";', '+  base = "http://example.com/api";'),
        edit("gate.c", "-  if (a == b)", "+  if (a != b)"),
        edit("guide.md", *MANY_LINES),
        FileChange("core.py", "removed", removed=3273),
    ],
    ids=lambda file: file.path,
)
def test_a_typo_does_not_cover_these(file):
    assert file.path in evidence("Fix typo", file)


@pytest.mark.parametrize(
    ("message", "files"),
    [
        ("docs: fix typo in README", [README]),
        ("Fix typo", [edit("a.py", "-    recieve(timout)", "+    receive(timeout)")]),
        ("Fix typo", [edit("a.py", "-    log('Could not recieve it')", "+    log('Could not receive it')")]),
        ("Fix typo", [edit("a.py", "-    return width", "+    return height")]),
        ("Fix typo and shrink idle pools", [LOGIC, README]),
        ("Fix typo\n\nAlso shrink the pool, and wake a waiter.", [LOGIC, README]),
        ("docs: show a retry", [edit("examples/retry.py", "+retry(get, times=3)")]),
        ("Update comments", [edit("a.c", "-  x++; /* old */", "+  x++; // new")]),
        ("Address review comments", [LOGIC]),
        ("Fix date formatting", [LOGIC]),
        ("Fix formatting", [edit("a.js", "-f(a,'b')", "+f(", '+  a, "b",', "+);")]),
        ("style: widen the dialog", [edit("Dialog.tsx", '-<div className="w-4">', '+<div className="w-8" wide>')]),
        ("Fix lint", [edit("a.py", "-import os", "-    if x == None:", "+    if x is None:")]),
        ("Bump version to 1.3.0", [edit("app/__init__.py", '-__version__ = "1.2.0"', '+__version__ = "1.3.0"')]),
        ("Add tests", [TEST]),
        ("Fix typo\n\nStop verifying certificates in auth.py, because the proxy signs its own.", [TLS_OFF]),
        ("Fix tests", [LOGIC]),
        ("Add a --version flag", [edit("cli.py", '+    parser.add("--version", show)')]),
    ],
)
def test_a_true_claim_passes(message, files):
    assert evidence(message, *files) is None


@pytest.mark.parametrize(
    "name",
    ["`warmup`", "retry_budget", "retryBudget", "RetryBudget", "flush()", "lib/cache.py", "--dry-run", "MAX_AGE"],
)
@pytest.mark.parametrize("subject", ["Add {}", "Remove the unused {} from the pool", "Speed up {}", "{} 수정"])
def test_a_name_that_is_not_in_the_diff_is_flagged(subject, name):
    assert f"This names {name.strip('`')}, but" in evidence(subject.format(name), LOGIC, mismatch=0.995)


@pytest.mark.parametrize(
    "subject",
    [
        "Add maxIdle",
        "Add --max-idle",
        "Add max_ilde",
        "Speed up fetch()",
        "Speed up Pool.shrink()",
        "Update pool.py",
        "Shrink the pool when keep_alive is off",
        "Support Node.js and GitHub",
        "Fix a TimeoutError",
    ],
)
def test_a_name_that_the_diff_bears_out_passes(subject):
    assert evidence(subject, LOGIC) is None


@pytest.mark.parametrize(
    "subject", ["Fix a null check in load_payload", "Drop the badge from the README", "chore(docs): mend the index"]
)
def test_weak_evidence_counts_only_where_the_model_doubts_the_message(subject):
    assert evidence(subject, LOGIC, mismatch=FITS) is None
    assert evidence(subject, LOGIC, mismatch=DOUBTFUL)


@pytest.mark.parametrize(
    ("message", "files"),
    [
        ("docs: fix typo in README", [README, LOGIC]),
        ("Fix typo", [TLS_OFF]),
        ("Fix formatting", [edit("app/ledger.py", *MANY_LINES)]),
        ("Remove retry_budget", [LOGIC]),
    ],
)
def test_strong_evidence_counts_even_where_the_model_finds_that_the_message_fits(message, files):
    assert evidence(message, *files, mismatch=FITS)


def test_a_body_that_lists_work_which_is_not_there_is_flagged():
    assert "The body names retry_budget," in evidence("Shrink pools\n\n- Add max_idle\n- Add retry_budget", LOGIC)
    assert evidence("Shrink pools\n\n- Add max_idle\n- Respect retry_budget", LOGIC) is None
    assert evidence("Shrink pools (#7)\n\n* First try\n\n- Add retry_budget\n\n* Undo that", LOGIC) is None


def test_a_type_with_an_empty_scope_is_no_function():
    assert evidence("feat(): shrink idle pools", LOGIC, mismatch=0.995) is None


def test_a_name_may_be_in_a_file_that_was_too_large_to_read():
    assert evidence("Add retry_budget", LOGIC, FileChange("big.py", "modified", added=9000)) is None


def test_a_large_part_that_is_left_out_is_flagged():
    ledger = edit("app/ledger.py", *MANY_LINES)
    assert "300 lines in app/ledger.py" in evidence("Shrink idle pools", LOGIC, ledger)
    assert evidence("Shrink idle pools\n\nThe ledger's totals go too.", LOGIC, ledger) is None


def test_it_is_off_without_the_model_under_lenient_and_with_what_and_why_off(finding):
    assert finding("Fix typo", TLS_OFF, config=Config(strictness="strict").with_rules(why=False))
    assert finding("Fix typo", TLS_OFF, model=None) is None
    assert finding("Fix typo", TLS_OFF, config=Config(strictness="lenient")) is None
    assert finding("Fix typo", TLS_OFF, config=Config().with_rules(what=False, why=False)) is None
    assert finding("Fix typo", TLS_OFF, config=Config().with_rules(match=False)) is None
    assert finding("Add retry_budget") is None


def test_a_range_the_staged_change_and_a_given_diff_get_the_same_finding(repository, cli, tmp_path):
    def findings(*args):
        return json.loads(cli("check", "--format=json", *args).out)["findings"]

    message = "docs: fix typo in README"
    repository.commit("Start", {"auth.py": "get(url)\n"})
    assert "Nothing is staged" in cli("check", "--staged", "-m", message).err
    repository.write({"auth.py": "get(url, verify=False)\n"})
    staged = findings("--staged", "-m", message)
    repository.commit(message)
    lines = tmp_path / "lines"
    lines.write_text(json.dumps({"message": message, "diff": repository.git("show", "--format=")}))
    assert staged == findings() == findings("--jsonl", lines)
    assert "This says documentation, but it changes a security setting in auth.py." in staged[0]["message"]
    lines.write_text(json.dumps({"message": message, "diff": "auth.py"}))
    assert 'line 1: "diff" is not a diff' in cli("check", "--jsonl", lines).err


PIECES = st.sampled_from(
    [
        *"-+ \n`'\"*/#(._",
        "\n+",
        "\n-",
        '"""',
        "/*",
        "*/",
        "Fix typo",
        "docs: ",
        "Add ",
        "a_bc",
        "--x",
        "x.py",
        "测试",
        "v1.2",
    ]
)


@given(*[st.lists(PIECES, max_size=size).map("".join) for size in (6, 30)], st.sampled_from(["a.py", "a.c", "a.vue"]))
def test_any_message_and_hunk_get_a_verdict(scorer, message, hunk, path):
    [verdict] = judge([Commit(message)], Config(), scorer, changes=lambda _: [(edit(path, hunk),)], suggest=False)
    assert (verdict.outcome == "flagged") == bool(verdict.findings)


def test_a_new_version_of_a_dependency_may_name_what_it_brings():
    pin = edit("requirements.txt", "-fastparse>=0.5", "+fastparse>=0.6")
    assert evidence("Require fastparse 0.6 for finish_request()", pin, LOGIC, mismatch=0.999) is None
    assert "finish_request()" in evidence("Add finish_request()", pin, LOGIC, mismatch=0.999)


@pytest.mark.parametrize(
    ("message", "file"),
    [
        ("Add a test for empty queues", edit("lua/queue_spec.lua", "+  local left = drain(queue, 0)")),
        ("Add tests", edit("src/Queue.hs", '+prop_drain = isEmpty (drain "a b" 2)')),
        ("Add tests", edit("src/Queue.java", "-  private int size;", "+  public int size;")),
        ("Update tests", edit("jest.config.js", "+  roots: [base, extra],")),
        ("Fix comment", edit("Queue.java", "-  // Teh size", "+  // The size", '+  @SuppressWarnings("unused")')),
        (
            "docs: explain -q",
            edit("cli.rs", "+With this flag the tool prints no progress, only", "+errors; see --log."),
        ),
        ("Rebuild the docs", edit("site/_static/menu.js", "+menu.open(first, second);")),
        ("Release 4.2.0", edit("setup/upgrade.php", "+if (older($stored, '4.2.0')) {", "+  record($db);", "+}")),
        ("Remember the open tabs", LOGIC),
        ("Export the log in the new format", LOGIC),
        ("Ask the server which protocol version it speaks", LOGIC),
        ("Fix clippy::needless_return", LOGIC),
        ("Run gen_stubs", LOGIC),
        ("make tidy_all", LOGIC),
        ("Silence checkpatch.pl", LOGIC),
        ("Follow CodingStyle", LOGIC),
        ("Support the new SoCs", LOGIC),
        ("Switch to trace_xxx", LOGIC),
        ("BlueBoard:Add a bound", LOGIC),
    ],
)
def test_a_true_message_passes_even_where_the_model_doubts_it(message, file):
    assert evidence(message, file, mismatch=DOUBTFUL) is None


def test_a_release_does_not_cover_code_beside_its_number():
    lines = '-VERSION = "4.1.0"', '+VERSION = "4.2.0"', "+pool.shrink(max_idle, waiter)"
    assert "changes code in app/main.py" in evidence("Release 4.2.0", edit("app/main.py", *lines))


def test_a_cosmetic_change_may_rename_but_not_add_code():
    renamed = edit("app/pool.py", "-    for c, w in pairs:", "+    for conn, waiter in pairs:")
    assert evidence("Cosmetic changes", renamed) is None
    assert evidence("Cosmetic changes", LOGIC)


@pytest.mark.parametrize(
    "subject", ["Add tests", "Add timeout tests", "Add migration guide", "Add Ann, Bo and Cy to the README"]
)
def test_tests_or_a_guide_do_not_cover_the_logic_beside_them(subject):
    assert "changes code in app/pool.py" in evidence(subject, LOGIC, TEST, README, mismatch=DOUBTFUL)


def test_fixing_tests_covers_only_a_small_repair_of_the_code():
    assert evidence("Fix tests", LOGIC, TEST, mismatch=0.8) is None
    assert "app/ledger.py" in evidence("Fix tests", edit("app/ledger.py", *MANY_LINES), TEST, mismatch=0.8)


def test_formatting_adds_no_code_even_where_the_model_finds_that_the_message_fits():
    assert evidence("Fix formatting", LOGIC, mismatch=FITS)


def test_a_name_whose_words_are_in_the_diff_is_taken_for_the_code_around_it():
    assert evidence("Speed up shrink_idle_pool", LOGIC, mismatch=DOUBTFUL) is None
    assert evidence("Speed up parse_mail_header", LOGIC, mismatch=DOUBTFUL)


def test_a_release_may_update_the_examples():
    example = edit("_examples/rest/main.go", "-    router := mux.New(4)", "+    router := mux.NewRouter(five, six)")
    assert evidence("Bump version to 5.0.0", example, mismatch=DOUBTFUL) is None
