import pytest

from notes_app import actions
from tests.support.users import signed_in


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


@pytest.fixture
def note(viewer):
    return actions.create_note(viewer, title="Plan", body="first", tags=["work"])
