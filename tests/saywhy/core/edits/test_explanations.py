import random

import pytest

from saywhy.core.change import FileChange
from saywhy.core.edits.explanations import question_about, what_sentence, why_sentence
from saywhy.core.edits.summary import subjects_for
from saywhy.core.message import parse

MESSAGE = parse("Adjust it")
LARGE = FileChange("src/big.py", "modified", "", None, 300, 200)


def modified(path, patch, header=""):
    signs = [line[:1] for line in patch.split("\n")]
    return FileChange(path, "modified", f"@@ -1 +1 @@ {header}\n{patch}", None, signs.count("+"), signs.count("-"))


def everything_said(*files):
    said = [why_sentence(MESSAGE, files), what_sentence(files), question_about(MESSAGE, files), *subjects_for(files)]
    return "\n".join(filter(None, said))


@pytest.mark.parametrize(
    ("file", "sentence", "question"),
    [
        (
            modified("net.py", "-TIMEOUT = 10\n+TIMEOUT = 30"),
            "raises TIMEOUT from 10 to 30 in net.py",
            "Why 30 and not 10?",
        ),
        (
            modified("net.go", "-\ttime.Sleep(5)\n+\ttime.Sleep(2)", "func (c *Client) wait() {"),
            "changes 5 to 2 in the call to time.Sleep in wait in net.go",
            "Why 2 and not 5?",
        ),
        (
            modified("net.py", "-def get(url, trust_env=True):\n+def get(url):"),
            "removes the parameter trust_env from get in net.py",
            "What replaces `trust_env`?",
        ),
        (
            modified("requirements.txt", "-lib==2.4\n+lib==2.3"),
            "downgrades lib from 2.4 to 2.3",
            "What broke in 2.4?",
        ),
        (
            modified("pyproject.toml", '-    "lib>=2.0",\n+    "lib>=2.0,<2.4",'),
            "keeps lib below 2.4",
            "What broke in `lib` 2.4?",
        ),
        (
            modified("requirements.txt", "-lib>=2.0\n+lib==2.3"),
            "pins lib to 2.3",
            "What breaks with `lib` after 2.3?",
        ),
        (
            modified("package.json", '-    "moment": "^2.0.0",\n+    "dayjs": "^1.0.0",'),
            "replaces the dependency moment with dayjs",
            "Why `dayjs` and not `moment`?",
        ),
        (
            modified("tests/test_up.py", '+@pytest.mark.skip(reason="x")\n def test_retry():'),
            "skips test_retry in test_up.py",
            "Why can this test not run?",
        ),
        (
            modified("tests/test_up.py", "-def test_retry():\n-    assert retry()"),
            "removes test_retry from test_up.py",
            "What covers this case now?",
        ),
        (
            modified("net.py", "-    return fetch(url)\n+    return fetch(url, verify=False)"),
            "sets verify to False in net.py",
            "Why must `verify` be False?",
        ),
        (
            modified("up.js", "-  flush(queue);\n+  // flush(queue);"),
            "comments out code in up.js",
            "Why is this switched off?",
        ),
        (FileChange("lib/old.rb", "removed", removed=40), "removes old.rb from lib", "What replaces `old.rb`?"),
        (LARGE, "adds 300 lines and removes 200 in src/big.py", None),
    ],
)
def test_the_sentence_and_the_question_come_from_the_change(file, sentence, question):
    assert why_sentence(MESSAGE, (file,)) == f"The diff {sentence}."
    assert question_about(MESSAGE, (file,)) == question


def test_in_a_large_change_only_a_weakened_check_stands_out():
    value, check = (modified("src/a.py", f"-{name} = True\n+{name} = False") for name in ("COLOUR", "VERIFY_TLS"))
    assert (
        why_sentence(MESSAGE, (value, LARGE)) == "The diff adds 301 lines and removes 201 in src/a.py and src/big.py."
    )
    assert why_sentence(MESSAGE, (check, LARGE)) == "The diff sets VERIFY_TLS to False in a.py."
    assert not [*subjects_for((value, LARGE))]


def test_a_revert_is_known_from_its_subject_and_an_unknown_change_gives_no_sentence():
    assert "undoes an earlier change" in why_sentence(parse("Revert the cache"), None)
    assert why_sentence(MESSAGE, None) is what_sentence(None) is None


@pytest.mark.parametrize(
    ("path", "patch"),
    [
        ("a.py", '-HOST = "hunter"\n+HOST = "swordfish"'),
        ("a.py", "-DB_PASSWORD = 4711\n+DB_PASSWORD = 8150"),
        ("a.py", "+apiKey = 8150"),
        ("a.py", "-unlock(pin=4711)\n+unlock(pin=8150)"),
        ("a.py", "-check_token(4711)\n+check_token(8150)"),
        ("a.py", '-code = "4711"\n+code = "8150"'),
        ("a.py", ' TEXT = """\n-hunter\n+swordfish\n """'),
        ("a.js", "-const a = `hunter`;\n+const a = `swordfish`;"),
        ("a.js", " const text = `\n-  hunter\n+  swordfish\n `;"),
        ("a.sh", "-login hunter\n+login swordfish"),
        ("a.sh", "-export SECRET=4711\n+export SECRET=8150"),
        ("a.yml", " secrets:\n-  door: 4711\n+  door: 8150"),
        ("a.yml", " hosts:\n-  - hunter\n+  - swordfish"),
        ("a.yml", " passwords:\n+  - 8150"),
        ("a.toml", " [credentials]\n-door = 4711\n+door = 8150"),
        (".env", "-DOOR=4711\n+DOOR=8150"),
        ("secrets.json", '-  "door": 4711\n+  "door": 8150'),
        ("package.json", '-  "authToken": "4711.1"\n+  "authToken": "8150.1"'),
        ("README.md", "-The password is `hunter_a`.\n+The password is `swordfish_b`."),
    ],
)
def test_no_string_and_nothing_under_a_secret_like_name_is_quoted(path, patch):
    said = everything_said(modified(path, patch))
    assert path in said
    assert not [word for word in ("hunter", "swordfish", "4711", "8150") if word in said]


def test_a_path_with_markup_or_a_line_break_is_not_quoted():
    for status in ("added", "modified"):
        assert "evil" not in everything_said(FileChange("a/`evil`\n<b>.py", status, "@@\n-a = 1\n+a = 2", None, 1, 1))


def test_any_hunk_is_read_without_an_error():
    dice = random.Random(0)
    pieces = [*"()[]{}=:,.\"'`#@-", " ", "  ", "def ", "if ", "class ", "name", "other", "12", "true", "//", "- "]
    for _ in range(1500):
        lines = (dice.choice("+- ") + "".join(dice.choices(pieces, k=dice.randrange(7))) for _ in range(3))
        path = dice.choice(["a.py", "a.js", "a.yml", "a.md", "a.sh", "tests/test_a.py", "package.json", ".gitignore"])
        assert everything_said(modified(path, "\n".join(lines))).startswith("The diff ")
