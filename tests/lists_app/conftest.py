import pytest

from tests.support.users import signed_in


@pytest.fixture
def client(viewer):
    return signed_in(viewer)
