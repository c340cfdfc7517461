import pytest

from saywhy.core.change import FileChange
from saywhy.core.code_edits import TOKENS_IN_A_LINE, changed_code_tokens


@pytest.mark.parametrize(
    ("path", "hunk", "tokens"),
    [
        ("a.py", "-get(url, verify=True)\n+get(url, verify=False)", 2),
        ("a.py", "-x = f(a,b)  # one\n+x = f(\n+    a, b\n+)  # two", 0),
        ("a.py", "-print('Teh end is near')\n+print(\"The end is near\")", 0),
        ("a.py", "-mode = 'r'\n+mode = \"w\"", 2),
        ("a.py", ' def f():\n-    """Old(x)."""\n+    """New.\n+\n+    x = 1\n+    """\n+    go()', 3),
        ("a.py", '     x : int\n+    y : str\n     """\n+    go()', 3),
        ("a.py", ' # Licensed to all.\n+\n+"""\n+x = 1\n+"""\n+go()', 3),
        ("a.py", '     Returns\n     -------\n+    """\n+    go()', 3),
        ("a.py", "     Counts the rows of a table.\n+    y : str", 0),
        ("a.py", "+if name not in seen and force:", 8),
        ("a.c", "+/* one\n+   x = 1; */\n+int y; // z", 3),
        ("a.c", "   one\n+  x = 1;\n  */\n+#include <y>", 5),
        ("a.c", "+*p = 1;\n+ * @param x", 5),
        ("a.js", "+load('http://x/*');\n+go();", 9),
        ("a.html", "-<p>Helo</p>\n+<p>Hello</p><!-- x -->", 0),
        ("run.sh", "+apt install curl jq # tools", 4),
        ("README.md", "+x = 1", 0),
        ("locales/de.yml", "+x: y", 0),
        ("CMakeLists.txt", "+set(X 1)", 5),
    ],
)
def test_only_code_counts(path, hunk, tokens):
    assert changed_code_tokens(FileChange(path, "modified", f"@@ -5 +5 @@ heading\n{hunk}")) == tokens


def test_a_huge_file_counts_by_its_lines():
    sizes = [changed_code_tokens(FileChange(path, "removed", removed=3000)) for path in ("a.py", "a.md", "uv.lock")]
    assert sizes == [3000 * TOKENS_IN_A_LINE, 0, 0]
