import pytest

from tests.standin import StandIn


@pytest.fixture
def hub():
    with StandIn() as hub:
        yield hub
