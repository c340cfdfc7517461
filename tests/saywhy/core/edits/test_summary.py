import pytest

from saywhy.core.change import FileChange
from saywhy.core.edits.explanations import why_sentence
from saywhy.core.edits.summary import subjects_for
from saywhy.core.message import parse


def modified(path, patch):
    signs = [line[:1] for line in patch.split("\n")]
    return FileChange(path, "modified", f"@@ -1 +1 @@\n{patch}", None, signs.count("+"), signs.count("-"))


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("requirements.txt", "lib[fast]==%s"),
        ("package.json", '    "lib": "^%s",'),
        ("Cargo.toml", 'lib = { version = "%s", features = ["x"] }'),
        ("pyproject.toml", '    "lib>=%s",'),
        ("Gemfile", "gem 'lib', '~> %s'"),
        (".github/workflows/ci.yml", "      - uses: lib@%s"),
    ],
)
def test_dependency_versions(path, line):
    files = [modified(path, f"-{line % '1.9.0'}\n+{line % '1.10.0'}"), modified("yarn.lock", "-a==1\n+a==2")]
    assert next(subjects_for(tuple(files))) == "Bump lib from 1.9.0 to 1.10.0"


@pytest.mark.parametrize(
    ("files", "subject"),
    [
        (
            [modified("go.mod", "-\tex.com/lib v1.3.0\n+\tex.com/lib v1.2.0")],
            "Downgrade ex.com/lib from v1.3.0 to v1.2.0",
        ),
        ([modified("requirements.txt", "+lib==1.0")], "Add a dependency on lib"),
        (
            [
                modified("app/up.py", "+def retry(x):\n+def _wait():"),
                modified("tests/test_up.py", "+def test_retry():"),
            ],
            "Add retry and _wait to up.py",
        ),
        ([modified("up.go", "-func (u *Up) Send() {")], "Remove Send from up.go"),
        (
            [modified("up.ts", "-export function send() {\n+export const post = (x) => {")],
            "Rename send to post in up.ts",
        ),
        ([FileChange("a/new.py", "renamed", previous_path="a/old.py")], "Rename old.py to new.py"),
        ([FileChange("b/up.py", "renamed", previous_path="a/up.py")], "Move up.py to b"),
        ([FileChange(f"icons/{name}.svg", "added") for name in "abcde"], "Add 5 files to icons"),
        ([FileChange("old.cfg", "removed")], "Remove old.cfg"),
        ([modified("up.py", "-def send(a):\n+def send(a, size):")], "Add the parameter size to send in up.py"),
        ([], None),
    ],
)
def test_subject(files, subject):
    assert next(subjects_for(tuple(files)), None) == subject


@pytest.mark.parametrize(
    ("path", "patch", "subject"),
    [
        ("a.toml", " [http]\n-retries = 5\n+retries = 3", "Lower retries from 5 to 3 in http in a.toml"),
        ("a.yml", " python:\n+  - 3.13", "Add 3.13 to python in a.yml"),
        (".github/workflows/ci.yml", "+  - name: Run mypy\n+    run: mypy", "Add the Run mypy step to ci.yml"),
        ("a.py", " def send():\n+    if closed:\n+        return", "Add a check on closed to send in a.py"),
        ("a.js", " function send() {\n+  flush();", "Call flush in send in a.js"),
        ("a.c", "-  memcpy(a, b);\n+  memmove(a, b);", "Replace memcpy with memmove in a.c"),
        ("README.md", "+## Proxies\n+Set one.\n+Or none.", 'Add the "Proxies" section to README.md'),
        ("README.md", "-It recieves mail.\n+It receives mail.", "Fix spelling in README.md"),
        ("a.py", "-def send():\n-    pass\n x = 1\n+def send():\n+    pass", "Reorder lines in a.py"),
        ("a.py", "-    a, b = c, d\n+    e[f] += g(h)", None),
    ],
)
def test_one_edit(path, patch, subject):
    assert next(subjects_for((modified(path, patch),)), None) == subject


@pytest.mark.parametrize(
    ("path", "patch", "subject"),
    [
        ("a.sh", "-sudo apt install vim\n+sudo apt install vim git", "Change the apt install command in a.sh"),
        ("README.md", "-docker run app\n+docker run --name hunter2 app", "Pass --name to docker run in README.md"),
        ("a.yml", "-ruby: ['2.7', '3.0']\n+ruby: ['2.7', '3.0', '3.1']", "Add 3.1 to ruby in a.yml"),
        ("a.yml", "-ruby: [2.7, 3.0]\n+ruby: [3.0, 3.1]", "Replace 2.7 with 3.1 for ruby in a.yml"),
        ("a.yml", "-branches: [main, hunter]\n+branches: [main]", "Remove an entry from branches in a.yml"),
        ("a.yml", "-pin: [12]\n+pin: [12, 34]", "Add an entry to pin in a.yml"),
        ("a.c", "+  case KEY_F(7):\n+  case KEY_F(8):", "Add switch cases to a.c"),
        ("a.php", "-  if ($payload) {\n+  if (isset($payload)) {", "Change the check on payload in a.php"),
        (".ci/a.yml", "-  - name: Lint\n+#  - name: Lint", "Comment out the Lint step in a.yml"),
        ("README.md", "+make sure that it runs", None),
        ("a.sh", "+apt update && ./deploy hunter2", None),
        ("README.md", "+| a | b |\n+| c | d |", "Add table rows to README.md"),
        ("Makefile", "-LIBS ?= -lm\n+LIBS ?= -lm -lz", "Change the value of LIBS in Makefile"),
        ("a.csproj", "-<Retries>2</Retries>\n+<Retries>5</Retries>", "Raise Retries from 2 to 5 in a.csproj"),
        ("a.xml", "-<Password>1234</Password>\n+<Password>5678</Password>", "Change the value of Password in a.xml"),
        ("a.xml", " <id>pin</id>\n-<value>123</value>\n+<value>567</value>", "Change the value of value in a.xml"),
        ("a.py", '-log.error("No {name} here")\n+log.error(f"No {name} here")', "Add the f-string prefix in a.py"),
        ("a.py", "-key = name.strip()\n+key = name + 1", "Change how key is set in a.py"),
        ("a.py", "-size = 1  # one\n+size = 1  # two", None),
        ("a.c", "-  copy(from, target)\n+  copy(from, target);", "Add a semicolon to a.c"),
        ("a.c", "-  copy(source, target);\n+  copy(target, source);", "Change the order of source and target in a.c"),
        ("a.cpp", "-  seconds delay(5);\n+  seconds delay(50);", "Raise delay from 5 to 50 in a.cpp"),
        ("a.cpp", "-// flush(out);", "Remove commented-out code from a.cpp"),
        ("a.go", "-\tfmt.Println(home)\n+\tfmt.Println(err)", "Replace home with err in a.go"),
        ("a.js", "-  name.match(/hunter/)\n+  name.match(/gatherer/)", "Change the call to name.match in a.js"),
        ("tests/a.cpp", "+  test_pad(1);\n+  test_pad(2);", "Add test cases to a.cpp"),
    ],
)
def test_a_small_edit_is_named_as_its_author_would_name_it(path, patch, subject):
    assert next(subjects_for((modified(path, patch),)), None) == subject


@pytest.mark.parametrize(
    ("path", "text", "subject"),
    [
        (".github/workflows/ci.yml", "on: push\njobs:\n  lint:\n    runs-on: x", "Add ci.yml with the lint job"),
        ("docs/proxies.md", "# Using a proxy\nSet one.", 'Add the "Using a proxy" page as proxies.md'),
        ("app/retry.py", "class Retry:\n    def wait(self):\n        pass", "Add retry.py with wait"),
        ("app/run.py", "def log():\n    pass\nfor job in jobs:\n    job()", "Add run.py to app"),
    ],
)
def test_a_new_file_is_named_with_what_it_holds(path, text, subject):
    file = modified(path, "+" + text.replace("\n", "\n+"))._replace(status="added")
    assert next(subjects_for((file,))) == subject


def test_a_swap_of_dependencies_is_claimed_only_where_nothing_else_changed():
    patch = '-    "colour>=2.0",\n-    "lint>=1.0",\n+    "lint>=1.5",\n+    "runner>=1.0",'
    subjects = [*subjects_for((modified("pyproject.toml", patch),))]
    assert not [subject for subject in subjects if "Replace" in subject]
    assert "Replace" not in why_sentence(parse("move to uv"), (modified("pyproject.toml", patch),))


def test_a_subject_about_a_document_also_says_that_code_changed():
    notes = modified("Changes.md", "+HEAD\n+------\n+- Use a monotonic clock\n+- Drop old hacks")
    code = modified("lib/pool.rb", "-# Shares network connections\n+# Shares objects of any kind")
    assert next(subjects_for((notes, code))) == "List the unreleased changes in Changes.md and reword the comments"
