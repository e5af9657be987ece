"""A page is served from memory only while everything that it shows is the same."""

import gzip
import re
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile

from calendar_app.actions.calendars import create_calendar, default_calendar, edit_calendar
from calendar_app.actions.events import create_event, edit_event
from calendar_app.feed_state import RefreshState
from nexus_site.core.connection import using_table
from tests.support.app import key_from
from tests.support.tables import CountingTable
from tests.support.users import signed_in

WEEK = "/calendar/week/2027-03-22/"
NEXT_WEEK = "/calendar/week/2027-03-29/"
TAKES_GZIP = {"Accept-Encoding": "gzip, br"}


@pytest.fixture(autouse=True)
def clock():
    """11:40 in Berlin."""
    with time_machine.travel(datetime(2027, 3, 24, 10, 40, tzinfo=UTC), tick=False) as clock:
        yield clock


@pytest.fixture
def swim(viewer):
    times = {"start_utc": "2027-03-24T10:00:00Z", "end_utc": "2027-03-24T10:41:00Z"}
    return create_event(viewer, title="Swim", **times)


@pytest.fixture
def client(viewer, swim):
    return visitor(viewer)


def visitor(viewer, **options):
    """It has its CSRF cookie, and has seen the week."""
    client = signed_in(viewer, **options)
    client.get(WEEK)
    client.get(WEEK)
    return client


@pytest.mark.parametrize("view", ["day", "week", "month", "year"])
def test_a_repeated_page_costs_one_batch_read(client, table, view):
    url = f"/calendar/{view}/2027-03-24/"
    first, counting = client.get(url), CountingTable(table)

    with using_table(counting):
        again = client.get(url)
        confirmed = client.get(url, headers={"If-None-Match": first["ETag"]})

    assert (again.status_code, again.text, confirmed.status_code) == (200, first.text, 304)
    assert counting.calls == ["batch_get", "batch_get"]
    assert again["Cache-Control"] == "private, no-store"


def test_edits_to_an_event_its_calendar_and_a_preference_show_at_once(client, viewer, swim, api):
    edit_event(viewer, swim.id, None, title="Dive")
    assert 'title="Dive, 11:00–11:41"' in client.get(WEEK).text

    edit_calendar(viewer, default_calendar(viewer).id, None, color="lime")
    assert '11:41" data-color="lime"' in client.get(WEEK).text

    api.ok("PATCH", "preferences", {"uses24Hours": False})
    assert 'title="Dive, 11 am–11:41 am"' in client.get(WEEK).text


def test_the_next_minute_moves_the_now_line_and_dims_what_has_ended(client, clock):
    before = client.get(WEEK)
    clock.shift(timedelta(minutes=1))
    after = client.get(WEEK, headers={"If-None-Match": before["ETag"]})

    assert ('now">11:40<' in before.text, "entry--past" in before.text) == (True, False)
    assert ('now">11:41<' in after.text, "entry--past" in after.text) == (True, True)


def test_an_edit_in_another_week_renews_the_page(client, viewer, swim):
    client.get(NEXT_WEEK)
    edit_event(viewer, swim.id, None, title="Dive")

    page = client.get(NEXT_WEEK)

    assert f'data-revision="{viewer.revision.number}"' in page.text


def test_a_failed_refresh_shows_though_it_is_not_in_the_log(client, viewer, table):
    feed = create_calendar(viewer, name="Club", feed_url="https://example.org/club.ics")
    assert "Not refreshed yet" in client.get(WEEK).text

    table.put(RefreshState(error="The feed is gone.").item(viewer, feed.id))

    assert "The feed is gone." in client.get(WEEK).text


def test_a_message_is_shown_once(client):
    client.post("/calendars/new/", {"name": "Club", "color": "red"})

    assert ["Calendar added" in client.get(WEEK).text for _ in range(2)] == [True, False]


def test_a_panel_and_the_page_behind_it_are_not_taken_for_each_other(client, swim):
    assert 'data-title="Swim"' in client.get(f"/events/{swim.id}/").text
    assert 'data-title="Swim"' not in client.get(WEEK).text


def test_each_browser_gets_a_token_that_signs_it_out(client, viewer):
    other = visitor(viewer, enforce_csrf_checks=True)
    [token] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', other.get(WEEK).text)

    assert other.post("/logout/", {"csrfmiddlewaretoken": token}).status_code in {302, 303}
    assert other.get(WEEK).status_code == 302


def test_nobody_gets_the_page_of_another(client, stranger):
    other = signed_in(stranger)
    other.cookies["csrftoken"] = client.cookies["csrftoken"].value

    assert "Swim" not in other.get(WEEK).text


def test_a_page_is_compressed_unless_another_site_asked_for_it(client):
    packed = client.get(WEEK, headers=TAKES_GZIP | {"Sec-Fetch-Site": "same-origin"})
    foreign = client.get(WEEK, headers=TAKES_GZIP | {"Sec-Fetch-Site": "cross-site"})

    assert (packed["Content-Encoding"], foreign.get("Content-Encoding")) == ("gzip", None)
    assert gzip.decompress(packed.content) == foreign.content == client.get(WEEK).content
    assert "Accept-Encoding" in packed["Vary"]


def test_a_form_that_changes_no_item_renews_the_page_too(client, viewer):
    """A page with an older revision than the poll's would be fetched again after every poll."""
    region = {"HX-Request": "true", "HX-Target": "main"}
    before = client.get(WEEK, headers=region)
    upload = SimpleUploadedFile("a.csv", b"Task\nPaint\n")
    client.post("/import/", {"file": upload, "request_key": key_from(client)})

    after = client.get(WEEK, headers=region | {"If-None-Match": before["ETag"]})

    assert f'data-revision="{client.get("/poll/").json()["revision"]}"' in after.text
