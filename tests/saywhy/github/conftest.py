import pytest

from tests.support.standin import StandIn


@pytest.fixture
def hub():
    with StandIn() as hub:
        yield hub
