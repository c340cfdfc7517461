import random

from saywhy.core.change import FileChange
from worker.steps.diff_cache import Diff, DiffCache


def diff_of(size):
    """Random text, which compresses to a little over `size` bytes."""
    return Diff((FileChange("a.py", "modified", random.Random(size).randbytes(size).hex()),), "id")


def test_a_diff_comes_back_as_it_went_in():
    files = (FileChange("ü.py", "renamed", "@@ -1 +1 @@\n-\0\n+🎉", "a.py", 1, 1), FileChange("b.png", "added"))
    cache = DiffCache(1000)
    cache.put("key", Diff(files, "id"))
    assert (cache.get("key"), cache.get("other")) == (Diff(files, "id"), None)
    assert cache.get("key").change[0].lines("+") == ["🎉"]


def test_the_least_recently_used_diff_makes_room():
    cache = DiffCache(3000)
    for key in "aab":
        cache.put(key, diff_of(1000))
    cache.get("a")
    cache.put("c", diff_of(1000))
    assert [key for key in "abc" if cache.get(key)] == ["a", "c"]


def test_a_diff_that_is_too_large_displaces_no_other():
    cache = DiffCache(3000)
    cache.put("small", diff_of(100))
    cache.put("large", diff_of(4000))
    assert (cache.get("small"), cache.get("large")) == (diff_of(100), None)
