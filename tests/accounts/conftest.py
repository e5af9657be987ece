import pytest

from tests.support.users import new_viewer, signed_in


@pytest.fixture
def admin(table):
    return new_viewer("admin", is_admin=True)


@pytest.fixture
def as_admin(admin):
    return signed_in(admin)


@pytest.fixture
def as_owner(viewer):
    return signed_in(viewer)
