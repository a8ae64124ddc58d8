import pytest

from tests.support import challenging


@pytest.fixture
def shop(project):
    return challenging.start(project)
