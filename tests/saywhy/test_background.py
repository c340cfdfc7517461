import threading

import pytest

from saywhy.background import Background


def test_it_gives_the_value_or_the_error():
    assert Background(lambda: 42).result() == 42
    with pytest.raises(ZeroDivisionError):
        Background(lambda: 1 / 0).result()


def test_a_wait_can_time_out_and_be_taken_up_again():
    release = threading.Event()
    work = Background(release.wait, daemon=True)
    with pytest.raises(TimeoutError):
        work.result(0.01)
    release.set()
    assert work.result() is True
