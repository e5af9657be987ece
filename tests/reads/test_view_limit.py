"""Every kind counts towards a view's limit, and a noisy repeat takes only what room is left."""

from collections import Counter
from datetime import date
from unittest.mock import patch

import pytest

from calendar_app.layout import cascade
from nexus_site.core import entry
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Window
from nexus_site.reads.agenda import entries_in
from tasks_app.reminders.actions import create_reminder
from tests.calendar_app.support import weekly
from tests.support.users import signed_in

MONDAY = "2037-03-23"
START = f"{MONDAY}T00:00:00+01:00"
NOTICE = "There is too much to show"


def noisy_reminders(viewer, count, rule="FREQ=HOURLY"):
    for number in range(count):
        create_reminder(viewer, title=f"Drink {number}", trigger_utc=START, rrule=rule)


@pytest.fixture
def ordinary(viewer, api):
    weekly(viewer, title="Stand-up", rrule="FREQ=DAILY")
    api.ok("POST", "events", {"title": "Dentist", "startUtc": "2037-03-29T10:00:00Z"})
    api.ok("POST", "tasks", {"title": "Tax return", "dueUtc": "2037-03-29"})
    create_reminder(viewer, title="Bins", trigger_utc=START, rrule="FREQ=WEEKLY")


def test_a_year_of_hourly_reminders_is_cut_and_everything_else_is_whole(viewer, api, ordinary):
    noisy_reminders(viewer, 100)
    answer = api.ok("GET", f"agenda?from={MONDAY}&days=366")

    titles = Counter(item["title"] for day in answer["agenda"] for item in day["items"])
    assert titles.total() == 20_000
    assert [titles[each] for each in ("Stand-up", "Dentist", "Tax return", "Bins")] == [
        366,
        1,
        1,
        53,
    ]
    assert {titles[f"Drink {number}"] for number in range(100)} == {195, 196}
    assert answer["leftOut"]["count"] == 100
    assert answer["leftOut"]["items"][0]["from"] == "2037-03-31T02:00:00Z"
    assert "leftOut" not in api.ok("GET", f"agenda?from={MONDAY}&days=2")


@pytest.mark.parametrize("rule", ["FREQ=SECONDLY", "FREQ=SECONDLY;BYSECOND=1;BYMINUTE=1,2"])
def test_one_noisy_event_leaves_the_other_occurrences(viewer, api, ordinary, monkeypatch, rule):
    monkeypatch.setattr(entry, "MAX_ENTRIES", 1000)
    noisy = weekly(viewer, title="Tick", rrule=rule)
    answer = api.ok("GET", f"occurrences?from={MONDAY}&days=100")

    titles = Counter(item["title"] for item in answer["items"])
    assert (titles["Stand-up"], titles["Dentist"]) == (100, 1)
    assert [item["id"] for item in answer["leftOut"]["items"]] == [noisy.id]


def test_repeats_that_take_too_long_to_work_out_are_left_out_too(
    viewer, api, ordinary, monkeypatch
):
    monkeypatch.setattr("nexus_site.lib.recurrence.budget.MAX_STEPS", 5000)
    noisy = weekly(viewer, rrule="FREQ=HOURLY")
    answer = api.ok("GET", f"occurrences?from={MONDAY}&days=100")

    assert sum(item["title"] == "Stand-up" for item in answer["items"]) == 100
    assert [item["id"] for item in answer["leftOut"]["items"]] == [noisy.id]


@pytest.mark.parametrize("path", ["calendar/week", "calendar/month", "calendar/year", "today"])
def test_a_page_names_what_it_leaves_out(viewer, ordinary, monkeypatch, path):
    monkeypatch.setattr(entry, "MAX_ENTRIES", 500 if "year" in path else 100)
    noisy_reminders(viewer, 5)
    text = " ".join(signed_in(viewer).get(f"/{path}/{MONDAY}/").text.split())

    assert NOTICE in text
    assert "and 2 more." in text
    assert "Dentist" in text or path.endswith(("year", "month"))


def test_the_times_of_a_day_that_a_reminder_skips_are_mentioned(viewer):
    noisy_reminders(viewer, 1, "FREQ=MINUTELY;INTERVAL=30")
    text = signed_in(viewer).get(f"/calendar/day/{MONDAY}/").text
    assert NOTICE in text
    assert "12:30, times are missing" in text


def test_a_full_week_is_laid_out_with_a_few_steps_an_entry(viewer, ordinary):
    noisy_reminders(viewer, 100)
    with patch.object(cascade, "_column_for", wraps=cascade._column_for) as step:
        text = signed_in(viewer).get(f"/calendar/week/{MONDAY}/").text

    assert 2500 <= text.count('href="/reminders/') < 2520
    assert step.call_count < 3 * 2500
    assert all(title in text for title in (NOTICE, "Dentist", "Tax return"))


def test_free_time_ignores_noisy_reminders_and_is_never_guessed(viewer, monkeypatch):
    monkeypatch.setattr(entry, "MAX_ENTRIES", 200)
    week = Window(date.fromisoformat(MONDAY), 7, viewer.zone)
    noisy_reminders(viewer, 3)
    weekly(viewer, title="Rounds", rrule="FREQ=HOURLY")
    assert len(entries_in(viewer, week, only_bookings=True)) == 167

    weekly(viewer, title="More rounds", rrule="FREQ=HOURLY")
    with pytest.raises(InvalidInput, match=r"Change how “.*ounds” repeats"):
        entries_in(viewer, week, only_bookings=True)


def test_caldav_counts_reminders_towards_what_it_expands(viewer, dav, monkeypatch):
    monkeypatch.setattr("nexus_site.dav.queries.allowance.MAX_INSTANCES", 200)
    span = 'start="20370323T000000Z" end="20370330T000000Z"'
    query = (
        f"<D:prop><C:calendar-data><C:expand {span}/></C:calendar-data></D:prop>"
        '<C:filter><C:comp-filter name="VCALENDAR"/></C:filter>'
    )
    for status in (207, 507):
        noisy_reminders(viewer, 1)
        assert dav.report("plan/", "C:calendar-query", query).status_code == status
