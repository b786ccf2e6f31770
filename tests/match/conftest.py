import pytest

from tests.match.shops import Shops


@pytest.fixture
def shops(folder, web):
    return Shops(folder, web)
