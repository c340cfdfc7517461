import re

import pytest

from saywhy.core.lazy_pattern import lazy_pattern


def test_it_matches_with_its_flags():
    assert lazy_pattern("fix", re.IGNORECASE).findall("Fix the fix") == ["Fix", "fix"]


def test_it_is_not_compiled_until_it_is_used():
    broken = lazy_pattern("(")
    with pytest.raises(re.error):
        broken.search("")
