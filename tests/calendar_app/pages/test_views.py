from datetime import date

import pytest

from calendar_app.actions.events import create_event
from nexus_site.core.connection import using_table
from tasks_app.tasks.actions import create_task
from tests.calendar_app.pages.support import grid_at, labels, with_class
from tests.calendar_app.support import weekly
from tests.support.tables import CountingTable
from tests.support.users import signed_in

VIEWS = ["day", "week", "month", "year"]


def places(page, name):
    return [each["data-vars"] for each in with_class(page, name)]


def shaded(page):
    days = (day for month in page.context["months"] for _, week in month.weeks for day in week)
    return {day.day: (day.shade, day.label) for day in days if day and day.shade != "0"}


def test_the_day_holds_only_its_own_entries(viewer, client):
    weekly(viewer)
    assert labels(client.get("/calendar/day/2027-03-29/")) == ["Yoga, 09:00–10:00"]
    assert labels(client.get("/calendar/day/2027-03-30/")) == []


@pytest.mark.parametrize(
    ("view", "before", "after"),
    [
        ("day", "2028-01-30", "2028-02-01"),
        ("week", "2028-01-24", "2028-02-07"),
        ("month", "2027-12-01", "2028-02-01"),
        ("year", "2027-01-01", "2029-01-01"),
    ],
)
def test_a_step_goes_one_period_and_keeps_the_filter(client, view, before, after):
    page = client.get(f"/calendar/{view}/2028-01-31/", {"tag": "a&b"})
    assert page.context["previous_url"] == f"/calendar/{view}/{before}/?tag=a%26b"
    assert page.context["next_url"] == f"/calendar/{view}/{after}/?tag=a%26b"


def test_a_bar_continues_in_the_next_week_of_the_month(viewer, client):
    create_event(viewer, start_utc="2027-03-05", end_utc="2027-03-10")
    page = client.get("/calendar/month/")
    assert places(page, "entry--bar") == [
        "--first:5;--stop:8;--row:1",
        "--first:1;--stop:3;--row:1",
    ]
    assert [week.number for week in page.context["grid"].weeks] == [9, 10, 11, 12, 13]


@pytest.mark.parametrize(("count", "drawn", "hidden"), [(5, 5, []), (6, 4, [2]), (7, 4, [3])])
def test_a_day_of_the_month_counts_what_it_cannot_show(viewer, client, count, drawn, hidden):
    for hour in range(count):
        create_event(viewer, start_utc=f"2027-03-02T1{hour}:00Z")
    bars = client.get("/calendar/month/").context["grid"].weeks[0].bars
    assert (len(bars.entries), [more.hidden for more in bars.more]) == (drawn, hidden)


def test_a_crowded_all_day_row_folds_and_counts_a_hidden_bar_on_each_of_its_days(viewer, client):
    for end in ("2027-03-26", "2027-03-25", "2027-03-24", "2027-03-23"):
        create_event(viewer, start_utc="2027-03-22", end_utc=end)
    more = grid_at(client, "/").all_day.more
    assert [(each.day.day, each.hidden) for each in more] == [(22, 2), (23, 1)]
    unfolded = client.get("/?rows=all")
    assert (len(places(unfolded, "entry--bar")), places(unfolded, "more-entries")) == (4, [])


def test_the_year_is_shaded_by_the_time_booked_on_each_day(viewer, client, stranger):
    create_event(viewer, start_utc="2027-05-03T06:00Z", end_utc="2027-05-03T15:00Z")
    create_event(viewer, start_utc="2027-05-04T19:00Z", end_utc="2027-05-04T23:00Z")
    create_event(viewer, start_utc="2026-12-30", end_utc="2027-01-02")
    create_event(viewer, start_utc="2027-06-01", status="CANCELLED")
    assert shaded(client.get("/calendar/year/")) == {
        date(2027, 1, 1): ("1", "Friday 1 January: 1 item"),
        date(2027, 5, 3): ("4", "Monday 3 May: 1 item, 9 h"),
        date(2027, 5, 4): ("2", "Tuesday 4 May: 1 item, 3 h"),
        date(2027, 5, 5): ("1", "Wednesday 5 May: 1 item, 1 h"),
    }
    assert shaded(signed_in(stranger).get("/calendar/year/")) == {}


def test_the_year_is_read_again_only_after_a_change(viewer, client, table):
    client.get("/calendar/year/")
    with using_table(counting := CountingTable(table)):
        client.get("/calendar/year/")
    assert counting.calls == ["batch_get"]
    create_event(viewer, start_utc="2027-06-01")
    assert list(shaded(client.get("/calendar/year/"))) == [date(2027, 6, 1)]


def test_the_filter_keeps_events_and_tasks_with_the_tag_and_offers_the_others(viewer, client):
    weekly(viewer, tags={"sport"})
    create_event(viewer, title="Review", start_utc="2027-03-23T09:00Z", tags={"work"})
    create_task(viewer, title="Buy a mat", due_utc="2027-03-25", labels={"sport"})
    page = client.get("/?tag=sport")
    assert (labels(page), len(with_class(page, "entry--task"))) == (["Yoga, 09:00–10:00"], 1)
    assert [each.tag for each in page.context["filters"]] == ["sport", "work"]
    assert 'href="/calendar/week/2027-03-01/?tag=sport"' in page.text
    assert list(shaded(client.get("/calendar/year/?tag=work"))) == [date(2027, 3, 23)]


@pytest.mark.parametrize("view", VIEWS)
def test_a_tag_stays_text(client, view):
    page = client.get(f"/calendar/{view}/2027-03-22/", {"tag": '"><b id=x>'})
    assert f"Nothing in this {view} has this tag" in page.text
    assert "<b id=x>" not in page.text


@pytest.mark.parametrize("view", VIEWS)
def test_a_view_over_its_cap_still_opens_and_says_why(viewer, client, monkeypatch, view):
    monkeypatch.setattr("nexus_site.core.entry.MAX_ENTRIES", 3)
    weekly(viewer, rrule="FREQ=HOURLY")
    page = client.get(f"/calendar/{view}/2027-03-23/")
    assert page.status_code == 200
    assert "There is too much to show" in page.text


@pytest.mark.parametrize("view", ["day", "week", "month"])
def test_a_title_stays_text_in_a_block_a_bar_and_the_hidden_hours(viewer, client, api, view):
    api.ok("PATCH", "preferences", {"visibleFromHour": 8})
    for start, end in (("T02:00", "T03:00"), ("T10:00", "T11:00")):
        times = {"start_utc": f"2027-03-24{start}", "end_utc": f"2027-03-24{end}"}
        create_event(viewer, title='"><i>', location="<i>", **times)
    create_event(viewer, title='"><i>', start_utc="2027-03-24", end_utc="2027-03-25")

    page = client.get(f"/calendar/{view}/2027-03-24/").text

    assert "&quot;&gt;&lt;i&gt;" in page
    assert "<i>" not in page
