"""Habits on Today, above the week and in the review, and what they cost those who have none."""

import re
from datetime import UTC, date, datetime

import pytest
import time_machine

from habits_app.actions import check_in, create_habit
from habits_app.repository import check_ins
from habits_app.week.block import create_block
from nexus_site.core.connection import using_table
from nexus_site.lib.moments import DAY, Window
from nexus_site.web import day_sources, day_strips, review_sections
from nexus_site.web.review_sections import review_lines
from tests.support.tables import CountingTable
from tests.support.users import new_viewer, signed_in

NOW = datetime(2027, 3, 22, 7, 50, tzinfo=UTC)
MONDAY = date(2027, 3, 22)
PAGES = ["/", "/today/", "/review/", "/plan/", "/notifications/", "/calendar/month/"]


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(NOW, tick=False) as traveller:
        yield traveller


def ticks(viewer, path):
    """The day of the month and the verb of each checkbox for a habit."""
    page = signed_in(viewer).get(path).text
    return re.findall(r'hx-post="/habits/\w+/2027-03-(\d\d/\w+)/"', page)


def test_today_and_the_week_offer_the_days_that_are_due(viewer):
    piano = create_habit(viewer, title="Piano", weekdays=[0, 3])
    create_habit(viewer, title="Paused", is_paused=True)
    assert ticks(viewer, "/today/") == ["22/tick"]
    assert ticks(viewer, "/today/2027-03-23/") == []

    check_in(viewer, piano.id, MONDAY)

    assert ticks(viewer, "/today/") == ["22/untick"]
    assert ticks(viewer, "/") == ["22/untick", "25/tick"]


def test_a_week_that_is_kept_asks_no_more(viewer):
    swim = create_habit(viewer, title="Swim", times=1, per="WEEK", target=1, unit="km")
    assert len(ticks(viewer, "/")) == 7
    assert "At least 1 km · 0 of 1 this week" in signed_in(viewer).get("/today/").text

    check_in(viewer, swim.id, MONDAY)

    assert ticks(viewer, "/") == ["22/untick"]


def test_a_tap_adds_one_to_a_day_of_several_times(viewer):
    habit, client = create_habit(viewer, title="Brush", times=2), signed_in(viewer)

    for path, count in [("/today/", 1), ("/", 2)]:
        url = re.search(r'hx-post="(/habits/\w+/2027-03-22/.*?)"', client.get(path).text)[1]
        for _ in range(2):
            client.post(url, {"request_key": f"tap-{count}"}, headers={"HX-Request": "true"})
        assert check_ins.on(viewer.refreshed(), habit.id, MONDAY).value == count

    assert ticks(viewer, "/today/") == ["22/untick"]


def test_a_tap_that_waited_keeps_its_day_and_cannot_be_for_one_that_had_not_come(viewer, clock):
    habit, client = create_habit(viewer, title="Read"), signed_in(viewer)
    clock.shift(2 * DAY)
    headers = {"HX-Request": "true", "Nexus-Waited": str(2 * 24 * 3600)}

    answers = [
        client.post(f"/habits/{habit.id}/{day}/tick/", headers=headers).status_code
        for day in (MONDAY, MONDAY, MONDAY + DAY)
    ]

    assert [status == 204 for status in answers] == [True, True, False]
    viewer.refresh()
    assert [(it.date, it.version) for it in check_ins.between(viewer, habit.id)] == [(MONDAY, 1)]


def test_the_review_and_its_note_count_the_week(viewer, clock):
    read = create_habit(viewer, title="Read *a lot*", weekdays=[0, 1, 2])
    clock.shift(1)
    gym = create_habit(viewer, title="Gym", times=2, per="WEEK")
    clock.shift(6 * DAY)
    viewer.refresh()
    for habit, offset, is_skipped in [(read, 0, 0), (read, 1, 1), (gym, 0, 0), (gym, 3, 0)]:
        check_in(viewer, habit.id, MONDAY + DAY * offset, is_skipped=is_skipped)

    lines = review_lines(viewer, Window(MONDAY, 7, viewer.zone))

    assert lines[lines.index("## Habits") + 1 :][:2] == [
        r"- Read \*a lot\*: 1 of 2 days, 1 skipped",
        "- Gym: 2 of 2 days (streak: 1 week)",
    ]
    assert "1 of 2 days, 1 skipped" in signed_in(viewer).get("/review/").text


def calls_and_pages(table, viewer):
    client, counting = signed_in(viewer), CountingTable(table)
    with using_table(counting):
        responses = [client.get(path) for path in PAGES]
    assert {each.status_code for each in responses} == {200}
    return counting.calls, "".join(each.text for each in responses)


def test_a_user_without_the_app_pays_no_read_and_no_markup(table, monkeypatch):
    calls, pages = calls_and_pages(table, new_viewer("plain"))
    assert "habit" not in pages.lower()

    monkeypatch.setattr("nexus_site.features.availability.routines._sources", {})
    monkeypatch.setattr(day_strips, "_strips", {})
    monkeypatch.delitem(review_sections._sections, "habits/week/review.html")
    for type_name in ("HABIT", "HABIT_BLOCK"):
        monkeypatch.delitem(day_sources._sources, type_name)

    assert calls_and_pages(table, new_viewer("other"))[0] == calls


def test_switching_the_app_off_takes_habits_off_every_page(table, viewer, api):
    habit = create_habit(viewer, title="Juggle", minutes=30)
    create_block(viewer, habit.id, NOW, NOW + DAY / 48)
    assert "Juggle" in calls_and_pages(table, viewer)[1]

    api.ok("PATCH", "preferences", {"appsOn": []})

    assert "Juggle" not in calls_and_pages(table, viewer)[1]
