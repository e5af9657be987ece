import pytest

from calendar_app.actions.events import create_event, edit_event
from nexus_site.accounts import users
from nexus_site.accounts.user import User
from nexus_site.core.connection import using_table
from nexus_site.core.preferences import Preferences
from nexus_site.core.viewer import Viewer
from tasks_app.reminders.actions import create_reminder
from tasks_app.tasks.actions import create_task
from tests.calendar_app.pages.support import labels, with_class
from tests.calendar_app.support import weekly
from tests.support.busy_calendar import busy_calendar
from tests.support.ical import import_file
from tests.support.tables import CountingTable
from tests.support.users import signed_in


def test_the_week_of_a_busy_calendar_costs_one_batch_read_and_one_query(viewer, client, table):
    job = import_file(viewer, busy_calendar(10_000))
    assert (job.created, job.problems) == (10_040, ())
    client.get("/calendar/week/2027-03-22/")

    counting = CountingTable(table)
    with using_table(counting):
        page = client.get("/calendar/week/2027-03-22/")

    assert len(with_class(page, "entry")) == 85
    assert counting.calls == ["batch_get", "query:GSI1-YearView"]


def test_home_is_this_week_and_the_past_recedes(viewer, client, stranger):
    weekly(viewer, rrule="FREQ=DAILY;INTERVAL=3", location="Hall")
    page = client.get("/")
    assert labels(page) == ["Yoga, 09:00–10:00, Hall"] * 3
    assert len(with_class(page, "entry--past")) == 1
    assert with_class(page, "time-grid__body")[0]["data-vars"] == "--now:700"
    assert labels(signed_in(stranger).get("/")) == []


def test_an_event_over_midnight_is_on_both_days_and_a_longer_one_is_a_bar(viewer, client):
    create_event(viewer, start_utc="2027-03-22T21:00Z", end_utc="2027-03-23T01:00Z")
    create_event(viewer, start_utc="2027-03-24T21:00Z", end_utc="2027-03-26T01:00Z")
    page = client.get("/")
    places = [block["data-vars"].split(";")[:2] for block in with_class(page, "entry--block")]
    assert places == [["--top:1320", "--length:120"], ["--top:0", "--length:120"]]
    assert [bar["data-vars"] for bar in with_class(page, "entry--bar")] == [
        "--first:3;--stop:6;--row:1"
    ]


def test_tasks_are_due_with_a_checkbox_and_reminders_are_pills(viewer, client):
    create_task(viewer, title="Late", due_utc="2027-03-23")
    create_task(viewer, title="Due today", due_utc="2027-03-24")
    create_reminder(viewer, title="Call", trigger_utc="2027-03-25T11:15:00Z")
    page = client.get("/")
    assert len(with_class(page, "entry--task")) == len(with_class(page, "checkbox")) == 2
    assert len(with_class(page, "entry--overdue")) == 1
    assert [pill["title"] for pill in with_class(page, "entry--reminder")] == ["Call, 12:15"]


def test_the_week_follows_the_first_weekday_and_the_clock(table):
    preferences = Preferences(default_tzid="Europe/Berlin", first_weekday=6, uses_24_hours=False)
    user = users.add(User(name="owner", password_hash="!", preferences=preferences))
    viewer = Viewer.load(user.id)
    weekly(viewer, start_utc="2027-03-22T12:30:00Z")
    page = signed_in(viewer).get("/")
    assert with_class(page, "time-grid__day")[0]["data-day"] == "2027-03-21"
    assert labels(page) == ["Yoga, 1:30 pm–2:30 pm"]


def test_an_edit_shows_at_once_and_text_stays_text(viewer, client):
    event = weekly(viewer)
    assert labels(client.get("/")) == ["Yoga, 09:00–10:00"]
    edit_event(viewer, event.id, None, title='"><b id=x>')
    page = client.get("/")
    assert labels(page) == ['"><b id=x>, 09:00–10:00']
    assert "<b id=x>" not in page.text


def test_only_a_user_with_no_events_is_offered_the_import(viewer, client):
    assert with_class(client.get("/"), "calendar-welcome")
    create_event(viewer, start_utc="2020-01-01")
    assert not with_class(client.get("/"), "calendar-welcome")


@pytest.mark.parametrize("view", ["day", "week", "month", "year", "mini-month"])
@pytest.mark.parametrize(
    ("day", "status"),
    [("1000-01-01", 200), ("9000-12-31", 200), ("2027-02-30", 404), ("9999-12-31", 404)],
)
def test_any_day_gives_its_page_or_a_404(client, view, day, status):
    assert client.get(f"/calendar/{view}/{day}/").status_code == status
