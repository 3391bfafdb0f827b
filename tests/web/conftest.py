import pytest

from support.site import running


@pytest.fixture(scope="module")
def site():
    with running() as client:
        yield client
