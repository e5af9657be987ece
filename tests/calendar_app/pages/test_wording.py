"""What the views say about their period and their bars, and which bars come first."""

import re

import pytest

from calendar_app.actions.events import create_event
from tests.calendar_app.pages.support import with_class


def bar_titles(page):
    return [view[4] for view in page.context["grid"].weeks[0].bars.entries]


@pytest.mark.parametrize(
    ("day", "heading"),
    [
        ("2026-12-30", "Dec 2026 – Jan 2027"),
        ("2027-12-29", "Dec 2027 – Jan 2028"),
        ("2027-03-31", "Mar – Apr 2027"),
    ],
)
def test_a_week_across_new_year_names_both_years(client, day, heading):
    markup = re.search(r"<h1>(.*?)</h1>", client.get(f"/calendar/week/{day}/").text, re.DOTALL)[1]
    assert " ".join(re.sub(r"<[^>]+>", "", markup).split()) == heading


@pytest.mark.parametrize("view", ["week", "month"])
@pytest.mark.parametrize(
    ("end", "words"),
    [
        ("2027-03-24T16:00Z", "Mon 09:30 – Wed 17:00"),
        ("2027-03-24T23:00Z", "Mon 09:30 – Thu 00:00"),
        ("2027-03-29T10:00Z", "22 Mar 09:30 – 29 Mar 12:00"),
    ],
)
def test_a_timed_event_of_several_days_shows_its_hours(viewer, client, view, end, words):
    create_event(viewer, title="Fair", start_utc="2027-03-22T08:30Z", end_utc=end)
    page = client.get(f"/calendar/{view}/2027-03-22/")
    assert with_class(page, "entry--spanning")
    assert f'<span class="entry__when">{words}</span>' in page.text


def test_a_crowded_month_hides_routines_and_not_the_one_off_event(viewer, client):
    for hour in range(6):
        start = f"2027-03-02T0{hour}:00Z"
        create_event(viewer, title=f"Routine {hour}", start_utc=start, rrule="FREQ=WEEKLY")
    create_event(viewer, title="Concert", start_utc="2027-03-02T19:00Z")
    page = client.get("/calendar/month/")
    assert bar_titles(page) == ["Concert", "Routine 0", "Routine 1", "Routine 2"]
