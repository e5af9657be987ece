import pytest

from calendar_app.actions.calendars import create_calendar


@pytest.fixture(autouse=True)
def _no_upload_is_kept(monkeypatch):
    """These tests are about what Nexus stores, which an echo of the upload would hide."""
    monkeypatch.setattr("nexus_site.dav.contents.MAX_PACKED_BYTES", 0)


@pytest.fixture
def work(viewer):
    """The id of the calendar at "work/"."""
    return create_calendar(viewer, name="Work", dav_name="work").id


@pytest.fixture
def home(viewer):
    return create_calendar(viewer, name="Home", dav_name="home").id
